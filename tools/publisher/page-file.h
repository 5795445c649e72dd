/* SPDX-License-Identifier: MIT */
/* The file of a served page: create it or take it over, and keep others out. */
#ifndef PUBLISHER_PAGE_FILE_H
#define PUBLISHER_PAGE_FILE_H

#include <stdbool.h>
#include <sys/types.h>

#include <rawclock.h>

#include "common/report.h"

/*
 * The module's mount hides a served page at the standard path, but containers that
 * were started earlier still read that page. Its publisher reaches it by this link.
 */
#define PAGE_SECOND_PATH "/run/rawclock.served"

/**
 * struct page_file - a file that this process alone may publish
 * @path: its name
 * @fd: holds the lock
 * @device: with @inode, which file it is
 * @inode: see @device
 * @error: the errno of the system call that failed, if one did
 * @page: a writable mapping of it
 * @draft: the name of a new file until it is revealed, or ""
 */
struct page_file {
	const char *path;
	int fd;
	dev_t device;
	ino_t inode;
	int error;
	struct rawclock_page *page;
	char draft[PATH_MAX];
};

/* The page is all zeros, or is as an earlier publisher left it. */
int page_file_open(struct page_file *file, const char *path,
		   struct report *report);

/* Give a new file its name. Until then, no reader can meet half a page. */
int page_file_reveal(struct page_file *file, struct report *report);

/* Whether @path leads to @file, or to the module's mount over it. */
bool page_file_is_at(const struct page_file *file, const char *path);

/* A revealed file stays, for its readers and for the next publisher. */
void page_file_close(struct page_file *file);

#endif /* PUBLISHER_PAGE_FILE_H */
