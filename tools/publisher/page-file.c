// SPDX-License-Identifier: MIT
/*
 * Readers keep the file mapped, so a restarted publisher must use the same inode,
 * and must never shrink it: a read beyond its end would raise SIGBUS.
 */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "handle.h"
#include "label.h"
#include "page-file.h"

static int fail(struct page_file *file, const char *what, struct report *report)
{
	bool forbidden = errno == EACCES || errno == EPERM || errno == EROFS;

	file->error = errno;
	return report_error(
		report, "%s: cannot %s: %s%s", file->path, what,
		strerror(errno),
		forbidden ?
			"; name a file that you may write with --page, and give readers the same name in RAWCLOCK_PATH" :
			"");
}

static int taken(const struct page_file *file, struct report *report)
{
	return report_error(report,
			    "%s: another 'rawclock serve' publishes this page",
			    file->path);
}

/* Readers of any user must get in, whatever our umask is. */
static int create_draft(struct page_file *file, const char *folder,
			struct report *report)
{
	if (!mkdir(folder, 0755)) {
		chmod(folder, 0755);
		label_for_containers(folder, report);
	} else if (errno != EEXIST) {
		return fail(file, "create its folder", report);
	}
	snprintf(file->draft, sizeof(file->draft), "%s/.rawclock-XXXXXX",
		 folder);
	file->fd = mkostemp(file->draft, O_CLOEXEC);
	if (file->fd < 0)
		file->draft[0] = '\0';
	if (file->fd < 0 || fchmod(file->fd, 0644))
		return fail(file, "create it", report);
	return 0;
}

/* Overwrite nothing but an empty file or a served page. */
static int check_content(const struct page_file *file, struct report *report)
{
	struct rawclock_page_header header = { 0 };
	struct stat status;

	if (fstat(file->fd, &status) || !S_ISREG(status.st_mode))
		return report_error(report, "%s is not an ordinary file",
				    file->path);
	if (!status.st_size ||
	    (pread(file->fd, &header, sizeof(header), 0) > 0 &&
	     header.magic == RAWCLOCK_MAGIC &&
	     header.version == RAWCLOCK_ABI_VERSION &&
	     header.flags & RAWCLOCK_HEADER_SERVED))
		return 0;
	return report_error(
		report,
		"%s exists and is not a served page; remove it, or name another file with --page",
		file->path);
}

static bool is_module_mount(const char *folder)
{
	struct statfs status;

	return !statfs(folder, &status) && status.f_type == RAWCLOCK_FS_MAGIC;
}

static int open_or_create(struct page_file *file, const char *folder,
			  struct report *report)
{
	if (is_module_mount(folder) && !strcmp(file->path, RAWCLOCK_FS_PATH) &&
	    !access(PAGE_SECOND_PATH, F_OK))
		file->path = PAGE_SECOND_PATH;
	else if (is_module_mount(folder) || is_module_mount(file->path))
		return report_error(
			report,
			"%s is on the rawclock module's mount; the module publishes the page there, so there is no need to serve one",
			file->path);
	file->fd = open(file->path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	if (file->fd >= 0)
		return check_content(file, report);
	if (errno == ENOENT)
		return create_draft(file, folder, report);
	return fail(file, "open it for writing", report);
}

/* Publish no page that readers would refuse. */
static int check_owner(struct page_file *file, struct report *report)
{
	struct stat status;
	int err;

	if (fstat(file->fd, &status))
		return fail(file, "examine it", report);
	file->device = status.st_dev;
	file->inode = status.st_ino;
	if (status.st_uid == geteuid() && status.st_mode & 022)
		fchmod(file->fd, status.st_mode & 0755);
	err = rawclock_owner_check(file->fd, file->path);
	if (err)
		return report_error(
			report,
			"%s: %s; name a file in a folder of your own with --page",
			file->path, rawclock_strerror(err));
	return 0;
}

/* The lock belongs to the open file, so it ends with us, however we end. */
static int lock_file(struct page_file *file, struct report *report)
{
	struct flock whole = { .l_type = F_WRLCK };

	if (!fcntl(file->fd, F_OFD_SETLK, &whole))
		return 0;
	if (errno != EAGAIN && errno != EACCES)
		return fail(file, "lock it", report);
	if (!fcntl(file->fd, F_OFD_GETLK, &whole) && whole.l_type == F_RDLCK)
		return report_error(
			report,
			"%s: a reader holds a lock on this file; lslocks shows which",
			file->path);
	return taken(file, report);
}

static int map_file(struct page_file *file, struct report *report)
{
	void *mapping;

	/* A store to a page that has no room behind it would raise SIGBUS. */
	errno = posix_fallocate(file->fd, 0, RAWCLOCK_ARCH_FILE_SIZE);
	if (errno)
		return fail(file, "make room for it", report);
	mapping = mmap(NULL, RAWCLOCK_ARCH_FILE_SIZE, PROT_READ | PROT_WRITE,
		       MAP_SHARED, file->fd, 0);
	if (mapping == MAP_FAILED)
		return fail(file, "map it", report);
	file->page = mapping;
	return 0;
}

int page_file_open(struct page_file *file, const char *path,
		   struct report *report)
{
	char copy[PATH_MAX];
	const char *folder;

	*file = (struct page_file){ .path = path, .fd = -1 };
	snprintf(copy, sizeof(copy), "%s", path);
	folder = dirname(copy);
	if (open_or_create(file, folder, report) || check_owner(file, report) ||
	    lock_file(file, report) || map_file(file, report)) {
		page_file_close(file);
		return -1;
	}
	/* Any other folder that was there before us may hold others' files. */
	if (!strcmp(file->path, RAWCLOCK_FS_PATH))
		label_for_containers(folder, report);
	label_for_containers(*file->draft ? file->draft : file->path, report);
	return 0;
}

/* This fails where /run is not ours to write, and the unit file then sees to it. */
static void give_second_name(void)
{
	static const char draft[] = PAGE_SECOND_PATH ".new";

	if (link(RAWCLOCK_FS_PATH, draft))
		return;
	rename(draft, PAGE_SECOND_PATH);
	/* It is still there if both were the same file. */
	unlink(draft);
}

int page_file_reveal(struct page_file *file, struct report *report)
{
	if (*file->draft) {
		/* Unlike rename(), this fails if another publisher was quicker. */
		if (link(file->draft, file->path))
			return errno == EEXIST ?
				       taken(file, report) :
				       fail(file, "create it", report);
		unlink(file->draft);
		file->draft[0] = '\0';
	}
	if (!strcmp(file->path, RAWCLOCK_FS_PATH))
		give_second_name();
	return 0;
}

bool page_file_is_at(const struct page_file *file, const char *path)
{
	struct stat named;

	if (stat(path, &named))
		return false;
	return (named.st_dev == file->device && named.st_ino == file->inode) ||
	       is_module_mount(path);
}

void page_file_close(struct page_file *file)
{
	if (*file->draft)
		unlink(file->draft);
	if (file->page)
		munmap(file->page, RAWCLOCK_ARCH_FILE_SIZE);
	if (file->fd >= 0)
		close(file->fd);
}
