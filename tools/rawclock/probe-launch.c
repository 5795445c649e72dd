// SPDX-License-Identifier: MIT
/* Start the probe as a dynamic program of this image, preloads and all. */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "probe/probe.h"

/* Since Linux 6.3, where a sysctl can make memory files unexecutable without. */
#ifndef MFD_EXEC
#define MFD_EXEC 0x10U
#endif

__asm__(".pushsection .rodata\n"
	".balign 8\n"
	"probe_start: .incbin \"rawclock-probe\"\n"
	"probe_end:\n"
	".popsection\n");
extern const char probe_start[] __attribute__((visibility("hidden")));
extern const char probe_end[] __attribute__((visibility("hidden")));

static bool is_among(const char *path, const char *const *others, size_t count)
{
	struct stat one, other;

	while (count--)
		if (!stat(path, &one) && !stat(others[count], &other) &&
		    one.st_dev == other.st_dev && one.st_ino == other.st_ino)
			return true;
	return false;
}

size_t probe_loaders(const char *loaders[PROBE_MAX_LOADERS])
{
	static const char *const programs[] = { "/bin/sh", "/usr/bin/env" };
	static const char *const usual[] = {
#ifdef __x86_64__
		"/lib64/ld-linux-x86-64.so.2",
		"/lib/ld-musl-x86_64.so.1",
#else
		"/lib/ld-linux-aarch64.so.1",
		"/lib/ld-musl-aarch64.so.1",
#endif
	};
	static char path[PATH_MAX];
	size_t count = 0;

	/* An image may hold two libcs. Its shell tells which is its own. */
	for (size_t i = 0; i < ARRAY_SIZE(programs) && !count; i++)
		if (program_inspect(programs[i], path) == PROGRAM_DYNAMIC &&
		    strlen(path) < PROBE_LOADER_SIZE)
			loaders[count++] = path;
	for (size_t i = 0; i < ARRAY_SIZE(usual); i++)
		if (!access(usual[i], X_OK) &&
		    !is_among(usual[i], loaders, count))
			loaders[count++] = usual[i];
	return count;
}

static off_t loader_offset(void)
{
	const Elf64_Ehdr *header = (const void *)probe_start;
	const Elf64_Phdr *segment = (const void *)probe_start + header->e_phoff;

	while (segment->p_type != PT_INTERP)
		segment++;
	return (off_t)segment->p_offset;
}

/* From memory, as the image may be read-only. Returns only on failure. */
static void exec_probe(const char *loader, const char *path, int report_fd)
{
	char *const argv[] = { "rawclock-probe", (char *)path, NULL };
	ssize_t size = probe_end - probe_start;
	int fd;

	if (dup2(report_fd, PROBE_FD) < 0 || fcntl(PROBE_FD, F_SETFD, 0))
		return;
	fd = memfd_create(argv[0], MFD_CLOEXEC | MFD_EXEC);
	if (fd < 0 && errno == EINVAL)
		fd = memfd_create(argv[0], MFD_CLOEXEC);
	if (fd >= 0 && write(fd, probe_start, size) == size &&
	    pwrite(fd, loader, strlen(loader), loader_offset()) > 0)
		fexecve(fd, argv, environ);
}

static const char *collect(pid_t child, int fd, struct probe_report *report)
{
	ssize_t got = read(fd, report, sizeof(*report));
	int status = 0;

	waitpid(child, &status, 0);
	if (got == sizeof(*report))
		return NULL;
	if (WIFSIGNALED(status))
		return strsignal(WTERMSIG(status));
	return "it ended without a result";
}

const char *probe_run(const char *loader, const char *path,
		      struct probe_report *report)
{
	const char *trouble;
	int ends[2];
	pid_t child;

	if (pipe2(ends, O_CLOEXEC))
		return strerror(errno);
	child = fork();
	if (!child) {
		exec_probe(loader, path, ends[1]);
		cli_warn("cannot execute a program from memory: %s",
			 strerror(errno));
		_exit(EXIT_FAILURE);
	}
	trouble = child < 0 ? strerror(errno) : NULL;
	close(ends[1]);
	if (!trouble)
		trouble = collect(child, ends[0], report);
	close(ends[0]);
	return trouble;
}
