/* SPDX-License-Identifier: MIT */
/* Sets of axes. common/domain.h defines an axis. */
#ifndef TIMELINE_AXIS_H
#define TIMELINE_AXIS_H

#include "common/domain.h"

/* A set of axes is a mask of these bits. */
#define AXIS_BIT(axis) (1U << (axis))

/* The clocks that can be set, forwards or back. */
#define AXES_WALL (AXIS_BIT(RAWCLOCK_REALTIME) | AXIS_BIT(RAWCLOCK_TAI))

/* The clocks that are monotonic plus an offset, which changes in steps. */
#define AXES_STEPPED (AXES_WALL | AXIS_BIT(RAWCLOCK_BOOTTIME))

/* The clocks that a time namespace shifts. */
#define AXES_SHIFTED                                             \
	(AXIS_BIT(RAWCLOCK_RAW) | AXIS_BIT(RAWCLOCK_MONOTONIC) | \
	 AXIS_BIT(RAWCLOCK_BOOTTIME))

/* The clocks that come from the kernel's scheduler clock. */
#define AXES_SCHED (AXIS_BIT(RAWCLOCK_PERF) | AXIS_BIT(RAWCLOCK_FTRACE))

/* The axes that a clock log and the live page have. */
#define AXES_HOST ((AXIS_BIT(DOMAIN_COUNT) - 1) | AXIS_BIT(AXIS_CYCLES))

/* The axes whose rate NTP adjusts. They all run at exactly the same rate. */
#define AXES_SLEWED                                                        \
	(AXES_STEPPED | AXIS_BIT(RAWCLOCK_MONOTONIC) | AXIS_BIT(AXIS_GO) | \
	 AXIS_BIT(AXIS_NSYS))

#endif /* TIMELINE_AXIS_H */
