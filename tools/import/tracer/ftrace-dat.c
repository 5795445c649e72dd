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

#include "common/macros.h"
#include "tracer.h"

#define PACKAGE "the package trace-cmd"
#define CLOCK_SIZE 32

/**
 * struct dat_options - what the options of a file say
 * @host: the name of the host, or ""
 * @release: the release of its kernel, or ""
 * @clock: the clock of its events, or ""
 * @rival: another clock that some of its events have, or ""
 * @by_buffer: @clock is that of an instance with events, and not the default
 * @dated: it was recorded with --date, which adds an offset to get realtime
 * @scaled: it was recorded with --tsc2nsec. That scales the times, and calls
 *	their clock "tsc2nsec", even if the kernel did not count the TSC.
 */
struct dat_options {
	char host[HOST_NAME_SIZE];
	char release[HOST_NAME_SIZE];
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
		sscanf(row, "%*s %64s %64s", options->host, options->release);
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
static void read_options(const struct unpacked *file,
			 struct dat_options *options)
{
	const char *const argv[] = { "trace-cmd", "dump", "--options",
				     "--clock",	  "-i",	  file->path,
				     NULL };
	const struct tool_command command = { argv, PACKAGE, file->path, file };
	struct report ignored = {};
	struct tool *tool = tool_start(&command, &ignored);
	struct byte_stream out = tool ? tool_stream(tool) :
					(struct byte_stream){};
	struct buffer text = {};
	ssize_t got;

	while (tool && text.length < WINDOW_MAX &&
	       buffer_reserve(&text, WINDOW_BLOCK) &&
	       (got = out.read(out.context, text.data + text.length,
			       WINDOW_BLOCK)) > 0)
		text.length += got;
	tool_close(tool);
	buffer_add(&text, "", 1);
	if (!text.failed)
		parse_options(text.data, options);
	buffer_free(&text);
}

/* Set the import's clock, and *@flag to any option that the report needs for it. */
static int choose_clock(struct import *in, const struct dat_options *options,
			const char **flag)
{
	const struct domain *named = in->options.clock;
	const struct domain *found =
		domain_find(options->clock, strlen(options->clock));

	if (*options->rival)
		return import_fail(
			in,
			"its instances have different clocks, %s and %s; record them with one -C",
			options->clock, options->rival);
	*flag = options->dated ? "--nodate" : NULL;
	if (options->scaled)
		*flag = "--raw-ts";
	if (options->dated && (!named || import_is_on(in, RAWCLOCK_REALTIME))) {
		found = DOMAIN(RAWCLOCK_REALTIME);
		*flag = NULL;
	}
	if (found) {
		in->clock = (struct input_clock){ found, CLOCK_BY_FILE };
		in->options.ticks |= found->counts_ticks && !named;
	} else if (*options->clock && !named) {
		return import_fail(
			in,
			"its clock, %s, cannot be converted; record with 'trace-cmd record -C mono'",
			options->clock);
	}
	return 0;
}

int trace_dat_print(struct import *in)
{
	struct unpacked file;
	/* -N, since the plugin for sched_switch misprints the states of threads. */
	const char *argv[] = { "trace-cmd", "report",  "-N", "-t",
			       "-i",	    file.path, NULL, NULL };
	const struct tool_command command = { argv, PACKAGE, in->stream.name,
					      &file };
	struct dat_options options = {};

	in->label = "trace.dat";
	if (!unpack_file(&file, in->path, in->report)) {
		read_options(&file, &options);
		import_note_host(in, slice_of(options.host));
		memcpy(in->origin.release, options.release, HOST_NAME_SIZE);
		if (!choose_clock(in, &options, &argv[ARRAY_SIZE(argv) - 2]))
			in->tool = tool_start(&command, in->report);
	}
	unpack_close(&file);
	return in->tool ? 0 : -1;
}
