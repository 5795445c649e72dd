// SPDX-License-Identifier: GPL-2.0-only
/* Fail the first allocation of a call, then the second, until it has no more. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "stress.h"

#define DEBUGFS "/sys/kernel/debug/"
#define MOUNT_DIR "/run/faults"

static int fail_nth = -1;

/* By default the kernel spares every allocation that may sleep. */
static bool set_up(void)
{
	static const char *const knobs[] = {
		DEBUGFS "failslab/ignore-gfp-wait",
		DEBUGFS "failslab/verbose",
		DEBUGFS "fail_page_alloc/ignore-gfp-wait",
		DEBUGFS "fail_page_alloc/verbose",
		DEBUGFS "fail_usercopy/verbose",
	};

	for (size_t i = 0; i < ARRAY_SIZE(knobs); i++)
		if (!write_text(knobs[i], "0"))
			return false;
	fail_nth = open("/proc/thread-self/fail-nth", O_RDWR);
	return fail_nth >= 0 || fail("no fault injection: %m");
}

/*
 * A slab cache takes a page whenever it runs out, which would shift the count
 * and let the sweep skip an allocation. So the first sweep counts objects alone.
 * The others count pages, where only repetition makes up for that.
 */
static bool choose_faults(long sweep)
{
	return write_text(DEBUGFS "failslab/cache-filter", sweep ? "1" : "0") &&
	       write_text(DEBUGFS "fail_page_alloc/min-order",
			  sweep ? "0" : "99");
}

static void arm(long nth)
{
	char text[24];
	int length = snprintf(text, sizeof(text), "%ld", nth);

	while (pwrite(fail_nth, text, length, 0) != length)
		if (errno != EFAULT)
			exit(!fail("cannot inject a fault: %m"));
}

/*
 * Whether the fault was injected before this call, and leave errno alone. The
 * read copies to userspace, and so may take the fault itself.
 */
static bool disarm(void)
{
	char text[24] = "";
	int error = errno;
	bool injected = pread(fail_nth, text, sizeof(text) - 1, 0) > 0 &&
			!strcmp(text, "0\n");

	arm(0);
	errno = error;
	return injected;
}

static bool works_and_unloads(void)
{
	if (visit_path(RAWCLOCK_DEV_PATH) != VISIT_DONE)
		return fail("the module loads but does not work: %m");
	return wait_for_users(0) && !module_unload("rawclock");
}

struct tally {
	long faults;
	long failures;
	long in_init;
};

static bool sweep_load(int ko, int log, const char *parameter,
		       struct tally *tally)
{
	bool injected, loaded;
	long nth = 0;

	do {
		arm(++nth);
		loaded = !syscall(SYS_finit_module, ko, parameter, 0);
		injected = disarm();
		if (!loaded && !injected)
			return fail("a load fails with no fault: %m");
		/* A disabled module logs this in the middle of its init. */
		tally->in_init += log_count(log, "rawclock: disabled") &&
				  !loaded;
		tally->faults += injected;
		tally->failures += !loaded;
		if ((loaded && !works_and_unloads()) || !module_is_gone())
			return fail("%s, after fault %ld", parameter, nth);
	} while (injected);
	return true;
}

bool stress_failed_load(long sweeps)
{
	int ko = open(getenv("RAWCLOCK_KO") ?: "", O_RDONLY), log = log_open();
	struct tally tally = { 0 };

	if (ko < 0 || log < 0)
		return fail("cannot open $RAWCLOCK_KO and the kernel's log");
	module_unload("rawclock");
	if (!set_up())
		return false;
	for (long i = 0; i < sweeps; i++)
		if (!choose_faults(i) ||
		    !sweep_load(ko, log, "enabled=1", &tally) ||
		    !sweep_load(ko, log, "enabled=0", &tally))
			return false;
	note("| failed-load: %ld faults, %ld failed loads, %ld with the clock started",
	     tally.faults, tally.failures, tally.in_init);
	return tally.in_init || fail("no fault reached the module's init");
}

static bool sweep_use(enum visit (*visit)(const char *), const char *path,
		      struct tally *tally)
{
	enum visit result;
	bool injected;
	long nth = 0;

	do {
		arm(++nth);
		result = visit(path);
		injected = disarm();
		tally->faults += injected;
		if (result == VISIT_REFUSED && injected && is_a_shortage(errno))
			tally->failures++;
		else if (result != VISIT_DONE)
			return fail("%s, fault %ld: %m", path, nth);
		if (!wait_for_users(0))
			return fail("%s, after fault %ld", path, nth);
	} while (injected);
	return true;
}

bool stress_failed_use(long sweeps)
{
	struct tally tally = { 0 };

	mkdir(MOUNT_DIR, 0755);
	if (!module_reload("") || !set_up())
		return false;
	for (long i = 0; i < sweeps; i++)
		if (!choose_faults(i) ||
		    !sweep_use(visit_path, RAWCLOCK_DEV_PATH, &tally) ||
		    !sweep_use(visit_mount, MOUNT_DIR, &tally))
			return false;
	note("| failed-use: %ld faults, %ld failed calls", tally.faults,
	     tally.failures);
	return tally.failures || fail("no call failed");
}
