// SPDX-License-Identifier: MIT
/* clock_gettime(), with the host's CLOCK_MONOTONIC_RAW. */
#include <errno.h>

#include "preload.h"
#include "sys.h"

#define EXPORT __attribute__((visibility("default")))
#define NOINLINE __attribute__((noinline))

const char rawclock_preload_version[] = RAWCLOCK_VERSION;

/* Zero until first needed. Racing writers store equally good values. */
static struct {
	gettime_t next;
	gettime_t vdso;
	const struct rawclock *clock;
	const struct rawclock_page *page;
	uint64_t second;
	int how;
} hot __attribute__((aligned(64)));

#define REMEMBER(field, value) \
	__atomic_store_n(&(field), value, __ATOMIC_RELEASE)
#define RECALL(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)

static int as_libc(int err)
{
	if (!err)
		return 0;
	errno = -err;
	return -1;
}

/* For a libc with no clock_gettime: glibc before 2.17 keeps it in librt. */
static int kernel_gettime(clockid_t id, struct timespec *time)
{
	gettime_t vdso = RECALL(hot.vdso);

	if (vdso)
		return as_libc(vdso(id, time));
	return as_libc(
		(int)sys_call(SYS_clock_gettime, id, (long)time, 0, 0, 0));
}

static NOINLINE gettime_t find_next(void)
{
	gettime_t next = find_next_gettime();

	if (!next) {
		REMEMBER(hot.vdso, find_vdso_gettime());
		next = kernel_gettime;
	}
	REMEMBER(hot.next, next);
	return next;
}

static NOINLINE int first_pass_on(clockid_t id, struct timespec *time)
{
	return find_next()(id, time);
}

RAWCLOCK_HOT int pass_on(clockid_t id, struct timespec *time)
{
	gettime_t next = RAWCLOCK_LOAD(hot.next);

	return RAWCLOCK_RARELY(!next) ? first_pass_on(id, time) :
					next(id, time);
}

/* A division would be a tenth of the call, so remember the current second. */
RAWCLOCK_HOT int split(uint64_t ns, struct timespec *time)
{
	uint64_t second = RAWCLOCK_LOAD(hot.second);
	uint64_t rest = ns - second * NSEC_PER_SEC;

	if (RAWCLOCK_RARELY(rest >= NSEC_PER_SEC)) {
		second = ns / NSEC_PER_SEC;
		rest = ns % NSEC_PER_SEC;
		REMEMBER(hot.second, second);
	}
	time->tv_sec = (time_t)second;
	time->tv_nsec = (long)rest;
	return 0;
}

static const struct rawclock *find_clock(void)
{
	const struct rawclock *clock = host_clock();

	if (clock) {
		REMEMBER(hot.clock, clock);
		REMEMBER(hot.how, clock->prefix.how);
		REMEMBER(hot.page, clock->prefix.page);
	}
	return clock;
}

/* The first try has failed, or there is no page yet. */
static NOINLINE int raw_by_library(struct timespec *time)
{
	const struct rawclock *clock = RECALL(hot.clock);
	uint64_t ns;
	int err;

	if (RAWCLOCK_RARELY(!clock)) {
		clock = find_clock();
		if (!clock) {
			warn_once();
			return pass_on(CLOCK_MONOTONIC_RAW, time);
		}
	}
	err = rawclock_page_time(clock, RAWCLOCK_RAW, &ns);
	return RAWCLOCK_RARELY(err) ? as_libc(err) : split(ns, time);
}

/* Out of line, so that the other clocks do not pay for its registers. */
static NOINLINE int raw_time(struct timespec *time)
{
	const struct rawclock_page *page = RECALL(hot.page);
	struct rawclock_point now;

	if (RAWCLOCK_RARELY(!page) ||
	    RAWCLOCK_RARELY(rawclock_try_raw(
		    page, RAWCLOCK_HOW_ORDERED | (hot.how & RAWCLOCK_ARCH_HOW),
		    &now)))
		return raw_by_library(time);
	return split(now.ns, time);
}

EXPORT int clock_gettime(clockid_t id, struct timespec *time)
{
	if (__builtin_expect(id != CLOCK_MONOTONIC_RAW, 1))
		return pass_on(id, time);
	return raw_time(time);
}

/* Open the page now: later the program may chroot, or forbid system calls. */
__attribute__((constructor)) static void start(void)
{
	find_next();
	find_clock();
}
