// SPDX-License-Identifier: MIT
/* Open a file, decide whether it is a page, and map it. */
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "handle.h"
#include "sys.h"

#define MAX_ERRNO 4095

static bool line_is_sane(const struct rawclock_page_line *line)
{
	struct rawclock_fold fold;

	if (!rawclock_slope_is_sane(line->mult, line->shift, line->frac))
		return false;
	rawclock_fold_line(&fold, line->cycles, line->ns, line->frac,
			   line->mult, line->shift);
	return fold.rate == line->fold.rate && fold.ns == line->fold.ns &&
	       fold.frac == line->fold.frac;
}

static bool is_ready(uint32_t mode)
{
	return RAWCLOCK_MODE_STATE(mode) == RAWCLOCK_STATE_READY;
}

int rawclock_page_check(const struct rawclock_page *page)
{
	const struct rawclock_page_header *header = &page->header;
	const struct rawclock_page_sched *sched = &page->sched;

	if (header->magic != RAWCLOCK_MAGIC)
		return -EMEDIUMTYPE;
	if (header->version != RAWCLOCK_ABI_VERSION)
		return -EPROTONOSUPPORT;
	if (header->size < sizeof(*page) ||
	    header->size > RAWCLOCK_BLOCK_SIZE ||
	    header->file_size < RAWCLOCK_BLOCK_SIZE)
		return -EDOM;
	if (page->line.mode == RAWCLOCK_STATE_DISABLED)
		return 0;
	if (!line_is_sane(&page->line))
		return -EDOM;
	if (is_ready(page->snapshot.mode) && !page->snapshot.mono_rate)
		return -EDOM;
	if (is_ready(sched->mode) && (!sched->perf.rate || !sched->ftrace.rate))
		return -EDOM;
	return 0;
}

static bool reaches(int fd, long size)
{
	char last;

	return sys_pread(fd, &last, 1, size - 1) == 1;
}

/* Look before mapping: under gVisor a mapping that the host refuses crashes. */
static int read_page(int fd, struct rawclock_page *page)
{
	long got = sys_pread(fd, page, sizeof(*page), 0);

	/* Pipes, terminals and most devices have no offset to read at. */
	if (got == -ESPIPE || got == -EINVAL || got == -EAGAIN)
		return -EMEDIUMTYPE;
	if (got < 0)
		return (int)got;
	if (got >= (long)sizeof(page->header.magic) &&
	    page->header.magic != RAWCLOCK_MAGIC)
		return -EMEDIUMTYPE;
	if (got < (long)sizeof(*page) || !reaches(fd, RAWCLOCK_BLOCK_SIZE))
		return -ENODATA;
	return rawclock_page_check(page);
}

static int map_page(struct rawclock *clock, bool allow_saved)
{
	struct rawclock_page copy;
	long address;
	int err;

	err = read_page(clock->fd, &copy);
	if (err)
		return err;

	clock->echoes = copy.header.asked == sizeof(copy);
	clock->mapped = RAWCLOCK_BLOCK_SIZE;
	if (copy.header.file_size >= RAWCLOCK_X86_FILE_SIZE &&
	    reaches(clock->fd, RAWCLOCK_X86_FILE_SIZE))
		clock->mapped = RAWCLOCK_X86_FILE_SIZE;
	address = sys_call(SYS_mmap, 0, (long)clock->mapped, PROT_READ,
			   MAP_SHARED, clock->fd);
	if (address < 0 && address >= -MAX_ERRNO)
		return (int)address;
	clock->prefix.page = (const struct rawclock_page *)address;

	/* Only the module shows the flag to read() and hides it from mmap(). */
	if (!(copy.header.flags & RAWCLOCK_HEADER_COPY) ||
	    (clock->prefix.page->header.flags & RAWCLOCK_HEADER_COPY))
		clock->kind = RAWCLOCK_KIND_SAVED;
	else if (copy.line.mode == RAWCLOCK_STATE_DISABLED)
		clock->kind = RAWCLOCK_KIND_DISABLED;
	else
		clock->kind = RAWCLOCK_KIND_LIVE;

	if (clock->kind == RAWCLOCK_KIND_SAVED && !allow_saved) {
		sys_call(SYS_munmap, address, (long)clock->mapped, 0, 0, 0);
		return -ESTALE;
	}
	return 0;
}

static void keep_path(struct rawclock *clock, const char *path)
{
	long size = sizeof(clock->path);
	long used = 0;

	if (*path != '/') {
		used = sys_call(SYS_getcwd, (long)clock->path, size, 0, 0, 0);
		if (used <= 0)
			used = size;
		else
			clock->path[used - 1] = '/';
	}
	while (used < size) {
		clock->path[used++] = *path;
		if (!*path++)
			return;
	}
	clock->path[0] = '\0';
}

/* A program started with a standard stream closed must not find us there. */
static int above_stdio(int fd)
{
	int moved;

	if (fd < 0 || fd > STDERR_FILENO)
		return fd;
	moved = (int)sys_call(SYS_fcntl, fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1,
			      0, 0);
	sys_close(fd);
	return moved;
}

static int attach_path(struct rawclock *clock, const char *path,
		       bool allow_saved)
{
	struct stat file;
	int err;

	clock->fd = above_stdio(sys_open(path));
	if (clock->fd < 0)
		return clock->fd;
	err = (int)sys_fstat(clock->fd, &file);
	if (!err)
		err = map_page(clock, allow_saved);
	if (err) {
		sys_close(clock->fd);
		return err;
	}
	clock->device = file.st_dev;
	clock->inode = file.st_ino;
	clock->guarded = false;
	keep_path(clock, path);
	return 0;
}

int rawclock_attach(struct rawclock *clock, const char *path, bool allow_saved)
{
	int err;

	if (path)
		return attach_path(clock, path, allow_saved);
	err = attach_path(clock, RAWCLOCK_FS_PATH, allow_saved);
	if (err == -ENOENT)
		err = attach_path(clock, RAWCLOCK_DEV_PATH, allow_saved);
	return err;
}

bool rawclock_owns_fd(const struct rawclock *clock)
{
	struct stat file;

	return !sys_fstat(clock->fd, &file) && file.st_dev == clock->device &&
	       file.st_ino == clock->inode;
}

void rawclock_detach(struct rawclock *clock)
{
	sys_call(SYS_munmap, (long)clock->prefix.page, (long)clock->mapped, 0,
		 0, 0);
	if (rawclock_owns_fd(clock))
		sys_close(clock->fd);
}
