// SPDX-License-Identifier: MIT
/* The slow path: read() a fresh copy of the page from the module. */
#include <errno.h>

#include "handle.h"
#include "sys.h"

/*
 * A copy states the length that was asked for. Nobody saves a page by reading
 * this odd length, so a copy that states it was made for us, just now. The byte
 * that it leaves out is reserved.
 */
#define ASK_SIZE (sizeof(struct rawclock_page) - 1)

/*
 * Whether @fd answers as this load of the module does. By now the descriptor,
 * or the path, may be any file, even a saved copy of this page.
 */
static bool ask(const struct rawclock *clock, int fd,
		struct rawclock_page *copy)
{
	const struct rawclock_page_header *header = &clock->page->header;

	if (sys_pread(fd, copy, ASK_SIZE, 0) != ASK_SIZE ||
	    copy->header.magic != RAWCLOCK_MAGIC ||
	    (clock->echoes && copy->header.asked != ASK_SIZE))
		return false;
	for (size_t i = 0; i < sizeof(header->id); i++)
		if (copy->header.id[i] != header->id[i])
			return false;
	/* A sandbox can be restored onto a host whose module has no clock. */
	return copy->line.mode != RAWCLOCK_STATE_DISABLED;
}

int rawclock_module_copy(const struct rawclock *clock,
			 struct rawclock_page *copy)
{
	bool must_check = clock->guarded || !clock->echoes;
	bool answered;
	int fd;

	if (clock->kind != RAWCLOCK_KIND_MODULE)
		return -ESTALE;
	if ((!must_check || rawclock_owns_fd(clock)) &&
	    ask(clock, clock->fd, copy))
		return 0;

	/* Open the page for this call only: the handle must never change. */
	fd = sys_open(clock->path);
	if (fd < 0)
		return -ENODEV;
	answered = ask(clock, fd, copy);
	sys_close(fd);
	return answered ? 0 : -ENODEV;
}

int rawclock_count_disagreements(const struct rawclock *clock, int tries,
				 int64_t *ahead)
{
	const struct rawclock_page *page = clock->page;
	uint64_t narrowest = UINT64_MAX;
	int count = 0;

	while (tries-- > 0) {
		struct rawclock_point before, after;
		struct rawclock_page copy;

		if (rawclock_try_raw(page, RAWCLOCK_HOW_ORDERED, &before) ||
		    rawclock_module_copy(clock, &copy) ||
		    rawclock_try_raw(page, RAWCLOCK_HOW_ORDERED, &after))
			continue;
		if (before.ns <= copy.snapshot.raw &&
		    copy.snapshot.raw <= after.ns)
			continue;
		count++;
		if (after.ns - before.ns <= narrowest) {
			narrowest = after.ns - before.ns;
			*ahead = (int64_t)(before.ns + narrowest / 2 -
					   copy.snapshot.raw);
		}
	}
	return count;
}
