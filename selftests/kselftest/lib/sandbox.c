// SPDX-License-Identifier: GPL-2.0-only
/* An unprivileged user, a private mount and a seccomp filter. */
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sandbox.h"

#define NOBODY 65534

const char *lacks_root(void)
{
	return geteuid() ? "needs root" : NULL;
}

bool become_nobody(void)
{
	if (geteuid())
		return true;
	if (setgroups(0, NULL) || setgid(NOBODY) || setuid(NOBODY))
		return fail("cannot give up root: %m");
	/* Or /proc/self would stay root's. */
	return !prctl(PR_SET_DUMPABLE, 1);
}

bool mount_rawclockfs(void)
{
	if (unshare(CLONE_NEWNS) ||
	    mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
	    mount("none", "/run", "tmpfs", 0, NULL) ||
	    mkdir(RAWCLOCK_FS_DIR, 0755))
		return fail("cannot make a private /run: %m");
	if (mount("none", RAWCLOCK_FS_DIR, "rawclockfs", 0, NULL))
		return fail("cannot mount rawclockfs: %m");
	return true;
}

static void on_syscall(int signo)
{
	_exit(SEALED_SYSCALL);
}

static bool seal(int allowed)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			 offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 2, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, allowed, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = {
		.len = sizeof(filter) / sizeof(*filter),
		.filter = filter,
	};

	signal(SIGSYS, on_syscall);
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		return fail("cannot install a seccomp filter: %m");
	return true;
}

enum sealed run_sealed(int (*fn)(const struct rawclock *clock),
		       const struct rawclock *clock, int allowed)
{
	pid_t pid = fork();

	if (!pid)
		_exit(seal(allowed) && !fn(clock) ? SEALED_OK : SEALED_FAILED);
	return wait_for_child(pid);
}

bool needs_no_syscall(int (*fn)(const struct rawclock *clock),
		      const struct rawclock *clock)
{
	for (int i = 0; i < 10; i++) {
		enum sealed result = run_sealed(fn, clock, -1);

		if (result != SEALED_SYSCALL)
			return result == SEALED_OK || fail("a read failed");
	}
	return fail("the reads make a system call");
}

int read_raw_every_way(const struct rawclock *clock)
{
	uint64_t ns, cycles, generation;
	struct rawclock_line line;

	for (int i = 0; i < 200; i++)
		if (!rawclock_now(clock) || !rawclock_now_relaxed(clock) ||
		    rawclock_gettime(clock, RAWCLOCK_RAW, &ns) ||
		    rawclock_gettime_relaxed(clock, RAWCLOCK_RAW, &ns) ||
		    rawclock_counter(clock, &cycles, &generation) ||
		    rawclock_counter_relaxed(clock, &cycles, &generation) ||
		    rawclock_line_get(clock, &line) ||
		    !rawclock_line_is_current(clock, &line))
			return -1;
	return 0;
}
