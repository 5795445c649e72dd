// SPDX-License-Identifier: MIT
/* The table of formats and magic numbers. */
#include "common/macros.h"
#include "format.h"

#define UTF16 "UTF-16 text", "convert it first with: iconv -f UTF-16 -t UTF-8"
#define COMPRESSED(tool) "compressed, and not by gzip", "pipe it through " tool

const struct file_type file_types[] = {
	{ .format = &plain_format },
	{ .format = &dated_format },
	{ .format = &logfmt_format },
	{ .format = &jsonl_format },
	{ .format = &columns_format },
	{ .format = &kmsg_format },
	{ .format = &systrace_format },
	{ &ftrace_format, "\x17\x08\x44tracing",
	  "trace-cmd's binary data, trace.dat",
	  "or convert what 'trace-cmd report -t' prints" },
	{ &perf_format, "PERFILE2", "perf's binary data, perf.data",
	  "or convert what 'perf script --ns' prints" },
	{ .format = &chrome_format },
	{ &go_format, "go 1.", "a Go trace",
	  "and its clock is the domain go=FILE" },
	{ &nsys_format, "SQLite format 3",
	  "an SQLite file, as Nsight Systems (nsys) exports",
	  "and its clock is the domain nsys=FILE" },
	{ NULL, "NVIDIA Tegra Profiler", "a report of Nsight Systems",
	  "run 'nsys export --type sqlite', and give the result to 'rawclock merge'" },
	{ NULL, "\xff\xfe", UTF16 },
	{ NULL, "\xfe\xff", UTF16 },
	{ NULL, "\x28\xb5\x2f\xfd", COMPRESSED("zstdcat") },
	{ NULL, "\xfd\x37\x7a\x58\x5a", COMPRESSED("xzcat") },
	{ NULL, "BZh91AY", COMPRESSED("bzcat") },
	{ NULL, "PK\x03\x04", COMPRESSED("funzip") },
};

const struct file_type *file_type_of(struct window *w)
{
	for (size_t i = 0; i < ARRAY_SIZE(file_types); i++)
		if (file_types[i].magic &&
		    window_has(w, 0, file_types[i].magic))
			return &file_types[i];
	return NULL;
}

const struct format *format_find(const char *name)
{
	const struct file_type *type;

	for_each_format(type) {
		const struct format *format = type->format;

		if (!strcasecmp(name, format->name))
			return format;
		for (size_t i = 0; i < ARRAY_SIZE(format->aliases); i++)
			if (format->aliases[i] &&
			    !strcasecmp(name, format->aliases[i]))
				return format;
	}
	return NULL;
}

void format_list_names(struct buffer *out)
{
	const struct file_type *type;

	for_each_format(type) {
		const char *separator = type[1].format ? ", " : " or ";

		buffer_printf(out, "%s%s", type > file_types ? separator : "",
			      type->format->name);
	}
}

void format_list_summaries(struct buffer *out, bool binary)
{
	const struct file_type *type;

	for_each_format(type)
		if (binary || !format_is_binary(type->format))
			buffer_printf(out, "  %-11s %s\n", type->format->name,
				      type->format->summary);
}
