// SPDX-License-Identifier: MIT
/*
 * Join the logs of a folder. Within one boot the raw clock puts them in order.
 * Where two overlap, as they do at a rotation, the earlier one is used to its end.
 * Logs of one page continue each other, because they share its event counts.
 * Between two pages nothing is known, unless the later was recorded all along.
 */
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/array.h"
#include "clocklog/reader.h"
#include "folder.h"
#include "service.h"

/* A recorder writes at least once a second. */
#define NAP_US 20000
#define MAX_NAPS 75

/**
 * struct folder_log - a log in the folder
 * @path: its file
 * @boot: the id of its boot, or of its page if it does not name a boot
 * @raw: the raw time of its first sample
 * @realtime: and the realtime
 */
struct folder_log {
	char *path;
	uint8_t boot[LOG_BOOT_ID_SIZE];
	uint64_t raw;
	uint64_t realtime;
};

struct folder {
	struct folder_log *members;
	size_t count;
	struct report *report;
	struct log_reader reader;
};

static bool is_log(struct binfile *in)
{
	size_t size = strlen(RAWCLOCK_LOG_MAGIC);

	return binfile_peek(in) != EOF && in->left >= size &&
	       !memcmp(in->next, RAWCLOCK_LOG_MAGIC, size);
}

/* Returns false if the file is no log. Its origin follows its first sample. */
static bool read_start(struct folder *folder, struct binfile *in,
		       struct folder_log *member)
{
	struct log_notes notes = { 0 };
	struct sample first, second;

	log_reader_init(&folder->reader, in);
	log_reader_keep_notes(&folder->reader, &notes);
	if (!is_log(in) || log_reader_next(&folder->reader, &first) <= 0) {
		log_notes_free(&notes);
		return false;
	}
	log_reader_next(&folder->reader, &second);
	log_notes_free(&notes);
	memcpy(member->boot,
	       notes.origin.has_boot_id ? notes.origin.boot_id : first.id,
	       sizeof(member->boot));
	member->raw = first.snapshot.ns[RAWCLOCK_RAW];
	member->realtime = first.snapshot.ns[RAWCLOCK_REALTIME];
	return true;
}

/* Let a log that is being written cover all that has happened so far. */
static void await_recorder(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct stat before, now;

	if (fd < 0)
		return;
	fstat(fd, &before);
	for (int i = 0; i < MAX_NAPS; i++) {
		struct flock holder = { .l_type = F_RDLCK };

		/* The recorder of a folder locks the log that it writes. */
		if (fcntl(fd, F_OFD_GETLK, &holder) ||
		    holder.l_type == F_UNLCK || fstat(fd, &now) ||
		    now.st_size != before.st_size)
			break;
		usleep(NAP_US);
	}
	close(fd);
}

static int add_file(struct folder *folder, const FTSENT *file)
{
	struct report quiet = { 0 };
	struct folder_log member;
	struct binfile in;
	bool found = false;

	if (!binfile_open(&in, file->fts_path, &quiet)) {
		found = read_start(folder, &in, &member);
		binfile_close(&in);
	}
	if (!found) {
		if (*quiet.error)
			report_warning(folder->report,
				       "warning: %s; this file is left out",
				       quiet.error);
		return 0;
	}
	await_recorder(file->fts_path);
	member.path = strdup(file->fts_path);
	if (member.path &&
	    !ARRAY_APPEND(folder->members, folder->count, member))
		return 0;
	free(member.path);
	return report_no_memory(folder->report);
}

static int list_members(struct folder *folder, const char *path, int depth)
{
	FTS *walk = fts_open((char *[]){ (char *)path, NULL },
			     FTS_LOGICAL | FTS_NOCHDIR, NULL);
	FTSENT *entry;
	int err = 0;

	if (!walk)
		return report_error(folder->report, "%s: %s", path,
				    strerror(errno));
	while (!err && (entry = fts_read(walk))) {
		if (entry->fts_info == FTS_F && *entry->fts_name != '.')
			err = add_file(folder, entry);
		else if (entry->fts_info == FTS_DNR)
			err = report_error(folder->report, "%s: %s",
					   entry->fts_path,
					   strerror(entry->fts_errno));
		else if (entry->fts_level >= depth)
			fts_set(walk, entry, FTS_SKIP);
	}
	fts_close(walk);
	return err;
}

static int by_boot_and_time(const void *left, const void *right)
{
	const struct folder_log *a = left, *b = right;

	return memcmp(a->boot, b->boot, sizeof(a->boot)) ?:
		       (a->raw > b->raw) - (a->raw < b->raw);
}

static bool is_news(const struct sample *last, const struct sample *next)
{
	if (next->snapshot.ns[RAWCLOCK_RAW] <= last->snapshot.ns[RAWCLOCK_RAW])
		return false;
	return !is_same_page(last, next) || !log_check_order(last, next);
}

/*
 * Each task of a job records a page of its own. If the one that goes on has seen no event
 * from its sample @before to the @next, it can take over right after the @last of another.
 */
static int take_over(struct history *boot, const struct sample *last,
		     struct sample before, const struct sample *next)
{
	struct rawclock_snapshot *at = &before.snapshot;
	uint64_t since =
		last->snapshot.ns[RAWCLOCK_RAW] + 1 - at->ns[RAWCLOCK_RAW];

	if (!is_same_page(&before, next) ||
	    at->events != next->snapshot.events ||
	    at->generation != next->snapshot.generation) {
		boot->has_gaps = true;
		return 0;
	}
	at->cycles = last->snapshot.cycles;
	for (int axis = 0; axis < DOMAIN_COUNT; axis++)
		if (!(AXIS_BIT(axis) & AXES_SCHED))
			at->ns[axis] = last->snapshot.ns[axis] + 1;
		else if (!(AXIS_BIT(axis) & absent_in(at)))
			at->ns[axis] += since;
	return history_add_sample(boot, &before);
}

/* Add what @member has after the sample @last. Damage only ends the member. */
static int append(struct folder *folder, const struct folder_log *member,
		  struct history *boot, struct log_notes *notes,
		  struct sample *last)
{
	struct report trouble = { .warn = folder->report->warn,
				  .context = folder->report->context };
	bool joined = !boot->samples.base_count;
	struct binfile in;
	struct sample before = {}, next;
	int err = 0;

	if (!binfile_open(&in, member->path, &trouble)) {
		log_reader_init(&folder->reader, &in);
		log_reader_keep_notes(&folder->reader, notes);
		while (!err && log_reader_next(&folder->reader, &next) > 0) {
			if (!joined && !is_news(last, &next)) {
				before = next;
				continue;
			}
			if (!joined && !is_same_page(last, &next))
				err = take_over(boot, last, before, &next);
			joined = true;
			err |= history_add_sample(boot, &next);
			*last = next;
		}
		binfile_close(&in);
	}
	if (*trouble.error)
		report_warning(folder->report,
			       "warning: %s; the rest of this log is left out",
			       trouble.error);
	return err ? report_no_memory(folder->report) : 0;
}

/* A boot goes by the name of its subfolder, or else by that of its first log. */
static struct history *create_boot(const char *top,
				   const struct folder_log *first,
				   struct report *report)
{
	const char *slash = strrchr(first->path, '/');
	size_t length = slash - first->path;
	char name[PATH_MAX];

	if (length <= strlen(top))
		length = strlen(first->path);
	snprintf(name, sizeof(name), "%.*s", (int)length, first->path);
	return history_create(HISTORY_LOG, name, report);
}

/* Load the members from *@next on that share a boot, and move *@next past them. */
static struct history *load_boot(struct folder *folder, const char *top,
				 size_t *next)
{
	const struct folder_log *first = &folder->members[*next];
	struct history *boot = create_boot(top, first, folder->report);
	struct log_notes notes = { 0 };
	struct sample last = { 0 };
	int err = 0;

	if (!boot)
		return NULL;
	boot->first_file = strdup(first->path);
	if (!boot->first_file)
		err = report_no_memory(folder->report);
	boot->axes = 0;
	boot->begun = first->realtime;
	while (!err && *next < folder->count &&
	       !memcmp(folder->members[*next].boot, first->boot,
		       sizeof(first->boot)))
		err = append(folder, &folder->members[(*next)++], boot, &notes,
			     &last);
	err |= history_adopt(boot, &notes, folder->report);
	/* The recorder may have removed the boot's only log meanwhile. */
	if (!err && !boot->samples.base_count)
		err = report_error(folder->report, "%s has gone; try again",
				   first->path);
	if (!err)
		return boot;
	history_free(boot);
	return NULL;
}

static struct history *load_boots(struct folder *folder, const char *top)
{
	struct history *latest = NULL;

	qsort(folder->members, folder->count, sizeof(*folder->members),
	      by_boot_and_time);
	for (size_t next = 0; next < folder->count;) {
		struct history *boot = load_boot(folder, top, &next);
		struct history **place = &latest;

		if (!boot) {
			history_free(latest);
			return NULL;
		}
		while (*place && (*place)->begun > boot->begun)
			place = &(*place)->earlier;
		boot->earlier = *place;
		*place = boot;
	}
	return latest;
}

struct history *folder_load(const char *path, int depth, struct report *report)
{
	struct folder *folder = calloc(1, sizeof(*folder));
	struct history *boots = NULL;

	if (!folder) {
		report_no_memory(report);
		return NULL;
	}
	folder->report = report;
	if (!list_members(folder, path, depth) && folder->count)
		boots = load_boots(folder, path);
	else
		report_error(report, "%s: this folder holds no clock log",
			     path);
	for (size_t i = 0; i < folder->count; i++)
		free(folder->members[i].path);
	free(folder->members);
	free(folder);
	return boots;
}
