// SPDX-License-Identifier: MIT
/* The framing of a clock log: headers, records, checksums and a cut tail. */
#include <string.h>
#include <zlib.h>

#include "common/array.h"
#include "reader.h"

#define MAGIC_SIZE (sizeof(RAWCLOCK_LOG_MAGIC) - 1)

/* The most zeros that pass for a lost tail: over a month of a busy log. */
#define MAX_ZEROS (256 << 20)

/* What reading one header or record has found. */
enum outcome {
	FOUND_DAMAGE = -1,
	FOUND_OTHER, /* a header, or an optional record */
	FOUND_SAMPLE,
	FOUND_CUT,
	FOUND_EOF,
};

static uint32_t u32_at(const uint8_t *at)
{
	return bytes_u32(&(struct bytes){ .at = at, .left = sizeof(uint32_t) });
}

static bool checksum_holds(const uint8_t *buf, size_t size)
{
	size -= LOG_CHECKSUM_SIZE;
	return crc32(0, buf, size) == u32_at(buf + size);
}

/* After a power failure, some filesystems show the unwritten end as zeros. */
static bool rest_is_zero(struct log_reader *reader)
{
	static const uint8_t zeros[4096];
	uint8_t block[sizeof(zeros)];
	size_t got;

	while ((got = binfile_read(reader->in, block, sizeof(block))))
		if (memcmp(block, zeros, got) != 0 ||
		    reader->in->offset - reader->start > MAX_ZEROS)
			return false;
	return true;
}

static enum outcome refuse(const struct log_reader *reader, const char *cause)
{
	return binfile_refuse(reader->in, reader->start, "%s", cause);
}

static enum outcome read_header(struct log_reader *reader)
{
	uint8_t *buf = reader->buf;
	size_t got = binfile_read(reader->in, buf, LOG_HEADER_SIZE);
	uint32_t version;

	if (memcmp(buf, RAWCLOCK_LOG_MAGIC,
		   got < MAGIC_SIZE ? got : MAGIC_SIZE) != 0)
		return refuse(
			reader,
			"missing sync header: not a clock log or a Go trace");
	if (got < LOG_HEADER_SIZE)
		return FOUND_CUT;

	version = u32_at(buf + MAGIC_SIZE);
	if (version > RAWCLOCK_LOG_VERSION)
		return binfile_refuse(
			reader->in, reader->start + MAGIC_SIZE,
			"format version %u is newer than this program, which reads version %u; upgrade rawclock",
			version, RAWCLOCK_LOG_VERSION);
	if (!version || !checksum_holds(buf, LOG_HEADER_SIZE))
		return refuse(reader, "bad checksum in the header");
	reader->parser.synced = false;
	return FOUND_OTHER;
}

static enum outcome parse_origin(struct log_reader *reader,
				 struct bytes payload)
{
	struct log_origin unwanted = { 0 };
	const char *cause = log_parse_origin(
		reader->notes ? &reader->notes->origin : &unwanted, payload);

	log_origin_free(&unwanted);
	return cause ? refuse(reader, cause) : FOUND_OTHER;
}

static enum outcome parse_service(struct log_reader *reader,
				  struct bytes payload)
{
	struct service_note note = { .generation =
					     reader->last.line.generation };
	const char *cause = log_parse_service(&note, payload);
	struct log_notes *notes = reader->notes;

	if (cause)
		return refuse(reader, cause);
	if (notes && ARRAY_APPEND(notes->service, notes->service_count, note))
		return report_no_memory(reader->in->report);
	return FOUND_OTHER;
}

static enum outcome parse_exchange(struct log_reader *reader,
				   struct bytes payload)
{
	struct exchange_note note = { .generation =
					      reader->last.line.generation };
	const char *cause = log_parse_exchange(&note, payload);
	struct log_notes *notes = reader->notes;

	if (cause)
		return refuse(reader, cause);
	if (notes &&
	    ARRAY_APPEND(notes->exchanges, notes->exchange_count, note))
		return report_no_memory(reader->in->report);
	return FOUND_OTHER;
}

static enum outcome parse_record(struct log_reader *reader, size_t length)
{
	struct bytes payload = { reader->buf + LOG_FRAME_SIZE, length, false };
	struct log_parser *parser = &reader->parser;
	uint8_t type = reader->buf[0];
	const char *cause;

	if (type == LOG_NOTE_ORIGIN)
		return parse_origin(reader, payload);
	if (type == LOG_NOTE_SERVICE)
		return parse_service(reader, payload);
	if (type == LOG_NOTE_EXCHANGE)
		return parse_exchange(reader, payload);
	if (type >= RAWCLOCK_LOG_FIRST_OPTIONAL &&
	    type <= RAWCLOCK_LOG_LAST_OPTIONAL)
		return FOUND_OTHER;
	if (type == RAWCLOCK_LOG_SYNC)
		cause = log_parse_sync(parser, payload,
				       u32_at(payload.at + length));
	else if (type == RAWCLOCK_LOG_SNAPSHOT)
		cause = log_parse_snapshot(parser, payload);
	else
		cause = "a type of record from a newer format version; upgrade rawclock";
	if (!cause && reader->has_last)
		cause = log_check_order(&reader->last, &parser->sample);
	if (cause)
		return refuse(reader, cause);

	parser->sample.offset = reader->start;
	return FOUND_SAMPLE;
}

static enum outcome read_record(struct log_reader *reader)
{
	uint8_t *buf = reader->buf;
	size_t length, rest;

	if (binfile_read(reader->in, buf, LOG_FRAME_SIZE) < LOG_FRAME_SIZE)
		return FOUND_CUT;
	/* Without this check, a damaged length could pass for a cut tail. */
	if ((buf[0] ^ buf[1] ^ buf[2] ^ buf[3]) != 0xff)
		return !buf[3] && rest_is_zero(reader) ?
			       FOUND_CUT :
			       refuse(reader,
				      "bad checksum in a record's frame");

	length = buf[1] | buf[2] << 8;
	rest = length + LOG_CHECKSUM_SIZE;
	if (binfile_read(reader->in, buf + LOG_FRAME_SIZE, rest) < rest)
		return FOUND_CUT;
	if (checksum_holds(buf, LOG_FRAME_SIZE + rest))
		return parse_record(reader, length);
	if (!u32_at(buf + LOG_FRAME_SIZE + length) && rest_is_zero(reader))
		return FOUND_CUT;
	return refuse(reader, "bad checksum");
}

static enum outcome read_next(struct log_reader *reader)
{
	int first = binfile_peek(reader->in);

	reader->start = reader->in->offset;
	if (first == EOF)
		return reader->in->cut ? FOUND_CUT : FOUND_EOF;
	/* A header may come again, because logs may be joined with cat. */
	if (!reader->start || first == (uint8_t)RAWCLOCK_LOG_MAGIC[0])
		return read_header(reader);
	return read_record(reader);
}

void log_reader_init(struct log_reader *reader, struct binfile *in)
{
	*reader = (struct log_reader){ .in = in };
}

void log_reader_keep_notes(struct log_reader *reader, struct log_notes *notes)
{
	reader->notes = notes;
}

int log_reader_next(struct log_reader *reader, struct sample *sample)
{
	enum outcome found;

	do {
		found = read_next(reader);
	} while (found == FOUND_OTHER);

	if (found == FOUND_SAMPLE) {
		*sample = reader->parser.sample;
		reader->last = *sample;
		reader->has_last = true;
		return 1;
	}
	if (found == FOUND_DAMAGE || reader->in->failed)
		return -1;
	if (!reader->has_last)
		return refuse(
			reader,
			"missing sync header: the file ends before its first sync record");
	if (found == FOUND_CUT)
		binfile_warn_cut(reader->in, reader->start, "record");
	return 0;
}
