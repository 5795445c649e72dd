// SPDX-License-Identifier: MIT
/* Check the names of a merge's files, and open an output that destroys none of them. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/decimal.h"
#include "io/output.h"
#include "merge.h"

/* Each trace of ours opens its first sequence in these bytes, and no tracer's does. */
static const char trace_start[] = "\x0a\x07\x50\x01\xda\x03\x00\x68\x01";

/* Find a mistyped name now, and not after the inputs before it were read. */
static int check_file(struct merge *merge, const char *path,
		      struct readers *readers)
{
	bool is_stdin = !strcmp(path, "-");

	if (!is_stdin && access(path, R_OK))
		return report_error(&merge->report, "%s: %s", path,
				    strerror(errno));
	if (output_is_file(merge->output, is_stdin ? NULL : path))
		return report_error(&merge->report,
				    "%s: this is also an input; name another",
				    output_name(merge->output));
	output_add_source(readers, is_stdin ? NULL : path);
	return 0;
}

/* A file of a folder that cannot be read is only left out. */
static int check_input(struct merge *merge, const struct merge_input *input,
		       struct readers *readers)
{
	if (input->found_path && access(input->path, R_OK))
		return 0;
	return check_file(merge, input->path, readers);
}

static int check_files(struct merge *merge, struct readers *readers)
{
	for (size_t i = 0; i < merge->input_count; i++) {
		const char *from = merge->inputs[i].options.from;
		const char *equals = from ? strchr(from, '=') : NULL;

		if (check_input(merge, &merge->inputs[i], readers) ||
		    (equals && check_file(merge, equals + 1, readers)))
			return -1;
	}
	for (size_t i = 0; i < merge->log_count; i++)
		if (!merge->logs[i].is_found &&
		    check_file(merge, merge->logs[i].path, readers))
			return -1;
	return merge->to.path ? check_file(merge, merge->to.path, readers) : 0;
}

static bool is_data(const char *path)
{
	struct stat status;

	/* A log may have the name of its program after the time. */
	return !stat(path, &status) && S_ISREG(status.st_mode) &&
	       !(status.st_mode & 0100);
}

/* The @listing may have been made in another working folder. */
static bool names_input(const struct merge *merge, const char *listing,
			const char *name)
{
	int folder = (int)(basename(listing) - listing);
	char path[PATH_MAX];

	for (size_t i = 0; i < merge->input_count; i++)
		if (!strcmp(name, merge->inputs[i].path))
			return true;
	for (const char *rest = name; rest && *rest;
	     rest = strchr(rest + 1, '/')) {
		snprintf(path, sizeof(path), "%.*s./%s", folder, listing, rest);
		if (is_data(path))
			return true;
	}
	return is_data(name);
}

/* A log may start with such seconds too, but a listing has an input's name next. */
static bool is_listing(const struct merge *merge, const char *path, char *text)
{
	const char *point = text + (*text == '-');
	char *name;

	point += strspn(point, "0123456789");
	if (point == text || *point != '.' ||
	    strspn(point + 1, "0123456789") != SCALE_SECONDS ||
	    point[1 + SCALE_SECONDS] != ' ')
		return false;
	name = strchr(text, ' ') + 1;
	name[strcspn(name, "\n")] = '\0';
	for (char *blank; (blank = strrchr(name, ' '));) {
		*blank = '\0';
		if (names_input(merge, path, name))
			return true;
	}
	return false;
}

bool merge_is_output(const struct merge *merge, const char *path,
		     char start[OUTPUT_START_SIZE])
{
	return !memcmp(start, trace_start, sizeof(trace_start) - 1) ||
	       is_listing(merge, path, start);
}

struct output *merge_open_output(struct merge *merge)
{
	char old[OUTPUT_START_SIZE] = "";
	struct readers readers = merge->readers;
	ssize_t length;

	if (check_files(merge, &readers))
		return NULL;
	length = output_peek(merge->output, old, sizeof(old) - 1,
			     &merge->report);
	if (length > 0 && !merge_is_output(merge, merge->output, old))
		length = report_error(
			&merge->report,
			"%s: this file does not look like an earlier output of merge, so it is not replaced; name another after -o, or remove it",
			merge->output);
	return length < 0 ? NULL :
			    output_open(merge->output, readers, &merge->report);
}
