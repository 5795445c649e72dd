// SPDX-License-Identifier: MIT
/* clock_gettime(), with the host's CLOCK_MONOTONIC_RAW. */
#include <errno.h>

#include "preload.h"
#include "sys.h"

#define EXPORT __attribute__((visibility("default")))

/* A Go program can have a loader and no libc, and must start all the same. */
#pragma weak __errno_location

const char rawclock_preload_version[] = RAWCLOCK_VERSION;

/* Zero until first needed. Racing writers store equally good values. */
static struct {
	gettime_t next;
	gettime_t vdso;
	const struct rawclock *clock;
	const struct rawclock_page *page;
	const struct rawclock_vdso *kernel;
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
	if (__errno_location)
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

	if (!clock)
		return NULL;
	REMEMBER(hot.how, clock->prefix.how);
	if (rawclock_same_kernel(clock))
		REMEMBER(hot.kernel, &clock->vdso);
	else if (!rawclock_is_served(clock))
		REMEMBER(hot.page, clock->prefix.page);
	REMEMBER(hot.clock, clock);
	return clock;
}

/* The first try has failed, or there was none to make. */
static NOINLINE int raw_by_library(struct timespec *time)
{
	const struct rawclock *clock = RECALL(hot.clock);
	uint64_t ns;

	if (RAWCLOCK_RARELY(!clock)) {
		clock = find_clock();
		if (!clock) {
			warn_once(WARNING_NO_PAGE);
			return pass_on(CLOCK_MONOTONIC_RAW, time);
		}
	}
	if (rawclock_same_kernel(clock) &&
	    !rawclock_page_time(clock, RAWCLOCK_RAW, &ns))
		return split(ns, time);
	ns = steady_time(clock);
	if (RAWCLOCK_RARELY(RAWCLOCK_LOAD(hot.page)) && steady_has_taken_over())
		REMEMBER(hot.page, NULL);
	return split(ns, time);
}

RAWCLOCK_HOT int ordered(void)
{
	return RAWCLOCK_HOW_ORDERED | (hot.how & RAWCLOCK_ARCH_HOW);
}

/* These two are out of line, so that no other read pays for their registers. */
static NOINLINE int raw_by_page(const struct rawclock_page *page,
				struct timespec *time)
{
	struct rawclock_point now;

	if (RAWCLOCK_RARELY(rawclock_try_raw(page, ordered(), &now)))
		return raw_by_library(time);
	return split(now.ns, time);
}

static NOINLINE int raw_by_kernel(const struct rawclock_vdso *kernel,
				  struct timespec *time)
{
	struct rawclock_tick now;

	if (RAWCLOCK_RARELY(
		    rawclock_vdso_try(kernel, RAWCLOCK_RAW, ordered(), &now)))
		return raw_by_library(time);
	return split(now.ns, time);
}

RAWCLOCK_HOT int raw_time(struct timespec *time)
{
	const struct rawclock_vdso *kernel = RECALL(hot.kernel);
	const struct rawclock_page *page = RECALL(hot.page);

	if (kernel)
		return raw_by_kernel(kernel, time);
	return page ? raw_by_page(page, time) : raw_by_library(time);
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
