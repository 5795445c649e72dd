// SPDX-License-Identifier: MIT
/* The table of formats and magic numbers. */
#include "common/macros.h"
#include "foreign.h"
#include "format.h"

#define UTF16          \
	"UTF-16 text", \
		.instead = "convert it first with: iconv -f UTF-16 -t UTF-8"
#define COMPRESSED(tool) \
	"compressed, and not by gzip", .instead = "pipe it through " tool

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
	  .instead = "or convert what 'trace-cmd report -t' prints" },
	{ &perf_format, "PERFILE2", "perf's binary data, perf.data",
	  .instead = "or convert what 'perf script --ns' prints" },
	{ .format = &chrome_format },
	{ &go_format, "go 1.", "a Go trace",
	  .instead = "and its clock is the domain go=FILE" },
	{ &nsys_format, "SQLite format 3",
	  "an SQLite file, as Nsight Systems (nsys) exports",
	  .instead = "and its clock is the domain nsys=FILE" },
	{ NULL, "\xff\xfe", UTF16 },
	{ NULL, "\xfe\xff", UTF16 },
	{ NULL, "\x28\xb5\x2f\xfd", COMPRESSED("zstdcat") },
	{ NULL, "\xfd\x37\x7a\x58\x5a", COMPRESSED("xzcat") },
	{ NULL, "BZh91AY", COMPRESSED("bzcat") },
	{ NULL, "PK\x03\x04", COMPRESSED("funzip") },
	{ NULL, NULL, "a Perfetto trace, which is not supported",
	  "use the files that it was made from, or what 'traceconv json' or 'traceconv systrace' makes of it",
	  is_perfetto },
	{ NULL, NULL, "a pprof profile, which is not supported",
	  "its samples have no times, so record with perf or Go's runtime/trace",
	  is_pprof },
	{ NULL, NULL, "a V8 CPU profile, which is not supported",
	  "record with 'perf record node --perf-basic-prof', or with 'node --trace-events-enabled'",
	  is_v8_profile },
	{ NULL, NULL,
	  "a Java Flight Recorder (JFR) file, which is not supported",
	  "record with perf, or use the JVM's logs", is_jfr },
	{ NULL, NULL, "OpenTelemetry's OTLP, which is not supported",
	  "write spans as Chrome trace JSON, and logs as one flat JSON object on each line",
	  is_otlp },
	{ &nsys_format, NSYS_REPORT_MAGIC, "a report of Nsight Systems",
	  .instead = "and its clock is the domain nsys=FILE" },
};

const struct file_type *file_type_of(struct window *w)
{
	for (size_t i = 0; i < ARRAY_SIZE(file_types); i++)
		if (file_types[i].magic ?
			    window_has(w, 0, file_types[i].magic) :
			    file_types[i].recognise &&
				    file_types[i].recognise(w))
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
