// SPDX-License-Identifier: MIT
/* The slow path: get the time from the module, through the page's file. */
#include <errno.h>

#include "handle.h"
#include "sys.h"

/* Leaves out one reserved byte, to be a length that nobody saves a page by. */
#define ASK_SIZE (sizeof(struct rawclock_page) - 1)

void rawclock_guard_fd(struct rawclock *clock)
{
	struct stat file;

	if (sys_fstat(clock->fd, &file))
		return;
	clock->device = file.st_dev;
	clock->inode = file.st_ino;
}

static bool passes_guard(const struct rawclock *clock)
{
	struct stat file;

	return !clock->inode ||
	       (!sys_fstat(clock->fd, &file) && file.st_dev == clock->device &&
		file.st_ino == clock->inode);
}

/* Whether @fd answers as this load of the module does. */
static bool ask(const struct rawclock *clock, int fd,
		struct rawclock_page *copy)
{
	const struct rawclock_page_header *header = &clock->prefix.page->header;

	if (sys_pread(fd, copy, ASK_SIZE, 0) != ASK_SIZE ||
	    copy->header.magic != RAWCLOCK_MAGIC)
		return false;
	for (size_t i = 0; i < sizeof(header->id); i++)
		if (copy->header.id[i] != header->id[i])
			return false;
	return true;
}

int rawclock_page_fresh(const struct rawclock *clock,
			struct rawclock_page *copy)
{
	bool answered;
	int fd;

	if (!rawclock_is_live(clock))
		return -ESTALE;
	/* By now the descriptor may be any file, even a saved copy. */
	if (passes_guard(clock) && ask(clock, clock->fd, copy) &&
	    copy->header.asked == ASK_SIZE)
		return 0;

	/*
	 * Borrow another: keeping it would race with the program. This one is
	 * known to be the page, so a sandbox that resizes reads works too.
	 */
	fd = sys_open(clock->path);
	if (fd < 0)
		return -ENODEV;
	answered = ask(clock, fd, copy);
	sys_close(fd);
	return answered ? 0 : -ENODEV;
}
