// SPDX-License-Identifier: GPL-2.0-only
/* Fuzz the importers, and take their events through the store to both outputs. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "export/export.h"
#include "harness/fuzz.h"
#include "io/input.h"

static int take_event(struct import *in, struct event *event)
{
	const struct tracks *tracks = &in->tracks;
	enum event_kind kind = event->kind;
	enum track_kind on;

	fuzz_require(event->track && event->track < tracks->count,
		     "an event has no track");
	on = tracks->all[event->track].kind;
	fuzz_require((kind == EVENT_COUNTER) == (on == TRACK_COUNTER),
		     "only counters go on a counter's track");
	fuzz_require(on == TRACK_THREAD || kind < EVENT_SAMPLE ||
			     kind == EVENT_LOG,
		     "samples and the scheduler's events need a thread");
	fuzz_require(kind != EVENT_SLICE || event->end >= event->time,
		     "a slice ends before it starts");
	/* For Perfetto, merge refuses negative times. */
	if (event->time < 0 || event->time == END_NEVER)
		return 0;
	return part_add(in->sink.context, event, event->time, false);
}

static int move_time(struct import *in, int64_t *time)
{
	*time ^= 1LL << 60;
	return 1;
}

static int keep_all(void *context, const struct record *slice)
{
	return 1;
}

static int discard(void *context, const void *data, size_t size, size_t done)
{
	return 0;
}

static int add_file(struct part *part, const char *path, struct report *report)
{
	struct input *input = input_open(path, report);
	struct import in = {
		.path = path,
		.sink = { part, .event = take_event, .move = move_time },
		.report = report,
	};
	int status;

	fuzz_require(!!input, "the input file does not open");
	in.stream = input_stream(input, NULL, NULL);
	part->name = "fuzz";
	status = import_open(&in) ?: import_read(&in);
	part->origin = in.origin;
	part->tracks = tracks_take(&in.tracks);
	import_close(&in);
	input_close(input);
	return status ?: part_close(part, keep_all, NULL);
}

/* These are handed to perf and trace-cmd, which are not under test. */
static bool is_for_a_tool(struct slice data)
{
	return starts_with(data, "PERFILE2") ||
	       starts_with(data, "\x17\x08\x44");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct export_sink sink = { NULL, discard };
	struct report report = {};
	struct store store;
	char path[32];
	int fd, status;

	if (is_for_a_tool((struct slice){ (char *)data, (char *)data + size }))
		return 0;
	fd = memfd_create("input", 0);
	fuzz_require(write(fd, data, size) == (ssize_t)size, "no input file");
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	fuzz_require(!store_init(&store, 2, &report), "no store");
	/* A second copy has the same processes and threads, which get joined. */
	status = add_file(&store.parts[0], path, &report) ?:
			 add_file(&store.parts[1], path, &report);
	fuzz_require(!status || report.error[0], "a silent refusal");
	if (!status)
		status = export_write(&store, export_perfetto, &sink, 1) ||
			 export_write(&store, export_listing, &sink, 1);
	fuzz_require(status <= 0, "events that cannot be written");
	store_free(&store);
	close(fd);
	return 0;
}
