// SPDX-License-Identifier: MIT
/* The framing of a clock log: headers, records, checksums and a cut tail. */
#include <string.h>
#include <zlib.h>

#include "log.h"

#define MAGIC_SIZE (sizeof(RAWCLOCK_LOG_MAGIC) - 1)
#define HEADER_SIZE 16
#define FRAME_SIZE 4
#define CHECKSUM_SIZE 4
#define RECORD_MAX (FRAME_SIZE + UINT16_MAX + CHECKSUM_SIZE)

enum step {
	STEP_REFUSED = -1,
	STEP_NEXT,
	STEP_CUT
};

struct reader {
	struct infile *in;
	struct log_parser parser;
	struct sample last;
	bool has_last;
	uint64_t start;
	sample_fn *take;
	void *context;
	uint8_t buf[RECORD_MAX];
};

static uint32_t u32_at(const uint8_t *at)
{
	return bytes_u32(&(struct bytes){ .at = at, .left = sizeof(uint32_t) });
}

static bool checksum_holds(const uint8_t *buf, size_t size)
{
	size -= CHECKSUM_SIZE;
	return crc32(0, buf, size) == u32_at(buf + size);
}

/* After a power failure, some filesystems show the unwritten end as zeros. */
static bool rest_is_zero(struct reader *reader)
{
	uint8_t byte;

	while (infile_read(reader->in, &byte, 1))
		if (byte)
			return false;
	return true;
}

static enum step refuse(const struct reader *reader, const char *cause)
{
	return infile_refuse(reader->in, reader->start, "%s", cause);
}

static enum step read_header(struct reader *reader)
{
	uint8_t *buf = reader->buf;
	size_t got = infile_read(reader->in, buf, HEADER_SIZE);
	uint32_t version;

	if (memcmp(buf, RAWCLOCK_LOG_MAGIC,
		   got < MAGIC_SIZE ? got : MAGIC_SIZE) != 0)
		return refuse(
			reader,
			"missing sync header: not a clock log or a Go trace");
	if (got < HEADER_SIZE)
		return STEP_CUT;

	version = u32_at(buf + MAGIC_SIZE);
	if (version > RAWCLOCK_LOG_VERSION)
		return infile_refuse(
			reader->in, reader->start + MAGIC_SIZE,
			"format version %u is newer than this program, which reads version %u; upgrade rawclock",
			version, RAWCLOCK_LOG_VERSION);
	if (!version || !checksum_holds(buf, HEADER_SIZE))
		return refuse(reader, "bad checksum in the header");
	reader->parser.synced = false;
	return STEP_NEXT;
}

static enum step take_record(struct reader *reader, size_t length)
{
	struct bytes payload = { reader->buf + FRAME_SIZE, length, false };
	struct log_parser *parser = &reader->parser;
	uint8_t type = reader->buf[0];
	const char *cause;

	if (type >= RAWCLOCK_LOG_FIRST_OPTIONAL &&
	    type <= RAWCLOCK_LOG_LAST_OPTIONAL)
		return STEP_NEXT;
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
	reader->take(reader->context, reader->has_last ? &reader->last : NULL,
		     &parser->sample);
	reader->last = parser->sample;
	reader->has_last = true;
	return STEP_NEXT;
}

static enum step read_record(struct reader *reader)
{
	uint8_t *buf = reader->buf;
	size_t length, rest;

	if (infile_read(reader->in, buf, FRAME_SIZE) < FRAME_SIZE)
		return STEP_CUT;
	/* Without this check, a damaged length could pass for a cut tail. */
	if ((buf[0] ^ buf[1] ^ buf[2] ^ buf[3]) != 0xff)
		return !buf[3] && rest_is_zero(reader) ?
			       STEP_CUT :
			       refuse(reader,
				      "bad checksum in a record's frame");

	length = buf[1] | buf[2] << 8;
	rest = length + CHECKSUM_SIZE;
	if (infile_read(reader->in, buf + FRAME_SIZE, rest) < rest)
		return STEP_CUT;
	if (checksum_holds(buf, FRAME_SIZE + rest))
		return take_record(reader, length);
	if (!u32_at(buf + FRAME_SIZE + length) && rest_is_zero(reader))
		return STEP_CUT;
	return refuse(reader, "bad checksum");
}

int log_read(struct infile *in, sample_fn *take, void *context)
{
	struct reader reader = { .in = in, .take = take, .context = context };
	enum step step = STEP_NEXT;

	while (step == STEP_NEXT) {
		int first = infile_peek(in);

		reader.start = in->offset;
		if (first == EOF)
			break;
		/* Logs of one load may be joined with cat. */
		if (!in->offset || first == (uint8_t)RAWCLOCK_LOG_MAGIC[0])
			step = read_header(&reader);
		else
			step = read_record(&reader);
	}
	if (step == STEP_REFUSED || infile_error(in))
		return -1;
	if (!reader.has_last)
		return refuse(
			&reader,
			"missing sync header: the file ends before its first sync record");
	if (step == STEP_CUT)
		infile_cut(in, reader.start, "record");
	return 0;
}
