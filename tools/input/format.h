/* SPDX-License-Identifier: MIT */
/*
 * The interface of an importer, and the table that lists them all. Options, help
 * texts and detection consult that table, so none of them names a format.
 */
#ifndef INPUT_FORMAT_H
#define INPUT_FORMAT_H

#include "common/domain.h"
#include "window.h"

#define NSYS_REPORT_MAGIC "NVIDIA Tegra Profiler"

struct guess;
struct import;

/**
 * struct format - a format, and its importer
 * @name: its name for --format
 * @aliases: other names for --format, if it has any
 * @summary: a few words for --help
 * @clock: the domain that its producer uses by default, or NULL if none does
 * @takes: which of INPUT_FIELD_OPTIONS apply to it
 * @advice: for text, completes the error "found no timestamps "
 * @reads_comments: for text, its functions see the comments too
 * @recognise_start: whether the input has this format, by its bytes from @offset
 *	on. Any byte-order mark, blank lines and comments come before that.
 * @recognise_row: for text, judges a row; see text.h
 * @print: for a binary file, starts the tool that prints it as this format's text
 * @read: reads the input to its end, and gives what it finds to the sink. It owns
 *	whatever state it needs. Returns 0, or -1 with the cause in the report.
 *
 * Only @name, @summary and @read are required. A format that can be recognised
 * by nothing but a magic number is binary, and only merge reads it.
 */
struct format {
	const char *name;
	const char *aliases[2];
	const char *summary;
	const struct domain *clock;
	unsigned int takes;
	const char *advice;
	bool reads_comments;
	bool (*recognise_start)(struct window *w, size_t offset);
	void (*recognise_row)(struct import *in, struct slice row,
			      struct guess *guess);
	int (*print)(struct import *in);
	int (*read)(struct import *in);
};

static inline bool format_is_binary(const struct format *format)
{
	return !format->recognise_start && !format->recognise_row;
}

/**
 * struct file_type - a row of the table
 * @format: its format, or NULL if people will try such files but nothing reads them
 * @magic: the first bytes of its binary files, if it has any
 * @what: what such a file is
 * @instead: what to do with one that cannot be read
 * @recognise: whether the input is such a file, if no magic number tells
 */
struct file_type {
	const struct format *format;
	const char *magic;
	const char *what;
	const char *instead;
	bool (*recognise)(struct window *w);
};

/*
 * Each format has one of the first rows, in the order of --help. That order also
 * settles ties in detection. A second magic number of a format has a row at the end.
 */
extern const struct file_type file_types[];

#define for_each_format(type) \
	for ((type) = file_types; (type)->format; (type)++)

/* The row that the first bytes of the input belong to, or NULL. */
const struct file_type *file_type_of(struct window *w);

/* The format with this name or alias, in any letter case, or NULL. */
const struct format *format_find(const char *name);

/* Add the names to @out, as "a, b or c". */
void format_list_names(struct buffer *out);

/* Add a text line of help for each format, and if @binary for the binary ones too. */
void format_list_summaries(struct buffer *out, bool binary);

extern const struct format plain_format, dated_format, logfmt_format,
	jsonl_format, columns_format, kmsg_format, systrace_format,
	ftrace_format, perf_format, chrome_format, go_format, nsys_format;

#endif /* INPUT_FORMAT_H */
