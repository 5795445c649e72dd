// SPDX-License-Identifier: GPL-2.0-only
/* Messages, waiting, small files and processes. */
#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util.h"

#define NAP_US 2000

void note(const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	dprintf(STDERR_FILENO, "# %s\n", text);
}

bool keep_waiting(uint64_t *deadline)
{
	uint64_t now = kernel_ns(CLOCK_MONOTONIC);

	if (!*deadline)
		*deadline = now + PATIENCE_MS * 1000000ULL;
	usleep(NAP_US);
	return now < *deadline;
}

char *read_text(const char *path, char *buf, size_t size)
{
	int fd = open(path, O_RDONLY);
	ssize_t got = 0;

	if (fd >= 0) {
		got = read(fd, buf, size - 1);
		close(fd);
	}
	if (got > 0 && buf[got - 1] == '\n')
		got--;
	buf[got > 0 ? got : 0] = '\0';
	return buf;
}

bool write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);
	bool written = fd >= 0 && write(fd, text, strlen(text)) > 0;

	if (!written)
		note("cannot write \"%s\" to %s: %m", text, path);
	if (fd >= 0)
		close(fd);
	return written;
}

bool pin_to_cpu(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	return !sched_setaffinity(0, sizeof(set), &set);
}

bool thread_is_asleep(int tid)
{
	char path[64], text[128];

	snprintf(path, sizeof(path), "/proc/%d/stat", tid);
	return strstr(read_text(path, text, sizeof(text)), ") S ");
}

int wait_for_child(int pid)
{
	int status;

	if (pid < 0 || waitpid(pid, &status, 0) != pid)
		return -1;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
