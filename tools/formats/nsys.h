/* SPDX-License-Identifier: MIT */
/* Read when a session began, from the SQLite export of Nsight Systems. */
#ifndef FORMATS_NSYS_H
#define FORMATS_NSYS_H

#include <stdint.h>

#include "common/report.h"

/**
 * struct nsys_session - the moment from which an export's timestamps count
 * @realtime: that moment as Unix time, in nanoseconds
 * @system: the same moment on the session's own clock, or 0 if the export lacks
 *	it. The export does not say which of the host's clocks that is.
 */
struct nsys_session {
	int64_t realtime;
	int64_t system;
};

/* Returns 0, or -1 with the cause in @report. */
int nsys_read_session(const char *path, struct nsys_session *session,
		      struct report *report);

#endif /* FORMATS_NSYS_H */
