// SPDX-License-Identifier: GPL-2.0-only
/*
 * timer READ: on arm64, step through that read, and print the timer instructions
 * that it runs. Then check that it lies between the kernel's answers.
 */
#include <elf.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "handle.h"

/* The encodings, with any destination register masked off. */
#define ISB 0xd5033fdf
#define MRS_CNTVCT 0xd53be040
#define MRS_CNTVCTSS 0xd53be0c0
#define REGISTER 0x1fU

/* The general registers are x0 to x30, sp, pc and pstate. */
#define PC 32

static struct rawclock *handle;
static struct rawclock_line line;

static uint64_t in_ns(const struct timespec *time)
{
	return time->tv_sec * NSEC_PER_SEC + time->tv_nsec;
}

static uint64_t read_by(const char *name)
{
	uint64_t value = 0, generation;
	struct timespec now;

	if (!strcmp(name, "now"))
		return rawclock_now(handle);
	if (!strcmp(name, "now_relaxed"))
		return rawclock_now_relaxed(handle);
	if (!strcmp(name, "gettime"))
		return rawclock_gettime(handle, RAWCLOCK_RAW, &value) ? 0 :
									value;
	if (!strcmp(name, "counter"))
		return rawclock_counter(handle, &value, &generation) ?
			       0 :
			       rawclock_line_to_ns(&line, value);
	return clock_gettime(CLOCK_MONOTONIC_RAW, &now) ? 0 : in_ns(&now);
}

static uint32_t step(pid_t child)
{
	uint64_t registers[PC + 2] = { 0 };
	struct iovec vector = { registers, sizeof(registers) };

	if (ptrace(PTRACE_SINGLESTEP, child, 0, 0) ||
	    waitpid(child, NULL, 0) < 0 ||
	    ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &vector))
		err(1, "the read ended before it had read the timer");
	return (uint32_t)ptrace(PTRACE_PEEKTEXT, child, registers[PC], 0);
}

static void print_instructions(const char *name)
{
	pid_t child = fork();
	uint32_t next;

	if (!child) {
		ptrace(PTRACE_TRACEME, 0, 0, 0);
		raise(SIGSTOP);
		_exit(!read_by(name));
	}
	if (child < 0 || waitpid(child, NULL, 0) < 0)
		err(1, "cannot start a child");
	do {
		next = step(child);
		if (next == ISB)
			printf("isb ");
		next &= ~REGISTER;
	} while (next != MRS_CNTVCT && next != MRS_CNTVCTSS);
	printf("%s\n", next == MRS_CNTVCT ? "cntvct" : "cntvctss");
	kill(child, SIGKILL);
}

static uint64_t kernel_ns(void)
{
	struct timespec now = { 0 };

	syscall(SYS_clock_gettime, CLOCK_MONOTONIC_RAW, &now);
	return in_ns(&now);
}

int main(int argc, char **argv)
{
	const char *name = argv[argc - 1];

	handle = rawclock_open(NULL, 0);
	if (!handle || rawclock_line_get(handle, &line))
		errx(1, "there is no page");
	for (int i = 0; i < 20000; i++) {
		uint64_t before = kernel_ns(), ours = read_by(name);

		if (ours < before || ours > kernel_ns())
			errx(1, "%s is not between the kernel's reads", name);
	}
	print_instructions(name);
	return 0;
}
