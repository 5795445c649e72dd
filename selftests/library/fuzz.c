// SPDX-License-Identifier: GPL-2.0-only
/* Fuzz the page: open it as a saved copy, and read all there is to read. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <rawclock.h>

#include "harness/fuzz.h"

#define VALUES 11 /* more than two vectors, and a rest */

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size,
			       unsigned int seed);

/* Blind changes would hit padding, move every field, or spoil the fold. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size,
			       unsigned int seed)
{
	struct rawclock_page_line *line = &((struct rawclock_page *)data)->line;
	size_t offset = rand_r(&seed) % (sizeof(struct rawclock_page) - 8) & ~3;

	if (size < RAWCLOCK_X86_FILE_SIZE || rand_r(&seed) % 32 == 0)
		return LLVMFuzzerMutate(data, size, max_size);
	if (rand_r(&seed) % 4 == 0)
		offset = offset % 32 + (rand_r(&seed) % 2 ?
						RAWCLOCK_PVCLOCK_OFFSET :
						RAWCLOCK_HVCLOCK_OFFSET);
	if (rand_r(&seed) % 3)
		LLVMFuzzerMutate(data + offset, 8, 8);
	else
		memset(data + offset, rand_r(&seed) % 2 ? 0xff : 0, 4);
	if (rand_r(&seed) % 8 && line->shift <= RAWCLOCK_MAX_SHIFT)
		rawclock_fold_line(&line->fold, line->cycles, line->ns,
				   line->frac, line->mult, line->shift);
	return size;
}

static void use_line(const struct rawclock *clock, const uint8_t *data)
{
	uint64_t values[VALUES], ns[VALUES], cycles[VALUES];
	struct rawclock_line line;

	if (rawclock_line_get(clock, &line))
		return;
	fuzz_require(!rawclock_line_check(&line), "an absurd line was served");
	rawclock_line_is_current(clock, &line);
	memcpy(values, data + offsetof(struct rawclock_page, snapshot),
	       sizeof(values));
	rawclock_line_to_ns_array(&line, values, ns, VALUES);
	rawclock_line_to_cycles_array(&line, values, cycles, VALUES);
	for (int i = 0; i < VALUES; i++)
		fuzz_require(ns[i] == rawclock_line_to_ns(&line, values[i]) &&
				     cycles[i] == rawclock_line_to_cycles(
							  &line, values[i]),
			     "an array converts unlike its values");
}

static void describe(const struct rawclock *clock)
{
	struct rawclock_info info;

	if (rawclock_info(clock, &info))
		return;
	fuzz_require(strnlen(info.clocksource, sizeof(info.clocksource)) <
			     sizeof(info.clocksource),
		     "the clocksource's name has no end");
	fuzz_require(*info.path && rawclock_reason_text(info.reason),
		     "no path or no reason");
}

static void read_all(const struct rawclock *clock)
{
	struct rawclock_snapshot snapshot = {};
	uint64_t value, generation;
	struct rawclock_line line;

	fuzz_require(rawclock_source(clock) == RAWCLOCK_SOURCE_SAVED,
		     "a copy passes for the live page");
	rawclock_now(clock);
	rawclock_now_relaxed(clock);
	rawclock_counter(clock, &value, &generation);
	rawclock_counter_relaxed(clock, &value, &generation);
	for (int domain = 0; domain <= RAWCLOCK_FTRACE + 1; domain++)
		rawclock_gettime(clock, domain, &value);
	rawclock_snapshot_latest(clock, &snapshot);
	rawclock_wait(clock, snapshot.events, 0);
	fuzz_require(rawclock_snapshot_fresh(clock, &snapshot, &line),
		     "a copy gave a fresh snapshot");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd = memfd_create("page", 0);
	struct rawclock *clock;
	char path[32], why[512];

	fuzz_require(write(fd, data, size) == (ssize_t)size, "no memfd");
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);

	fuzz_require(!rawclock_open(path, RAWCLOCK_OPEN_FALLBACK),
		     "a copy opened unasked");
	clock = rawclock_open(path, RAWCLOCK_OPEN_SAVED);
	if (clock) {
		describe(clock);
		read_all(clock);
		use_line(clock, data);
	} else {
		fuzz_require(*rawclock_explain(path, errno, why, sizeof(why)),
			     "a refusal with no cause");
	}
	rawclock_close(clock);
	close(fd);
	return 0;
}
