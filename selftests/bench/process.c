// SPDX-License-Identifier: GPL-2.0-only
/* Run a process, and ask the kernel what it cost. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "process.h"

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

struct process_cost bench_process(const char *const *argv, int input)
{
	int messages = memfd_create("messages", 0), status;
	char text[1024] = "";
	struct rusage usage;
	uint64_t start = bench_now();
	pid_t child = fork();

	if (!child) {
		lseek(input, 0, SEEK_SET);
		dup2(input, STDIN_FILENO);
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		dup2(messages, STDERR_FILENO);
		execvp(argv[0], (char *const *)argv);
		warn("%s", argv[0]);
		_exit(127);
	}
	if (child < 0 || wait4(child, &status, 0, &usage) < 0 ||
	    pread(messages, text, sizeof(text) - 1, 0) < 0 || status)
		errx(1, "%s failed: %s", argv[0], text);
	close(messages);
	return (struct process_cost){
		seconds(usage.ru_utime) + seconds(usage.ru_stime),
		(double)usage.ru_maxrss * 1024 / 1e6,
		(double)(bench_now() - start) / 1e9,
		strtod(text, NULL),
	};
}

static char scratch[PATH_MAX];

static void remove_scratch(void)
{
	bench_process((const char *[]){ "rm", "-r", scratch, NULL },
		      STDIN_FILENO);
}

void bench_enter_scratch(char program[PATH_MAX])
{
	snprintf(scratch, sizeof(scratch), "%s/bin/rawclock",
		 getenv("BUILD") ?: "build");
	if (!realpath(scratch, program))
		err(1, "%s", scratch);
	snprintf(scratch, sizeof(scratch), "%s/rawclock-bench-XXXXXX",
		 getenv("TMPDIR") ?: P_tmpdir);
	if (!mkdtemp(scratch) || chdir(scratch) || atexit(remove_scratch) ||
	    symlink("/dev/null", "null.pftrace"))
		err(1, "%s", scratch);
}
