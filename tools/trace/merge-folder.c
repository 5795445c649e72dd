// SPDX-License-Identifier: MIT
/* A folder on the command line stands for the traces, logs and clock logs below it. */
#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/array.h"
#include "io/output.h"
#include "merge.h"
#include "rawclock-log.h"
#include "timeline/folder.h"

/* What a file is, by its first bytes. */
enum find {
	FIND_OTHER,
	FIND_INPUT,
	FIND_CLOCK_LOG,
};

static bool has_twin(const char *path, const char *suffix, const char *instead)
{
	char twin[PATH_MAX];
	int stem = (int)strlen(path) - (int)strlen(suffix);

	if (stem <= 0 || strcmp(path + stem, suffix) != 0)
		return false;
	snprintf(twin, sizeof(twin), "%.*s%s", stem, path, instead);
	return !access(twin, F_OK);
}

/* A file may stand beside its export or its unpacked copy, and perf keeps its last one. */
static bool is_spare(const char *path)
{
	return has_twin(path, ".nsys-rep", ".sqlite") ||
	       has_twin(path, ".gz", "") ||
	       has_twin(path, ".data.old", ".data");
}

static enum find classify(const struct merge *merge, const char *path)
{
	char start[OUTPUT_START_SIZE] = "";
	struct report ignored = {};
	ssize_t length = output_peek(path, start, sizeof(start) - 1, &ignored);
	const struct file_type *type;

	/* The survey will say why a file cannot be read. */
	if (length < 0)
		return FIND_INPUT;
	if (!strncmp(start, RAWCLOCK_LOG_MAGIC, strlen(RAWCLOCK_LOG_MAGIC)))
		return FIND_CLOCK_LOG;
	if (!length || is_spare(path) || output_is_file(merge->output, path))
		return FIND_OTHER;
	for_each_format(type)
		if (type->magic &&
		    !strncmp(start, type->magic, strlen(type->magic)))
			return FIND_INPUT;
	/* A log may start with a run of NULs, but has none after its first byte. */
	if (*start && !strchr(start, '\n') && strlen(start) < (size_t)length &&
	    strlen(start) < BINARY_PROBE)
		return FIND_OTHER;
	return merge_is_output(merge, path, start) ? FIND_OTHER : FIND_INPUT;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static int add_file(struct merge *merge, struct merge_input input,
		    const FTSENT *entry, bool *has_logs)
{
	uint64_t file = hash_word(hash_word(0, entry->fts_statp->st_dev),
				  entry->fts_statp->st_ino);
	const char *path = entry->fts_path;
	enum find find;

	/* A link such as "latest" leads to files that have another name too. */
	if (id_map_get(&merge->found, file))
		return 0;
	if (id_map_put(&merge->found, file, 1))
		return report_no_memory(&merge->report);
	find = classify(merge, path);
	*has_logs |= find == FIND_CLOCK_LOG;
	if (find == FIND_CLOCK_LOG)
		output_add_source(&merge->readers, path);
	merge->passed_over += find == FIND_OTHER;
	if (find != FIND_INPUT)
		return 0;
	if (merge->input_count == STORE_MAX_PARTS)
		return report_error(&merge->report,
				    "%s: merge takes at most %d files", path,
				    STORE_MAX_PARTS);
	input.path = input.found_path = strdup(path);
	if (input.path &&
	    !ARRAY_APPEND(merge->inputs, merge->input_count, input))
		return 0;
	free(input.found_path);
	return report_no_memory(&merge->report);
}

/* Each boot of each host becomes a log of its own. */
static int add_logs(struct merge *merge, const char *path)
{
	struct history *rest = folder_load(path, INT_MAX, &merge->report);

	if (!rest)
		return -1;
	while (rest) {
		struct merge_log log = { rest->first_file, rest,
					 .is_found = true };

		if (ARRAY_APPEND(merge->logs, merge->log_count, log)) {
			history_free(rest);
			return report_no_memory(&merge->report);
		}
		rest = rest->earlier;
		log.history->earlier = NULL;
	}
	return 0;
}

/* Each file gets the options, and any --log, that stand before the folder. */
static int add_folder(struct merge *merge, const struct merge_input *folder)
{
	FTS *walk = fts_open((char *[]){ (char *)folder->path, NULL },
			     FTS_LOGICAL | FTS_NOCHDIR, by_name);
	bool has_logs = false;
	int status = walk ? 0 : report_no_memory(&merge->report);
	FTSENT *entry;

	while (!status && (entry = fts_read(walk))) {
		if (entry->fts_level && *entry->fts_name == '.')
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F)
			status = add_file(merge, *folder, entry, &has_logs);
		else if (entry->fts_info == FTS_DNR)
			status = report_error(&merge->report, "%s: %s",
					      entry->fts_path,
					      strerror(entry->fts_errno));
		else if (entry->fts_info == FTS_D)
			output_add_source(&merge->readers, entry->fts_path);
		else if (entry->fts_info != FTS_DP)
			merge->passed_over++;
	}
	if (walk)
		fts_close(walk);
	if (!status && !merge->input_count)
		return report_error(&merge->report,
				    "%s: this folder holds no trace or log",
				    folder->path);
	return status ?:
		       has_logs && folder->log < 0 ?
		       add_logs(merge, folder->path) :
		       0;
}

int merge_expand_folders(struct merge *merge)
{
	struct merge_input *named = merge->inputs;
	size_t count = merge->input_count;
	int status = 0;

	merge->inputs = NULL;
	merge->input_count = 0;
	for (size_t i = 0; i < count && !status; i++) {
		struct stat file;

		if (!stat(named[i].path, &file) && S_ISDIR(file.st_mode)) {
			status = add_folder(merge, &named[i]);
		} else if (merge->input_count == STORE_MAX_PARTS) {
			status = report_error(&merge->report,
					      "merge takes at most %d files",
					      STORE_MAX_PARTS);
		} else if (ARRAY_APPEND(merge->inputs, merge->input_count,
					named[i])) {
			status = report_no_memory(&merge->report);
		}
	}
	id_map_free(&merge->found);
	free(named);
	return status;
}

int merge_leave_out(struct merge *merge, struct merge_input *input,
		    struct report *report)
{
	struct part *part = &merge->store.parts[input - merge->inputs];

	if (!(input->found_path || input->is_timeless) ||
	    input->calls.series_count)
		return -1;
	input->fault = strdup(report->error);
	if (!input->fault)
		return -1;
	*report->error = '\0';
	input->clock = NULL;
	input->is_done = true;
	part->count = 0;
	part->first = END_NEVER;
	tracks_free(&part->tracks);
	return 0;
}

int merge_check_left(struct merge *merge)
{
	const char *fault = NULL;

	for (size_t i = merge->input_count; i--;) {
		if (merge->inputs[i].clock)
			return 0;
		fault = merge->inputs[i].fault ?: fault;
	}
	return fault ? report_error(&merge->report, "%s", fault) : 0;
}
