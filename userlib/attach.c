// SPDX-License-Identifier: MIT
/* Open a file, decide whether it is a page, and map it. */
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "served.h"
#include "sys.h"

#define MAX_ERRNO 4095
#define READ_TRIES 3
#define COUNTER_TRIES 3

/* arm64's HWCAP2_ECV. */
#define HAS_ECV (1UL << 19)

const struct rawclock_page rawclock_blank_page = { 0 };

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

/* Check the file before mapping it: gVisor crashes if the host refuses that. */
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

static long map_at(long address, long size, long flags, int fd)
{
	return sys_call(SYS_mmap, address, size, PROT_READ, flags, fd);
}

static bool is_error(long address)
{
	return address < 0 && address >= -MAX_ERRNO;
}

static void unmap(long address)
{
	sys_call(SYS_munmap, address, RAWCLOCK_ARCH_FILE_SIZE, 0, 0, 0);
}

/*
 * Map as much as the reader may touch. Where a saved page ends before the
 * hypervisors' records, zeros stand in for them, which mean "unusable".
 */
static long map_file(int fd, const struct rawclock_page_header *header)
{
	long zeros, address;

	if (header->file_size >= RAWCLOCK_ARCH_FILE_SIZE &&
	    reaches(fd, RAWCLOCK_ARCH_FILE_SIZE))
		return map_at(0, RAWCLOCK_ARCH_FILE_SIZE, MAP_SHARED, fd);
	zeros = map_at(0, RAWCLOCK_ARCH_FILE_SIZE, MAP_PRIVATE | MAP_ANONYMOUS,
		       -1);
	if (is_error(zeros))
		return zeros;
	address =
		map_at(zeros, RAWCLOCK_BLOCK_SIZE, MAP_SHARED | MAP_FIXED, fd);
	if (is_error(address))
		unmap(zeros);
	return address;
}

static enum rawclock_kind kind_of(const struct rawclock_page *copy,
				  const struct rawclock_page *mapped)
{
	/* A part that is ready has no lease, so a served page never has one. */
	if (copy->header.flags & RAWCLOCK_HEADER_SERVED &&
	    !is_ready(copy->line.mode) && !is_ready(copy->sched.mode) &&
	    !is_ready(copy->snapshot.mode))
		return RAWCLOCK_KIND_SERVED;
	/* Only the module shows the flag to read() and hides it from mmap(). */
	if (!(copy->header.flags & RAWCLOCK_HEADER_COPY) ||
	    (mapped->header.flags & RAWCLOCK_HEADER_COPY))
		return RAWCLOCK_KIND_SAVED;
	if (copy->line.mode == RAWCLOCK_STATE_DISABLED)
		return RAWCLOCK_KIND_DISABLED;
	return RAWCLOCK_KIND_MODULE;
}

/* 0 if the mapped page is a live one that we may believe, or else why not. */
static int check_live(struct rawclock *clock, const char *path,
		      unsigned int flags, const struct rawclock_auxv *auxv)
{
	int err = 0;

	if (clock->kind == RAWCLOCK_KIND_SAVED)
		return -ESTALE;
	/* Whoever can write a file can also make it look like the module's. */
	if (!(flags & RAWCLOCK_ATTACH_ANY_OWNER))
		err = rawclock_owner_check(clock->fd, path);
	if (err || !rawclock_is_served(clock))
		return err;
	return rawclock_served_attach(clock, flags, auxv);
}

static int map_page(struct rawclock *clock, const char *path,
		    unsigned int flags, const struct rawclock_auxv *auxv)
{
	struct rawclock_page copy;
	long address;
	int err;

	err = read_page(clock->fd, &copy);
	/* read() has no seqcount, and may have met a served page's update. */
	for (int i = 0; err == -EDOM && i < READ_TRIES; i++)
		err = read_page(clock->fd, &copy);
	if (err)
		return err;

	address = map_file(clock->fd, &copy.header);
	if (is_error(address))
		return (int)address;
	clock->page = (const struct rawclock_page *)address;
	clock->prefix.page = clock->page;
	clock->prefix.how = auxv->hwcap2 & HAS_ECV ?
				    RAWCLOCK_HOW_ECV & RAWCLOCK_ARCH_HOW :
				    0;
	clock->vdso = (struct rawclock_vdso){ 0 };
	clock->kind = kind_of(&copy, clock->page);
	clock->echoes = copy.header.asked == sizeof(copy);
	clock->gave_up = 0;

	err = check_live(clock, path, flags, auxv);
	if (err && flags & RAWCLOCK_OPEN_SAVED) {
		clock->kind = RAWCLOCK_KIND_SAVED;
		clock->vdso = (struct rawclock_vdso){ 0 };
		return 0;
	}
	if (err)
		unmap(address);
	return err;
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

/* If a standard stream is closed, our descriptor must not take its number. */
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

/*
 * A sandbox that is a virtual machine, such as gVisor on KVM, may have a counter
 * that is only close to the host's. The line would turn that into a wrong time,
 * so hide the line from the readers: they then ask the module, which is right.
 * One disagreement proves nothing, as the kernel may just be changing counters.
 */
static void check_counter(struct rawclock *clock)
{
	int64_t ahead;

	for (int i = 0; i < COUNTER_TRIES; i++)
		if (!rawclock_count_disagreements(clock, 1, &ahead))
			return;
	clock->prefix.page = &rawclock_blank_page;
}

static int attach_path(struct rawclock *clock, const char *path,
		       unsigned int flags, const struct rawclock_auxv *auxv)
{
	struct stat file;
	int err;

	clock->fd = above_stdio(sys_open(path));
	if (clock->fd < 0)
		return clock->fd;
	err = (int)sys_fstat(clock->fd, &file);
	if (!err)
		err = map_page(clock, path, flags, auxv);
	if (err) {
		sys_close(clock->fd);
		return err;
	}
	clock->device = file.st_dev;
	clock->inode = file.st_ino;
	clock->guarded = false;
	keep_path(clock, path);
	check_counter(clock);
	return 0;
}

int rawclock_attach(struct rawclock *clock, const char *path,
		    unsigned int flags, const struct rawclock_auxv *auxv)
{
	int err;

	if (path)
		return attach_path(clock, path, flags, auxv);
	err = attach_path(clock, RAWCLOCK_FS_PATH,
			  flags | RAWCLOCK_ATTACH_CURRENT, auxv);
	if (err == -ENOENT)
		return attach_path(clock, RAWCLOCK_DEV_PATH, flags, auxv);
	if (err != -ETIME && err != -ENOLINK)
		return err;
	/* The module may have been loaded after `rawclock serve` has ended. */
	if (!attach_path(clock, RAWCLOCK_DEV_PATH, flags, auxv))
		return 0;
	return attach_path(clock, RAWCLOCK_FS_PATH, flags, auxv);
}

bool rawclock_owns_fd(const struct rawclock *clock)
{
	struct stat file;

	return !sys_fstat(clock->fd, &file) && file.st_dev == clock->device &&
	       file.st_ino == clock->inode;
}

void rawclock_detach(struct rawclock *clock)
{
	unmap((long)clock->page);
	if (rawclock_owns_fd(clock))
		sys_close(clock->fd);
}
