// SPDX-License-Identifier: GPL-2.0-only
/*
 * skewed CYCLES AFTER COMMAND...: run COMMAND and its children with a TSC that is
 * CYCLES off the host's, as in a sandbox that is a virtual machine. The first
 * AFTER reads are still right. Each read traps, and is answered from here.
 */
#include <err.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>
#include <x86intrin.h>

#define RDTSC 0x310f
#define RDTSCP 0xf9010f

static long skew, right_reads;

static bool emulate(pid_t pid)
{
	struct user_regs_struct regs;
	uint64_t cycles;
	long code;

	if (ptrace(PTRACE_GETREGS, pid, NULL, &regs))
		return false;
	code = ptrace(PTRACE_PEEKTEXT, pid, regs.rip, NULL);
	if ((code & 0xffff) == RDTSC) {
		regs.rip += 2;
	} else if ((code & 0xffffff) == RDTSCP) {
		regs.rip += 3;
		regs.rcx = 0;
	} else {
		return false;
	}
	cycles = __rdtsc() + (right_reads-- > 0 ? 0 : skew);
	regs.rax = (uint32_t)cycles;
	regs.rdx = cycles >> 32;
	return !ptrace(PTRACE_SETREGS, pid, NULL, &regs);
}

static void resume(pid_t pid, long signal)
{
	ptrace(PTRACE_SETOPTIONS, pid, NULL,
	       PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE);
	if (signal == SIGTRAP || signal == SIGSTOP ||
	    (signal == SIGSEGV && emulate(pid)))
		signal = 0;
	ptrace(PTRACE_CONT, pid, NULL, signal);
}

int main(int argc, char **argv)
{
	pid_t child, pid;
	int status;

	if (argc < 4)
		errx(2, "usage: skewed CYCLES AFTER COMMAND...");
	skew = strtol(argv[1], NULL, 10);
	right_reads = strtol(argv[2], NULL, 10);
	child = fork();
	if (!child) {
		if (!ptrace(PTRACE_TRACEME, 0, NULL, NULL) &&
		    !prctl(PR_SET_TSC, PR_TSC_SIGSEGV))
			execvp(argv[3], argv + 3);
		err(127, "%s", argv[3]);
	}
	while ((pid = waitpid(-1, &status, __WALL)) > 0) {
		if (WIFSTOPPED(status))
			resume(pid, WSTOPSIG(status));
		else if (pid == child)
			return WIFEXITED(status) ? WEXITSTATUS(status) : 128;
	}
	err(1, "wait");
}
