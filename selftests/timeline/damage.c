// SPDX-License-Identifier: GPL-2.0-only
/* The log reader on cut, damaged and forged logs; and the writer's refusals. */
#include <zlib.h>

#include <kselftest_harness.h>

#include "clocklog/reader.h"
#include "harness/fixtures/sim.h"

#define HEADER 16
#define FRAME 4
#define RECORDS 5

static struct sim sim;

/* A log of two generations: sync, snapshot, snapshot, sync, snapshot. */
static uint8_t whole[2048];
static size_t starts[RECORDS + 1];

static uint8_t file[4096];
static size_t length;

static char message[REPORT_SIZE];
static int samples;

static void keep_message(void *context, const char *text)
{
	snprintf(message, sizeof(message), "%s", text);
}

/* Count the samples, and keep the error or the warning. Returns 0 or -1. */
static int read_file(void)
{
	struct report report = { .warn = keep_message };
	struct log_reader reader;
	struct sample sample;
	struct binfile in;
	int got;

	samples = 0;
	*message = '\0';
	binfile_open_memory(&in, "f", file, length, &report);
	log_reader_init(&reader, &in);
	while ((got = log_reader_next(&reader, &sample)) > 0)
		samples++;
	if (*report.error)
		keep_message(NULL, report.error);
	return got;
}

static void put(const void *bytes, size_t size)
{
	memcpy(file + length, bytes, size);
	length += size;
}

/* Start the file with the header and the first @records records. */
static void begin(int records)
{
	static const char *const steps[RECORDS] = {
		"snap",		 "run:1000 snap",
		"run:1000 snap", "run:9 hpet snap",
		"run:1000 snap",
	};

	if (!starts[0]) {
		sim_start(&sim, 1);
		starts[0] = HEADER;
		for (int i = 0; i < RECORDS; i++) {
			sim_script(&sim, steps[i]);
			starts[i + 1] = ftell(sim.file);
		}
		if (pread(fileno(sim.file), whole, sizeof(whole), 0) <= 0)
			abort();
	}
	length = 0;
	put(whole, starts[records]);
}

static void put_record(int index)
{
	put(whole + starts[index], starts[index + 1] - starts[index]);
}

static void put_checksum(size_t start)
{
	uint32_t crc = htole32(crc32(0, file + start, length - start));

	put(&crc, sizeof(crc));
}

/* Frame what was put since @start, where FRAME bytes were left free. */
static void seal(size_t start, uint8_t type)
{
	size_t size = length - start - FRAME;

	file[start] = type;
	file[start + 1] = size & 0xff;
	file[start + 2] = size >> 8;
	file[start + 3] = 0xff ^ type ^ file[start + 1] ^ file[start + 2];
	put_checksum(start);
}

/* A sync record with the first one's items, in the order that @tags gives. */
static void forge_sync(const char *tags)
{
	begin(0);
	length += FRAME;
	for (; *tags; tags++) {
		const uint8_t *item = whole + HEADER + FRAME;

		while (*tags != '?' && *item != *tags - '0')
			item += 2 + item[1];
		if (*tags == '?')
			put("\x63\x03new", 5);
		else
			put(item, 2 + item[1]);
	}
	seal(HEADER, RAWCLOCK_LOG_SYNC);
}

static bool says(size_t offset, const char *cause)
{
	char expected[128];

	snprintf(expected, sizeof(expected), "f: byte %zu: %s", offset, cause);
	if (strstr(message, expected))
		return true;
	ksft_print_msg("expected '%s' in '%s'\n", expected, message);
	return false;
}

#define EXPECT_REFUSED(offset, cause) \
	EXPECT_TRUE(read_file() == -1 && says(offset, cause))

TEST(a_cut_at_any_byte_keeps_every_whole_record)
{
	begin(RECORDS);
	for (int kept = RECORDS; length; length--) {
		kept -= kept && length < starts[kept];
		ASSERT_EQ(kept ? 0 : -1, read_file());
		ASSERT_EQ(kept, samples);
		ASSERT_EQ(kept && length == starts[kept], !*message);
		ASSERT_TRUE(kept ? !*message || says(starts[kept],
						     "the file is cut off") :
				   !!strstr(message, "missing sync header"));
	}
}

TEST(zeros_after_a_power_failure_are_a_cut_tail)
{
	begin(0);
	for (size_t at = starts[2]; at <= starts[3] - 4; at++) {
		begin(RECORDS);
		memset(file + at, 0, length - at);
		ASSERT_EQ(0, read_file());
		ASSERT_EQ(2, samples);
		ASSERT_TRUE(says(starts[2], "the file is cut off"));
		file[length - 1] = 1;
		EXPECT_REFUSED(starts[2], "bad checksum");
	}
}

TEST(any_flipped_bit_is_refused_at_its_record)
{
	begin(RECORDS);
	for (size_t at = 0, record = 0; at < length; at++) {
		record += at >= starts[record + 1];
		for (int bit = 0; bit < 8; bit++) {
			file[at] ^= 1 << bit;
			ASSERT_EQ(-1, read_file());
			ASSERT_TRUE(at < HEADER ||
				    says(starts[record], "bad checksum"));
			file[at] ^= 1 << bit;
		}
	}
}

TEST(a_missing_sync_header_is_refused)
{
	begin(0);
	put_record(1);
	EXPECT_REFUSED(HEADER, "missing sync header");

	begin(3);
	put_record(4);
	EXPECT_REFUSED(starts[3], "missing sync header");

	length = 0;
	put_record(0);
	EXPECT_REFUSED(0, "missing sync header");
}

TEST(a_missing_or_repeated_item_is_refused)
{
	static const char *const cases[][2] = {
		{ "134", "missing frequency" },
		{ "12234", "repeated frequency" },
		{ "123", "missing snapshot" },
		{ "12344", "repeated snapshot" },
		{ "124", "missing line" },
		{ "234", "missing source" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		forge_sync(cases[i][0]);
		EXPECT_REFUSED(HEADER, cases[i][1]);
	}
}

TEST(time_running_backwards_is_refused)
{
	begin(3);
	put_record(1);
	EXPECT_REFUSED(starts[3], "time runs backwards");
}

TEST(a_newer_format_is_refused)
{
	begin(0);
	file[8]++;
	length -= 4;
	put_checksum(0);
	put_record(0);
	EXPECT_REFUSED(8, "format version 2 is newer");

	begin(1);
	length += FRAME;
	seal(starts[1], RAWCLOCK_LOG_SNAPSHOT + 1);
	EXPECT_REFUSED(starts[1], "a type of record from a newer format");
}

TEST(what_a_later_writer_may_add_is_skipped)
{
	size_t start;

	forge_sync("4?321");
	EXPECT_EQ(0, read_file());

	begin(2);
	length -= 4;
	put("more", 4);
	seal(starts[1], RAWCLOCK_LOG_SNAPSHOT);
	start = length;
	put("....optional", 12);
	seal(start, RAWCLOCK_LOG_FIRST_OPTIONAL);
	put_record(2);
	EXPECT_EQ(0, read_file());
	EXPECT_EQ(3, samples);
}

TEST(a_malformed_note_is_refused)
{
	begin(1);
	put("....\x01\x05\x09host", 11);
	seal(starts[1], LOG_NOTE_ORIGIN);
	EXPECT_REFUSED(starts[1], "a malformed item in an origin note");

	begin(1);
	put("....\x02\x01\x80", 7);
	seal(starts[1], LOG_NOTE_SERVICE);
	EXPECT_REFUSED(starts[1], "a malformed time service note");
}

TEST(logs_of_one_load_can_be_joined_and_snapshots_dropped)
{
	begin(1);
	put_record(2);
	put(whole, HEADER);
	put_record(3);
	EXPECT_EQ(0, read_file());
	EXPECT_EQ(3, samples);
}

TEST(logs_of_two_loads_are_not_mixed)
{
	begin(RECORDS);
	sim_script(&sim, "reload run:1000 snap");
	length = pread(fileno(sim.file), file, sizeof(file), 0);
	EXPECT_REFUSED(starts[RECORDS] + HEADER,
		       "this record is from a different load");
}

static int encode(void)
{
	return rawclock_log_encode(&sim.log, &sim.info, &sim.line,
				   &sim.snapshot, file);
}

TEST(the_writer_writes_nothing_that_a_reader_refuses)
{
	begin(0);
	sim.snapshot.ns[RAWCLOCK_RAW]--;
	EXPECT_EQ(0, encode());
	sim.info.id[0]++;
	EXPECT_EQ(-EXDEV, encode());
	sim.line.frequency = 0;
	EXPECT_EQ(-EDOM, encode());
	sim.line.frequency = 1;
	sim.line.mult = 0;
	EXPECT_EQ(-EDOM, encode());
	sim.line.generation++;
	EXPECT_EQ(-EINVAL, encode());
}

TEST_HARNESS_MAIN
