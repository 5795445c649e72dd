// SPDX-License-Identifier: MIT
/* The payloads of a clock log's notes. */
#include <stdio.h>
#include <string.h>

#include "common/array.h"
#include "common/macros.h"
#include "notes.h"

/* POSIX lets a zone be up to 25 hours from UTC, and one more in summer. */
#define MAX_ZONE_OFFSET (26L * 3600)

/* The most that a recorder usually adds to an error for reading the clocks. */
#define MAX_READING_NS 25000

static int64_t take_signed(struct bytes *in)
{
	return (int64_t)log_unzigzag(bytes_varint(in));
}

static int64_t take_time(struct bytes *in)
{
	uint64_t value = bytes_varint(in);

	in->bad |= value > INT64_MAX;
	return (int64_t)(value & INT64_MAX);
}

static int add_host(struct log_origin *origin, const char *name)
{
	uint64_t key = hash_bytes(0, name, strlen(name));
	uint32_t known;
	char *copy;

	/* Of two names with one hash, the later one takes the next free key. */
	for (; (known = id_map_get(&origin->known.hosts, key)); key++)
		if (!strcmp(origin->hosts[known - 1], name))
			return 0;
	copy = strdup(name);
	if (copy && !ARRAY_APPEND(origin->hosts, origin->host_count, copy))
		return id_map_put(&origin->known.hosts, key,
				  origin->host_count);
	free(copy);
	return -1;
}

static void take_name(char name[LOG_NAME_SIZE], struct bytes *in)
{
	struct bytes part = bytes_take(in, bytes_varint(in));

	snprintf(name, LOG_NAME_SIZE, "%.*s", (int)part.left,
		 (const char *)part.at);
}

static int take_host(struct log_origin *origin, char name[LOG_NAME_SIZE],
		     struct bytes *in)
{
	take_name(name, in);
	return *name ? add_host(origin, name) : 0;
}

/* Each log of a recorder's folder repeats the epoch. */
static int take_serving(struct log_origin *origin, struct bytes *in)
{
	int64_t epoch = take_time(in);

	if (origin->serving_count &&
	    origin->serving[origin->serving_count - 1] == epoch)
		return 0;
	return ARRAY_APPEND(origin->serving, origin->serving_count, epoch);
}

static int take_zone(struct log_origin *origin, struct bytes *in)
{
	int64_t from = take_time(in), offset = take_signed(in);
	struct log_zone zone = { from, (int32_t)offset };
	size_t *count = &origin->zone_count;

	in->bad |= offset < -MAX_ZONE_OFFSET || offset > MAX_ZONE_OFFSET;
	/* Logs overlap at a rotation, and the wall clock can step back. */
	while (*count && origin->zones[*count - 1].from >= from)
		--*count;
	if (*count && origin->zones[*count - 1].offset == offset)
		return 0;
	return ARRAY_APPEND(origin->zones, *count, zone);
}

/*
 * The namespace that has @shift and was not over before @first. If there is none
 * yet, it is added, and has not ended. Returns NULL if out of memory.
 */
static struct log_namespace *namespace_at(struct log_origin *origin,
					  struct timens_offsets shift,
					  int64_t first)
{
	struct log_namespace new = { .shift = shift,
				     .first = first,
				     .last = INT64_MAX };
	uint64_t key = hash_word(hash_word(0, shift.monotonic), shift.boottime);
	uint32_t known;

	for (; (known = id_map_get(&origin->known.shifts, key)); key++) {
		struct log_namespace *latest = &origin->namespaces[known - 1];

		if (!timens_is_same(latest->shift, shift))
			continue;
		if (first <= latest->last)
			return latest;
		break;
	}
	if (ARRAY_APPEND(origin->namespaces, origin->namespace_count, new) ||
	    id_map_put(&origin->known.shifts, key, origin->namespace_count))
		return NULL;
	return &origin->namespaces[origin->namespace_count - 1];
}

static struct timens_offsets take_shift(struct bytes *in)
{
	int64_t monotonic = take_signed(in);

	return (struct timens_offsets){ monotonic, take_signed(in) };
}

/* Such an item is all that an old log says of a namespace. */
static int take_bare_shift(struct log_origin *origin,
			   struct timens_offsets *shift, struct bytes *in)
{
	*shift = take_shift(in);
	return timens_is_shifted(*shift) && !namespace_at(origin, *shift, 0) ?
		       -1 :
		       0;
}

static int take_namespace(struct log_origin *origin, struct bytes *in)
{
	struct timens_offsets shift = take_shift(in);
	int64_t first = take_time(in), last = take_time(in) ?: INT64_MAX;
	struct log_namespace *space = namespace_at(origin, shift, first);

	if (!space)
		return -1;
	if (first < space->first)
		space->first = first;
	space->last = last;
	in->bad |= last < first;
	for (uint64_t left = bytes_varint(in); left && !in->bad; left--) {
		uint64_t pid = bytes_varint(in);
		uint64_t key = (uint64_t)(space - origin->namespaces) << 32 |
			       pid;

		in->bad |= pid > INT32_MAX;
		if (!id_map_get(&origin->known.pids, key) &&
		    (ARRAY_APPEND(space->pids, space->pid_count,
				  (int32_t)pid) ||
		     id_map_put(&origin->known.pids, key, 1)))
			return -1;
	}
	return 0;
}

/* Returns 0, or -1 if out of memory. A malformed @body is marked as bad. */
static int take_item(struct log_origin *origin, uint8_t tag, struct bytes *body)
{
	char name[LOG_NAME_SIZE];

	switch (tag) {
	case LOG_ORIGIN_HOST:
		return take_host(origin, origin->host, body);
	case LOG_ORIGIN_BOOT_ID:
		for (size_t i = 0; i < sizeof(origin->boot_id); i++)
			origin->boot_id[i] = bytes_u8(body);
		origin->has_boot_id = true;
		return 0;
	case LOG_ORIGIN_RECORDER:
		return take_bare_shift(origin, &origin->recorder, body);
	case LOG_ORIGIN_COMMAND:
		return take_bare_shift(origin, &origin->command, body);
	case LOG_ORIGIN_CONTAINER:
		return take_host(origin, name, body);
	case LOG_ORIGIN_ZONE:
		return take_zone(origin, body);
	case LOG_ORIGIN_NAMESPACE:
		return take_namespace(origin, body);
	case LOG_ORIGIN_REFERENCE:
		take_name(origin->reference, body);
		return 0;
	case LOG_ORIGIN_SERVING:
		return take_serving(origin, body);
	default:
		return 0;
	}
}

const char *log_parse_origin(struct log_origin *origin, struct bytes payload)
{
	while (payload.left) {
		uint8_t tag = bytes_u8(&payload);
		struct bytes body = bytes_take(&payload, bytes_u8(&payload));

		if (take_item(origin, tag, &body))
			return "out of memory";
		if (body.bad || payload.bad)
			return "a malformed item in an origin note";
	}
	return NULL;
}

void log_origin_free(struct log_origin *origin)
{
	for (size_t i = 0; i < origin->host_count; i++)
		free(origin->hosts[i]);
	for (size_t i = 0; i < origin->namespace_count; i++)
		free(origin->namespaces[i].pids);
	free(origin->hosts);
	free(origin->zones);
	free(origin->namespaces);
	free(origin->serving);
	id_map_free(&origin->known.hosts);
	id_map_free(&origin->known.shifts);
	id_map_free(&origin->known.pids);
}

void log_notes_free(struct log_notes *notes)
{
	log_origin_free(&notes->origin);
	free(notes->service);
	free(notes->exchanges);
}

const char *log_parse_service(struct service_note *note, struct bytes payload)
{
	uint8_t flags;

	note->source = bytes_u8(&payload);
	flags = bytes_u8(&payload);
	note->bounded = flags & LOG_SERVICE_BOUNDED;
	note->vetted = flags & LOG_SERVICE_VETTED;
	note->raw = take_time(&payload);
	note->realtime = take_time(&payload);
	note->offset = take_signed(&payload);
	note->error = take_time(&payload);
	return payload.bad ? "a malformed time service note" : NULL;
}

const char *log_parse_exchange(struct exchange_note *note, struct bytes payload)
{
	note->sent = take_time(&payload);
	note->length = take_time(&payload);
	note->received = take_time(&payload);
	note->held = take_signed(&payload);
	note->epoch = take_time(&payload);
	return payload.bad ? "a malformed exchange note" : NULL;
}

static bool is_unvetted(const struct service_note *note)
{
	return note->source == LOG_SERVICE_KERNEL && note->bounded &&
	       !note->vetted;
}

/*
 * Some daemons write 0 into maxerror, so it is a multiple of what the kernel adds.
 * The recorder has added 1 us to that, and the time that it took to read the clocks.
 */
static bool looks_zeroed(const struct service_note *note)
{
	int64_t rest = note->error % (LOG_MAXERROR_GROWTH * 1000L);

	return is_unvetted(note) && rest >= 1000 &&
	       rest <= 1000 + MAX_READING_NS;
}

/* A slow reading can hide that in one note, so its neighbours count too. */
void log_vet_service(struct service_note *notes, size_t count)
{
	bool before = false;

	for (size_t i = 0; i < count; i++) {
		bool zeroed = looks_zeroed(&notes[i]);
		bool after = i + 1 < count && looks_zeroed(&notes[i + 1]);

		if (is_unvetted(&notes[i])) {
			notes[i].vetted = true;
			notes[i].bounded = !before && !zeroed && !after;
		}
		before = zeroed;
	}
}

const char *service_source_name(const struct service_note *note)
{
	static const char *const names[] = {
		"unknown",
		[LOG_SERVICE_KERNEL] = "adjtimex",
		[LOG_SERVICE_CHRONY] = "chrony",
		[LOG_SERVICE_PTP] = "PTP",
	};

	return names[note->source < ARRAY_SIZE(names) ? note->source : 0];
}
