// SPDX-License-Identifier: MIT
/* Restore a page that was removed, and keep all of its files up to date. */
#include <errno.h>
#include <string.h>

#include "page-set.h"
#include "publish.h"

/* Leave a part alone unless it has changed, or was left in the middle of an update. */
#define mirror_part(to, from)                                       \
	do {                                                        \
		if ((to)->seq & 1 ||                                \
		    memcmp(&(to)->mode, &(from)->mode,              \
			   sizeof(*(to)) - sizeof((to)->seq)) != 0) \
			publish(to, from);                          \
	} while (0)

/* In the writer's order, on which readers rely. */
static void mirror(struct rawclock_page *page,
		   const struct publisher *publisher)
{
	const struct rawclock_block *from =
		(const void *)publisher->writer.page;
	struct rawclock_block *to = (void *)page;

	if (memcmp(&page->header, &from->page.header, sizeof(page->header)) !=
	    0)
		page->header = from->page.header;
	counter_publish(&publisher->counter, page);
	mirror_part(&page->line, &from->page.line);
	mirror_part(&page->sched, &from->page.sched);
	for (int i = 0; i < RAWCLOCK_JOURNAL_ENTRIES; i++)
		mirror_part(&to->journal[i], &from->journal[i]);
	mirror_part(&page->snapshot, &from->page.snapshot);
}

static int add_mirror(struct page_set *set, struct page_file *file,
		      const struct publisher *publisher, struct report *report)
{
	if (page_file_open(file, set->path, report))
		return -1;
	mirror(file->page, publisher);
	if (page_file_reveal(file, report)) {
		page_file_close(file);
		return -1;
	}
	if (set->count == PAGE_SET_SIZE) {
		page_file_close(&set->files[1]);
		set->count--;
		memmove(&set->files[1], &set->files[2],
			(set->count - 1) * sizeof(*file));
	}
	set->files[set->count++] = *file;
	return 0;
}

static int restore(struct page_set *set, const struct publisher *publisher,
		   struct report *report)
{
	struct report failure = { .warn = report->warn };
	struct page_file file;

	if (!add_mirror(set, &file, publisher, &failure)) {
		report_warning(report, "%s was removed, and has been restored",
			       set->path);
		set->warned = false;
		return 0;
	}
	/* A service that may write only its folder cannot make that again. */
	if (file.error == EROFS || file.error == ENOENT)
		return report_error(report, "the page was removed: %s",
				    failure.error);
	if (!set->warned)
		report_warning(
			report,
			"the page was removed, and only its earlier readers have it: %s",
			failure.error);
	set->warned = true;
	return 0;
}

int page_set_tend(struct page_set *set, const struct publisher *publisher,
		  struct report *report)
{
	for (size_t i = 1; i < set->count; i++)
		mirror(set->files[i].page, publisher);
	for (size_t i = set->count; i--;)
		if (page_file_is_at(&set->files[i], set->path))
			return 0;
	return restore(set, publisher, report);
}

void page_set_close(struct page_set *set)
{
	while (set->count)
		page_file_close(&set->files[--set->count]);
}
