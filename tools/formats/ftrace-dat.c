// SPDX-License-Identifier: MIT
/*
 * Read trace.dat through trace-cmd. Its report does not name the clock, so first
 * ask for the file's options, which "trace-cmd dump" prints like this:
 *
 *	[Option TRACECLOCK, 67 bytes]		(or [Tracing clock], in old files)
 *	local global counter uptime perf [mono] mono_raw boot tai x86-tsc
 *	[Option UNAME, 47 bytes]
 *	Linux HOST 6.12.0 x86_64
 *	[Option BUFFER, 62 bytes]		(one for each instance, in version 7)
 *	"mono" [clock]
 *	0 1286144 271 [id, data offset and size]
 */
#include <stdio.h>

#include "common/domain.h"
#include "common/macros.h"
#include "ftrace.h"
#include "io/unpack.h"
#include "tracer-decoder.h"

#define PACKAGE "the package trace-cmd"
#define CLOCK_SIZE 32

/**
 * struct dat_options - what the options of a file say
 * @host: the name of the host, or ""
 * @clock: the clock of its events, or ""
 * @rival: another clock that some of its events have, or ""
 * @by_buffer: @clock is that of an instance with events, and not the default
 * @dated: it was recorded with --date, which adds an offset to get realtime
 * @scaled: it was recorded with --tsc2nsec. That scales the times, and calls
 *	their clock "tsc2nsec", even if the kernel did not count the TSC.
 */
struct dat_options {
	char host[HOST_NAME_SIZE];
	char clock[CLOCK_SIZE];
	char rival[CLOCK_SIZE];
	bool by_buffer;
	bool dated;
	bool scaled;
};

/* Read the row of a CPU of an instance, which has this @clock. */
static void read_cpu(struct dat_options *options, const char *row,
		     const char *clock)
{
	char size[2];

	if (sscanf(row, "%*s %*s %1s", size) != 1 || *size == '0' ||
	    !strcmp(clock, "tsc2nsec"))
		return;
	if (!options->by_buffer)
		snprintf(options->clock, CLOCK_SIZE, "%s", clock);
	else if (strcmp(options->clock, clock) != 0)
		snprintf(options->rival, CLOCK_SIZE, "%s", clock);
	options->by_buffer = true;
}

/* Read @row, which follows @above. @clock is that of the latest instance. */
static void read_row(struct dat_options *options, const char *above,
		     const char *row, char clock[CLOCK_SIZE])
{
	const char *chosen = strchr(row, '[');

	options->dated |= !!strstr(row, "[Option DATE,");
	options->scaled |= !!strstr(row, "[Option TSC2NSEC,");
	if (strstr(above, "[Option UNAME,"))
		sscanf(row, "%*s %64s", options->host);
	else if (strstr(row, "\" [clock]"))
		sscanf(row, " \"%31[a-z0-9_-]", clock);
	else if (strstr(row, " [id, data offset and size]"))
		read_cpu(options, row, clock);
	else if (chosen && !options->by_buffer &&
		 (strstr(above, "[Option TRACECLOCK,") ||
		  strstr(above, "[Tracing clock]")))
		sscanf(chosen, "[%31[a-z0-9_-]", options->clock);
}

static void parse_options(char *text, struct dat_options *options)
{
	char clock[CLOCK_SIZE] = "";
	const char *row;

	for (const char *above = ""; (row = strsep(&text, "\n")); above = row)
		read_row(options, above, row, clock);
}

/*
 * trace-cmd has had "dump" since 2.9. If this fails, the clock stays unknown, and
 * any fault of the file is left for the report to find.
 */
static void read_options(const char *path, struct dat_options *options)
{
	const char *const argv[] = { "trace-cmd", "dump", "--options",
				     "--clock",	  "-i",	  path,
				     NULL };
	const struct tool_command command = { argv, PACKAGE, path };
	struct report ignored = {};
	struct tool *tool = tool_start(&command, &ignored);
	struct buffer text = {};
	ssize_t got;

	while (tool && text.length < WINDOW_MAX &&
	       buffer_reserve(&text, WINDOW_BLOCK) &&
	       (got = tool_read(tool, text.data + text.length, WINDOW_BLOCK)) >
		       0)
		text.length += got;
	tool_close(tool);
	buffer_add(&text, "", 1);
	if (!text.failed)
		parse_options(text.data, options);
	buffer_free(&text);
}

/* Set the decoder's clock, and *@flag to any option that the report needs for it. */
static int choose_clock(struct decoder *decoder,
			const struct dat_options *options, const char **flag)
{
	struct reader_options *reading = &decoder->source.options;
	const char *realtime = domain_name(RAWCLOCK_REALTIME);
	const char *named = reading->clock, *found = NULL;
	enum rawclock_domain domain;

	if (*options->rival)
		return decoder_fail(
			decoder,
			"its instances have different clocks, %s and %s; record them with one -C",
			options->clock, options->rival);
	*flag = options->dated ? "--nodate" : NULL;
	if (options->scaled)
		*flag = "--raw-ts";
	if (options->dated && (!named || !strcmp(named, realtime))) {
		found = realtime;
		*flag = NULL;
	} else if (!strcmp(options->clock, "x86-tsc")) {
		found = "x86-tsc";
		reading->ticks |= !named;
	} else if (!domain_parse(options->clock, &domain)) {
		found = domain_name(domain);
	} else if (*options->clock && !named) {
		return decoder_fail(
			decoder,
			"its clock, %s, cannot be converted; record with 'trace-cmd record -C mono'",
			options->clock);
	}
	if (found)
		decoder->clock = (struct input_clock){ found, CLOCK_BY_FILE };
	return 0;
}

static int run_report(struct decoder *decoder, const char *path)
{
	/* -N, since the plugin for sched_switch misprints the states of threads. */
	const char *argv[] = { "trace-cmd", "report", "-N", "-t",
			       "-i",	    path,     NULL, NULL };
	const struct tool_command command = { argv, PACKAGE,
					      decoder->source.name };
	struct dat_options options = {};

	read_options(path, &options);
	memcpy(decoder->origin.host, options.host, HOST_NAME_SIZE);
	if (choose_clock(decoder, &options, &argv[ARRAY_SIZE(argv) - 2]))
		return -1;
	return tracer_run(decoder, &command);
}

int trace_dat_open(struct decoder *decoder)
{
	struct unpacked file;
	int status;

	decoder->label = "trace.dat";
	if (unpack_file(&file, decoder->source.path, decoder->report))
		return -1;
	status = run_report(decoder, file.path);
	unpack_release(&file);
	return status;
}
