/* SPDX-License-Identifier: MIT */
/*
 * A Perfetto trace is a series of packets, and each packet is part of a sequence.
 * A text or a call stack is interned: it is written once for its sequence, with
 * an id by which later packets refer to it.
 */
#ifndef EXPORT_PERFETTO_PACKET_H
#define EXPORT_PERFETTO_PACKET_H

#include "common/id-map.h"
#include "perfetto-fields.h"
#include "proto.h"

/* The most interned things that are remembered, by all writers together. */
#define INTERNED_MAX 350000

/* @space is the number of a pid space. */
struct sequence {
	uint32_t id;
	uint32_t space;
};

/**
 * struct packets - a trace that is being written; all but the first two members start as zeros
 * @out: where the packets go
 * @machines: for each pid space, the id of its machine
 * @sequence: the one that they are now part of
 * @remembered_max: how many @ids it may have
 * @fresh: what the open packet has interned so far
 * @ids: the id of what was interned, by its hash
 * @last_id: the latest of those ids
 */
struct packets {
	struct buffer *out;
	const uint32_t *machines;
	struct sequence sequence;
	size_t remembered_max;
	struct buffer fresh;
	struct id_map ids;
	uint32_t last_id;
};

/* Start a sequence, as the current one. Any samples in it count @counted. */
void packets_start_sequence(struct packets *packets, struct sequence sequence,
			    struct slice counted);

void packets_free(struct packets *packets);

/* Where an open packet starts, and the message that is its payload. */
struct packet {
	size_t start;
	size_t payload;
};

/* Start a packet, and in it the message of the field @payload. */
static inline struct packet packet_open(struct packets *packets,
					unsigned int payload)
{
	size_t start = proto_open(packets->out, TRACE_PACKET);
	uint32_t machine = packets->machines[packets->sequence.space];

	proto_int(packets->out, PACKET_SEQUENCE_ID, packets->sequence.id);
	if (machine)
		proto_int(packets->out, PACKET_MACHINE_ID, machine);
	return (struct packet){ start, proto_open(packets->out, payload) };
}

/* End a packet that has no time of its own. */
static inline void packet_close(struct packets *packets, struct packet packet)
{
	proto_close(packets->out, packet.payload);
	proto_close(packets->out, packet.start);
}

/* End a packet that has a @time, and that may have interned something. */
void packet_close_at(struct packets *packets, struct packet packet,
		     int64_t time);

/* Each returns an id for use in the open packet. */
uint32_t intern_text(struct packets *packets, enum interned_kind kind,
		     struct slice text);
uint32_t intern_source(struct packets *packets, const char *file,
		       uint64_t line);
uint32_t intern_stack(struct packets *packets, const struct event *sample);

/* The id of the stack of @sample, which needs no frames for this, or else 0. */
uint32_t interned_stack(const struct packets *packets,
			const struct event *sample);

#endif /* EXPORT_PERFETTO_PACKET_H */
