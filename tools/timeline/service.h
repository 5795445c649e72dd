/* SPDX-License-Identifier: MIT */
/*
 * The axis utc: the host's realtime, corrected by what its time service said.
 * Times of different hosts compare on this axis, within the sum of their bounds.
 * A history has the axis if one of its time service notes has an error bound.
 */
#ifndef TIMELINE_SERVICE_H
#define TIMELINE_SERVICE_H

#include "history.h"

#define SERVICE_TEXT_SIZE 160

/* Give @log the @count notes at @notes, which it will free. */
void service_adopt(struct history *log, struct service_note *notes,
		   size_t count);

/* Add the axis to @span, which is one of the spans of @log. */
void service_add_utc(const struct history *log, struct span *span);

/*
 * Words for a message: the source and the range of its corrections, or why @log
 * lacks the axis. Returns @text.
 */
char *service_describe(const struct history *log, char text[SERVICE_TEXT_SIZE]);

#endif /* TIMELINE_SERVICE_H */
