/* SPDX-License-Identifier: MIT */
/*
 * Clocks mean something only on one host, in one boot and in one time namespace. So
 * before a time is converted, what its input says of these is held against the log.
 * Wherever @log is NULL, this machine's present clocks stand in for it.
 */
#ifndef TIMELINE_ORIGIN_H
#define TIMELINE_ORIGIN_H

#include "history.h"
#include "rules.h"

#define SAME_HOST_HELP                                                                       \
	"      --same-host NAMES files that name one of these hosts, such as a container,\n" \
	"                        are from the log's host; commas divide shell patterns\n"

#define RELATIVE_ADVICE \
	"its times count from its own start, on no known clock; put --offset SECONDS before it, with the Unix time of that start, or with --from and the time on that clock"

/* What @space adds to @axis, which is one of AXES_SHIFTED. */
static inline int64_t namespace_shift(const struct log_namespace *space,
				      int axis)
{
	return axis == RAWCLOCK_BOOTTIME ? space->shift.boottime :
					   space->shift.monotonic;
}

/* Add to the @scope of @axis what @log has noted of zones and time namespaces. */
void scope_add_origin(struct clock_scope *scope, const struct history *log,
		      int axis);

/* Whether @name tells no host from another. @same is the list after --same-host. */
bool origin_is_nameless(const char *name, const char *same);

/* Whether a file that names the host @name may be from that of @log. */
bool origin_is_host(const struct history *log, const char *name,
		    const char *same);

/*
 * These return 0, or -1 with the cause in the report. The first checks the host that
 * @in has named last. The second checks the boot by the input's @first time, and adds
 * the shift of any time namespace to @c->offset. That time's process is @pid, or 0.
 */
int origin_check_host(struct conversion *c, struct import *in);
int origin_check_start(struct conversion *c, struct import *in, int64_t first,
		       int32_t pid);

#endif /* TIMELINE_ORIGIN_H */
