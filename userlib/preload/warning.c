// SPDX-License-Identifier: MIT
/*
 * The warnings that RAW is not the host's for certain. Each waits for a read of it,
 * since the shim may be in every program of an image, and few of them read RAW.
 */
#include <sys/uio.h>
#include <unistd.h>

#include "preload.h"
#include "sys.h"

static struct {
	bool due[WARNING_LOCAL_CLOCK + 1];
	dev_t device;
	ino_t inode;
	char path[256]; /* a copy, as programs overwrite their environment */
} warning;

void prepare_warnings(const char *path, bool has_page)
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
	for (int which = 0; which <= WARNING_LOCAL_CLOCK; which++)
		__atomic_store_n(&warning.due[which],
				 has_page != (which == WARNING_NO_PAGE),
				 __ATOMIC_RELEASE);
}

static struct iovec piece(const char *text)
{
	struct iovec vector = { .iov_base = (void *)text };

	while (text[vector.iov_len])
		vector.iov_len++;
	return vector;
}

static const char *consequence(enum warning which)
{
	if (which == WARNING_NO_PAGE)
		return "; this program keeps its local CLOCK_MONOTONIC_RAW";
	if (which == WARNING_LAST_LINE)
		return "; this program's CLOCK_MONOTONIC_RAW stays on the host's last known line";
	return "; this program's CLOCK_MONOTONIC_RAW follows its local clock from here";
}

static void write_warning(enum warning which)
{
	struct iovec line[] = {
		piece(which == WARNING_NO_PAGE ?
			      "rawclock: no usable page at " :
			      "rawclock: no time from the page at "),
		piece(warning.path),
		piece(consequence(which)),
		piece(". 'rawclock check' tells why.\n"),
	};

	sys_call(SYS_writev, STDERR_FILENO, (long)line,
		 sizeof(line) / sizeof(*line), 0, 0);
}

void warn_once(enum warning which)
{
	struct stat file;

	if (!RAWCLOCK_LOAD(warning.due[which]) ||
	    !__atomic_exchange_n(&warning.due[which], false, __ATOMIC_ACQUIRE))
		return;
	/* By now the descriptor may be a file that holds the program's data. */
	if (!sys_fstat(STDERR_FILENO, &file) && file.st_dev == warning.device &&
	    file.st_ino == warning.inode)
		write_warning(which);
}
