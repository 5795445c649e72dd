// SPDX-License-Identifier: GPL-2.0-only
/* Fuzz the decoders, and take their events through the store to both outputs. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "export/export.h"
#include "harness/fuzz.h"
#include "io/input.h"

static ssize_t on_read(void *context, void *data, size_t size)
{
	return input_read(context, data, size);
}

static int on_rewind(void *context)
{
	return input_rewind(context);
}

static int take_event(struct decoder *decoder, struct event *event)
{
	const struct tracks *tracks = &decoder->tracks;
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
	return store_add(decoder->sink.context, event);
}

/* For Perfetto, merge refuses negative times. */
static int keep_positive(void *context, int64_t *time, int64_t *end)
{
	return *time >= 0 && *time != END_NEVER;
}

static int discard(void *context, const void *data, size_t size, size_t done)
{
	return 0;
}

static int add_file(struct store *store, const char *path)
{
	struct input *input = input_open(path, store->report);
	const struct decoder_source source = {
		.name = "fuzz",
		.path = path,
		.stream = { "fuzz", input, on_read, on_rewind },
	};
	struct part *part = store_add_part(store, "fuzz");
	struct decoder *decoder = NULL;
	int status = -1;

	if (input)
		decoder = decoder_open(
			&source, &(struct event_sink){ store, take_event },
			store->report);
	if (decoder) {
		do
			status = decoder_next(decoder);
		while (status > 0);
		part->origin = decoder->origin;
		part->tracks = decoder->tracks;
		decoder->tracks = (struct tracks){};
	}
	decoder_close(decoder);
	input_close(input);
	return status ?: store_close_part(store, keep_positive, NULL);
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
	store_init(&store, &report);
	/* A second copy has the same processes and threads, which get joined. */
	status = add_file(&store, path) ?: add_file(&store, path);
	fuzz_require(!status || report.error[0], "a silent refusal");
	if (!status)
		status = store_sort(&store) ||
			 export_write(&store, &perfetto_exporter, &sink) ||
			 export_write(&store, &listing_exporter, &sink);
	fuzz_require(status <= 0, "events that cannot be written");
	store_free(&store);
	close(fd);
	return 0;
}
