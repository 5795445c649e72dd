// SPDX-License-Identifier: MIT
/*
 * Only a 64-bit hash of each interned thing is remembered, and when there are
 * many, all are forgotten. A thing may then be written twice, which does no harm,
 * and memory stays small however many different names and stacks there are.
 */
#include "common/hash.h"
#include "perfetto-packet.h"

void packets_start_sequence(struct packets *packets, struct sequence sequence,
			    struct slice counted)
{
	struct buffer *out = packets->out;
	struct packet packet;

	packets->sequence = sequence;
	packet = packet_open(packets, PACKET_DEFAULTS);
	if (slice_length(counted)) {
		size_t perf = proto_open(out, DEFAULTS_PERF);
		size_t timebase = proto_open(out, PERF_TIMEBASE);

		proto_string(out, TIMEBASE_NAME, counted);
		proto_close(out, timebase);
		proto_close(out, perf);
	}
	proto_close(out, packet.payload);
	proto_int(out, PACKET_SEQUENCE_FLAGS, SEQUENCE_STARTS);
	proto_close(out, packet.start);
}

void packets_free(struct packets *packets)
{
	buffer_free(&packets->fresh);
	id_map_free(&packets->ids);
}

void packet_close_at(struct packets *packets, struct packet packet,
		     int64_t time)
{
	struct buffer *out = packets->out, *fresh = &packets->fresh;

	proto_close(out, packet.payload);
	proto_int(out, PACKET_TIMESTAMP, time);
	proto_int(out, PACKET_SEQUENCE_FLAGS, SEQUENCE_NEEDS_INTERNED);
	if (fresh->length) {
		proto_head(out, PACKET_INTERNED_DATA, WIRE_LENGTH,
			   fresh->length);
		buffer_add(out, fresh->data, fresh->length);
		fresh->length = 0;
		if (packets->ids.count > packets->remembered_max)
			id_map_free(&packets->ids);
	}
	out->failed |= fresh->failed;
	proto_close(out, packet.start);
}

static uint64_t first_hash(const struct packets *packets,
			   enum interned_kind kind)
{
	return (uint64_t)packets->sequence.id << 8 | kind;
}

/* Start the entry of a new thing, whose id is then @packets->last_id. */
static size_t open_entry(struct packets *packets, enum interned_kind kind,
			 uint64_t hash)
{
	size_t start = proto_open(&packets->fresh, kind);

	if (id_map_put(&packets->ids, hash, ++packets->last_id))
		packets->fresh.failed = true;
	proto_int(&packets->fresh, ENTRY_ID, packets->last_id);
	return start;
}

uint32_t intern_text(struct packets *packets, enum interned_kind kind,
		     struct slice text)
{
	uint64_t hash = hash_text(first_hash(packets, kind), text);
	uint32_t id = id_map_get(&packets->ids, hash);
	size_t entry;

	if (id)
		return id;
	entry = open_entry(packets, kind, hash);
	proto_string(&packets->fresh, ENTRY_TEXT, text);
	proto_close(&packets->fresh, entry);
	return packets->last_id;
}

/* A line of a log comes only once, so it is not remembered. */
uint32_t intern_source(struct packets *packets, const char *file, uint64_t line)
{
	size_t entry = proto_open(&packets->fresh, INTERNED_SOURCE);

	proto_int(&packets->fresh, ENTRY_ID, ++packets->last_id);
	proto_string(&packets->fresh, SOURCE_FILE, slice_of(file));
	proto_int(&packets->fresh, SOURCE_LINE, line);
	proto_close(&packets->fresh, entry);
	return packets->last_id;
}

static uint32_t intern_module(struct packets *packets, struct slice path)
{
	uint64_t hash = hash_text(first_hash(packets, INTERNED_MAPPING), path);
	uint32_t id = id_map_get(&packets->ids, hash), build;
	size_t entry;

	if (id)
		return id;
	/* Perfetto puts a slash before each part of a path. */
	if (starts_with(path, "/"))
		path.start++;
	id = intern_text(packets, INTERNED_PATH, path);
	build = intern_text(packets, INTERNED_BUILD_ID, slice_of(""));
	entry = open_entry(packets, INTERNED_MAPPING, hash);
	proto_int(&packets->fresh, MAPPING_BUILD_ID, build);
	proto_int(&packets->fresh, MAPPING_PATH, id);
	proto_close(&packets->fresh, entry);
	return packets->last_id;
}

static uint64_t hash_frame(uint64_t hash, const struct frame *frame)
{
	hash = hash_text(hash_text(hash, frame->function), frame->module);
	return hash_word(hash, frame->address);
}

static uint32_t intern_frame(struct packets *packets, const struct frame *frame)
{
	uint64_t hash = hash_frame(first_hash(packets, INTERNED_FRAME), frame);
	uint32_t id = id_map_get(&packets->ids, hash), module;
	struct slice function = frame->function;
	size_t entry;

	if (id)
		return id;
	if (!slice_length(function))
		function = slice_of("[unknown]");
	id = intern_text(packets, INTERNED_FUNCTION, function);
	module = intern_module(packets, frame->module);
	entry = open_entry(packets, INTERNED_FRAME, hash);
	proto_int(&packets->fresh, FRAME_FUNCTION, id);
	proto_int(&packets->fresh, FRAME_MAPPING, module);
	proto_int(&packets->fresh, FRAME_ADDRESS, frame->address);
	proto_close(&packets->fresh, entry);
	return packets->last_id;
}

static uint64_t hash_stack(const struct packets *packets,
			   const struct event *sample)
{
	return hash_word(first_hash(packets, INTERNED_CALLSTACK), sample->id);
}

uint32_t interned_stack(const struct packets *packets,
			const struct event *sample)
{
	return id_map_get(&packets->ids, hash_stack(packets, sample));
}

uint32_t intern_stack(struct packets *packets, const struct event *sample)
{
	/* Perfetto drops a sample that has no frame. */
	static const struct frame unknown;
	const struct frame *frames = sample->frame_count ? sample->frames :
							   &unknown;
	size_t count = sample->frame_count ?: 1, entry;
	uint32_t id;

	/* Entries cannot nest, so the frames get theirs first. */
	for (size_t i = 0; i < count; i++)
		intern_frame(packets, &frames[i]);
	entry = open_entry(packets, INTERNED_CALLSTACK,
			   hash_stack(packets, sample));
	id = packets->last_id;
	while (count--)
		proto_int(&packets->fresh, CALLSTACK_FRAME,
			  intern_frame(packets, &frames[count]));
	proto_close(&packets->fresh, entry);
	return id;
}
