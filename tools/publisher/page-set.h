/* SPDX-License-Identifier: MIT */
/*
 * All files that one publisher has had at its path. If the page is removed, new
 * readers need a new file. But a removed file cannot get a name again, and readers
 * in sandboxes still have it mapped. So the first file stays the writer's page,
 * and each later one is a mirror of it.
 */
#ifndef PUBLISHER_PAGE_SET_H
#define PUBLISHER_PAGE_SET_H

#include "page-file.h"
#include "publisher.h"

/* After this many removals, the oldest mirror is given up. */
#define PAGE_SET_SIZE 16

/**
 * struct page_set - the files of one path
 * @path: where readers look
 * @files: the writer's page, and then the mirrors from old to new
 * @count: how many @files there are
 * @warned: the latest try at restoring the page has failed
 */
struct page_set {
	const char *path;
	struct page_file files[PAGE_SET_SIZE];
	size_t count;
	bool warned;
};

/*
 * After a poll: bring the mirrors up to date, and restore the page if it is gone.
 * Fails only if that needs a new start, which gets a service its folder again.
 */
int page_set_tend(struct page_set *set, const struct publisher *publisher,
		  struct report *report);

void page_set_close(struct page_set *set);

#endif /* PUBLISHER_PAGE_SET_H */
