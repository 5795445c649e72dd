// SPDX-License-Identifier: MIT
/* The payloads of a clock log's records, and the rules between two of them. */
#include <string.h>

#include "common/domain.h"
#include "common/macros.h"
#include "payload.h"

/* The kernel slews a clock by 23% at most, so more than a quarter is damage. */
#define MAX_SLEW_SHIFT 2

static const struct {
	const char *missing, *repeated;
} items[] = {
#define ITEM(tag, name)                               \
	[RAWCLOCK_LOG_ITEM_##tag] = {                 \
		"missing " name " in a sync record",  \
		"repeated " name " in a sync record", \
	}
	ITEM(SOURCE, "source"),
	ITEM(FREQUENCY, "frequency"),
	ITEM(LINE, "line"),
	ITEM(SNAPSHOT, "snapshot"),
#undef ITEM
};

static void parse_identity(struct sample *sample, struct bytes *in)
{
	struct bytes name;

	for (size_t i = 0; i < sizeof(sample->id); i++)
		sample->id[i] = bytes_u8(in);
	name = bytes_take(in, bytes_varint(in));
	if (name.left >= sizeof(sample->clocksource))
		name.left = sizeof(sample->clocksource) - 1;
	memcpy(sample->clocksource, name.at, name.left);
}

static uint32_t narrow(struct bytes *in, uint64_t value)
{
	in->bad |= value > UINT32_MAX;
	return value & UINT32_MAX;
}

static void parse_line(struct rawclock_line *line, struct bytes *in)
{
	line->generation = bytes_varint(in);
	line->cycles = bytes_varint(in);
	line->ns = bytes_varint(in);
	line->mult = narrow(in, bytes_varint(in));
	line->shift = narrow(in, bytes_varint(in));
	line->frac = narrow(in, bytes_varint(in));
	line->counter = narrow(in, bytes_varint(in));
}

/* Add the differences at @in to @fields, and take what may follow them. */
static void add_fields(struct sample *sample, uint64_t *fields,
		       struct bytes *in)
{
	uint32_t *error = &sample->snapshot.partial_error;

	for (int i = 0; i < LOG_FIELDS; i++)
		fields[i] += log_unzigzag(bytes_varint(in));
	*error = 0;
	/* A writer that does not know the other flag passes it on, with no value. */
	if (fields[LOG_FIELD_FLAGS] &
	    (in->left ? LOG_HAS_PARTIAL_ERROR : LOG_ABSENT_CLOCKS))
		*error = narrow(in, bytes_varint(in));
}

static const char *check_snapshot(const struct rawclock_snapshot *snapshot)
{
	uint64_t raw = snapshot->raw_rate, mono = snapshot->mono_rate;

	for (int clock = 0; clock < DOMAIN_COUNT; clock++)
		if (snapshot->ns[clock] > INT64_MAX)
			return "a snapshot holds an absurd time";
	if (!raw ||
	    (raw > mono ? raw - mono : mono - raw) > raw >> MAX_SLEW_SHIFT)
		return "a snapshot holds an absurd slope";
	return NULL;
}

static const char *set_snapshot(struct sample *sample, const uint64_t *fields)
{
	log_from_fields(&sample->snapshot, fields, &sample->line);
	return check_snapshot(&sample->snapshot);
}

static void parse_item(struct log_parser *parser, uint8_t tag, struct bytes *in)
{
	if (tag == RAWCLOCK_LOG_ITEM_SOURCE)
		parse_identity(&parser->sample, in);
	else if (tag == RAWCLOCK_LOG_ITEM_FREQUENCY)
		parser->sample.line.frequency = bytes_varint(in);
	else if (tag == RAWCLOCK_LOG_ITEM_LINE)
		parse_line(&parser->sample.line, in);
	else
		add_fields(&parser->sample, parser->base, in);
}

const char *log_parse_sync(struct log_parser *parser, struct bytes payload,
			   uint32_t checksum)
{
	bool seen[ARRAY_SIZE(items)] = { false };

	*parser = (struct log_parser){ .link = checksum, .synced = true };
	while (payload.left) {
		uint8_t tag = bytes_u8(&payload);
		struct bytes body = bytes_take(&payload, bytes_u8(&payload));

		if (tag && tag < ARRAY_SIZE(items)) {
			if (seen[tag])
				return items[tag].repeated;
			seen[tag] = true;
			parse_item(parser, tag, &body);
		}
		if (body.bad || payload.bad)
			return "a malformed item in a sync record";
	}
	for (size_t tag = 1; tag < ARRAY_SIZE(items); tag++)
		if (!seen[tag])
			return items[tag].missing;
	if (rawclock_line_check(&parser->sample.line) ||
	    !parser->sample.line.frequency)
		return "a sync record holds an absurd line or frequency";
	return set_snapshot(&parser->sample, parser->base);
}

const char *log_parse_snapshot(struct log_parser *parser, struct bytes payload)
{
	uint32_t link = bytes_u32(&payload);
	uint64_t fields[LOG_FIELDS];

	memcpy(fields, parser->base, sizeof(fields));
	add_fields(&parser->sample, fields, &payload);
	if (payload.bad)
		return "a malformed snapshot record";
	if (!parser->synced || link != parser->link)
		return "missing sync header: this snapshot's sync record is not before it";
	return set_snapshot(&parser->sample, fields);
}

static bool same_line(const struct rawclock_line *a,
		      const struct rawclock_line *b)
{
	return a->mult == b->mult && a->shift == b->shift &&
	       rawclock_line_to_ns(a, b->cycles) == b->ns;
}

const char *log_check_order(const struct sample *last,
			    const struct sample *next)
{
	const struct rawclock_snapshot *a = &last->snapshot;
	const struct rawclock_snapshot *b = &next->snapshot;

	if (!is_same_page(last, next))
		return "this record is from a different load of the module; keep each load's log in its own file";
	for (int clock = RAWCLOCK_RAW; clock <= RAWCLOCK_BOOTTIME; clock++)
		if (b->ns[clock] < a->ns[clock])
			return "time runs backwards";
	if (b->events < a->events || b->steps < a->steps)
		return "the event count runs backwards";
	if (a->generation == b->generation &&
	    !same_line(&last->line, &next->line))
		return "two lines for one generation";
	return NULL;
}
