// SPDX-License-Identifier: GPL-2.0-only
/* Fuzz the readers of clock logs and Go traces, and the model behind them. */
#include <string.h>
#include <zlib.h>

#include "timeline/map.h"
#include "timeline/service.h"
#include "harness/fuzz.h"

#define HEADER 16
#define FRAME 4
#define PROBES 8

static struct map maps[] = {
	{ .from = RAWCLOCK_REALTIME, .to = RAWCLOCK_RAW },
	{ .from = RAWCLOCK_PERF, .to = RAWCLOCK_BOOTTIME },
	{ .from = AXIS_CYCLES, .to = RAWCLOCK_RAW },
	{ .from = RAWCLOCK_RAW, .to = AXIS_CYCLES },
	{ .from = RAWCLOCK_REALTIME, .to = AXIS_UTC },
	{ .from = AXIS_UTC, .to = RAWCLOCK_FTRACE },
	{ .from = AXIS_GO, .to = RAWCLOCK_REALTIME },
	{ .from = RAWCLOCK_REALTIME, .to = AXIS_GO },
};

#define MAPS (sizeof(maps) / sizeof(*maps))

static void take_span(void *context, const struct span *span)
{
	const struct history *history = context;
	struct span extended = *span;

	if (history->axes & AXIS_BIT(AXIS_UTC))
		service_add_utc(history, &extended);
	for (size_t i = 0; i < MAPS; i++)
		map_add(&maps[i], &extended);
}

static void probe(const struct map *map, int64_t value)
{
	struct formula formula;
	struct segment segment = map_find(map, value, &formula);
	int64_t result;

	if (segment.refusal)
		return;
	fuzz_require(formula_holds(&formula, value),
		     "a formula misses its value");
	result = formula_apply(&formula, value);
	fuzz_require(map->from == AXIS_CYCLES || map->to == AXIS_CYCLES ||
			     (segment.to_low <= result &&
			      result <= segment.to_high),
		     "a result lies outside its segment");
}

static void use_map(struct map *map)
{
	fuzz_require(!map_finish(map), "out of memory");
	for (size_t i = 0; i < map->shown.count && i < PROBES; i++) {
		probe(map, map->shown.items[i].low);
		probe(map, map->shown.items[i].high - 1);
		probe(map, map->shown.items[i].high);
	}
	map_clear(map);
}

/* Repair frames, links and checksums, or no mutation would get past them. */
static void reseal(uint8_t *data, size_t size)
{
	uint32_t link = 0, crc;

	for (size_t at = HEADER, end; at + FRAME <= size;
	     at = end + sizeof(crc)) {
		uint8_t *record = data + at;

		end = at + FRAME + (record[1] | record[2] << 8);
		record[3] = 0xff ^ record[0] ^ record[1] ^ record[2];
		if (end + sizeof(crc) > size)
			return;
		if (*record == RAWCLOCK_LOG_SNAPSHOT)
			memcpy(record + FRAME, &link, sizeof(link));
		crc = htole32(crc32(0, record, end - at));
		memcpy(data + end, &crc, sizeof(crc));
		if (*record == RAWCLOCK_LOG_SYNC)
			link = crc;
	}
}

/* Cut a log at the byte that @error names, as the manual tells users to. */
static struct history *read_up_to_damage(const uint8_t *data, size_t size,
					 const char *error)
{
	size_t offset = strtoul(error + strlen(": byte "), NULL, 10);
	struct report report = { 0 };
	struct binfile in;

	fuzz_require(offset <= size, "an error names a byte beyond the file");
	binfile_open_memory(&in, "", data, offset, &report);
	return history_read(&in);
}

static void read_bytes(uint8_t *data, size_t size)
{
	struct report report = { 0 };
	struct history *history;
	struct binfile in;

	binfile_open_memory(&in, "", data, size, &report);
	history = history_read(&in);
	fuzz_require(!history == !!*report.error,
		     "a failure and its message do not go together");
	/* Damage hides the records before it, so read those on their own. */
	if (!history)
		history = read_up_to_damage(data, size, report.error);
	if (history)
		history_walk(history,
			     &(struct span_sink){ take_span, history });
	history_free(history);
	for (size_t i = 0; i < MAPS; i++)
		use_map(&maps[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	uint8_t *copy;

	if (!size)
		return 0;
	copy = malloc(size);
	fuzz_require(!!copy, "out of memory");
	memcpy(copy, data, size);
	read_bytes(copy, size);
	if (*copy == (uint8_t)RAWCLOCK_LOG_MAGIC[0]) {
		reseal(copy, size);
		read_bytes(copy, size);
	}
	free(copy);
	return 0;
}
