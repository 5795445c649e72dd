// SPDX-License-Identifier: MIT
/* Write into the trace which clock it is on, and how each input was put on that. */
#include "perfetto.h"

/* Perfetto's ids for the axes that it knows. */
static const uint8_t clock_ids[AXIS_COUNT] = {
	[RAWCLOCK_REALTIME] = BUILTIN_REALTIME,	  [AXIS_UTC] = BUILTIN_REALTIME,
	[RAWCLOCK_MONOTONIC] = BUILTIN_MONOTONIC, [RAWCLOCK_RAW] = BUILTIN_RAW,
	[RAWCLOCK_BOOTTIME] = BUILTIN_BOOTTIME,
};

/* An input that counts from its own start is shown alone, and is on no known clock. */
static bool is_relative(const struct store *store)
{
	for (size_t i = 0; i < store->part_count; i++) {
		const char *clock = store->parts[i].clock;

		if (clock)
			return !domain_find(clock, strlen(clock));
	}
	return false;
}

static void write_reading(struct buffer *out, int clock, int64_t time)
{
	size_t start = proto_open(out, SNAPSHOT_CLOCK);

	proto_int(out, READING_CLOCK, clock);
	proto_int(out, READING_TIME, time);
	proto_close(out, start);
}

/*
 * Perfetto takes the scheduler's events to be in boottime, and joins machines through
 * boottime and realtime. It drops what it cannot convert. So the snapshot gives
 * boottime the same reading, and only those two clocks can lead several machines.
 */
void perfetto_write_clock(const struct store *store, struct packets *packets,
			  uint32_t machine_count, int64_t time)
{
	int clock = clock_ids[store->axis];
	struct packet packet;

	if (!clock || is_relative(store))
		return;
	packet = packet_open(packets, PACKET_CLOCK_SNAPSHOT);
	write_reading(packets->out, clock, time);
	if (clock != BUILTIN_BOOTTIME)
		write_reading(packets->out, BUILTIN_BOOTTIME, time);
	if (clock == BUILTIN_REALTIME || machine_count == 1)
		proto_int(packets->out, SNAPSHOT_PRIMARY, clock);
	packet_close(packets, packet);
}

/* The fields of a list of keys and values. The key is always field 1. */
struct list_fields {
	unsigned int packet, entry, text, number;
};

/* The value is @text, or if that is NULL @number. */
static void write_fact(struct buffer *out, const struct list_fields *fields,
		       const char *input, const char *what, const char *text,
		       int64_t number)
{
	size_t start = proto_open(out, fields->entry);
	struct buffer key = {};

	buffer_printf(&key, "rawclock.%s%s%s", what, *input ? "." : "", input);
	out->failed |= key.failed;
	if (!key.failed)
		proto_string(out, 1, buffer_slice(&key));
	if (text)
		proto_string(out, fields->text, slice_of(text));
	else
		proto_int(out, fields->number, number);
	proto_close(out, start);
	buffer_free(&key);
}

static void write_input(struct buffer *out, const struct list_fields *fields,
			const struct alignment *job, const struct part *part)
{
	const struct align_host *host;
	int64_t bound;

	write_fact(out, fields, part->name, "clock", part->clock, 0);
	write_fact(out, fields, part->name, "correction", NULL,
		   part->correction);
	write_fact(out, fields, part->name, "bound",
		   part->bound == UINT64_MAX ? "none" : NULL,
		   (int64_t)part->bound);
	if (!job || job->host_count < 2 || !job->inputs[part->number].is_shown)
		return;
	host = &job->hosts[job->inputs[part->number].host];
	bound = host->base ? ALIGN_OPEN :
			     align_host_bound(host, part->correction);
	write_fact(out, fields, part->name, "host_bound",
		   bound >= ALIGN_OPEN ? "none" : NULL, bound);
}

/* Both lists go into the table "metadata". Old versions know only Chrome's. */
void perfetto_write_facts(const struct store *store, struct packets *packets)
{
	static const struct list_fields lists[] = {
		{ PACKET_ATTRIBUTES, .entry = 1, .text = 3, .number = 2 },
		{ PACKET_CHROME_EVENTS, .entry = 2, .text = 2, .number = 4 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		struct packet packet = packet_open(packets, lists[i].packet);

		write_fact(packets->out, &lists[i], "", "clock",
			   is_relative(store) ? "none" : axis_name(store->axis),
			   0);
		for (size_t j = 0; j < store->part_count; j++)
			if (store->parts[j].clock && store->parts[j].count)
				write_input(packets->out, &lists[i], store->job,
					    &store->parts[j]);
		packet_close(packets, packet);
	}
}
