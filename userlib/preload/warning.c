// SPDX-License-Identifier: MIT
/*
 * The warning that there is no page. It waits for the first read of RAW, since
 * the shim may be in every program of an image, and few of them read that clock.
 */
#include <sys/uio.h>
#include <unistd.h>

#include "preload.h"
#include "sys.h"

static struct {
	bool due;
	dev_t device;
	ino_t inode;
	char path[256]; /* a copy, as programs overwrite their environment */
} warning;

void note_missing_page(const char *path)
{
	struct stat file;

	if (sys_fstat(STDERR_FILENO, &file))
		return;
	warning.device = file.st_dev;
	warning.inode = file.st_ino;
	if (!path)
		path = RAWCLOCK_FS_PATH " or " RAWCLOCK_DEV_PATH;
	for (size_t i = 0; path[i] && i < sizeof(warning.path) - 1; i++)
		warning.path[i] = path[i];
	__atomic_store_n(&warning.due, true, __ATOMIC_RELEASE);
}

static struct iovec piece(const char *text)
{
	struct iovec vector = { .iov_base = (void *)text };

	while (text[vector.iov_len])
		vector.iov_len++;
	return vector;
}

static void write_warning(void)
{
	struct iovec line[] = {
		piece("rawclock: no usable page at "),
		piece(warning.path),
		piece("; this program keeps its local CLOCK_MONOTONIC_RAW. 'rawclock check' tells why.\n"),
	};

	sys_call(SYS_writev, STDERR_FILENO, (long)line,
		 sizeof(line) / sizeof(*line), 0, 0);
}

void warn_once(void)
{
	struct stat file;

	if (!RAWCLOCK_LOAD(warning.due) ||
	    !__atomic_exchange_n(&warning.due, false, __ATOMIC_ACQUIRE))
		return;
	/* By now the descriptor may be a file that holds the program's data. */
	if (!sys_fstat(STDERR_FILENO, &file) && file.st_dev == warning.device &&
	    file.st_ino == warning.inode)
		write_warning();
}
