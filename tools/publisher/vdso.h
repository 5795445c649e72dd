/* SPDX-License-Identifier: MIT */
/*
 * Read the timekeeper without the module, from the data that the kernel gives
 * to its vDSO. That data has one record for the raw clock, and one for the other
 * clocks. Neither their place nor their layout is an ABI. So we search for them,
 * and take nothing from them that we have not just proven: the time that we
 * compute for each clock must lie between two answers of clock_gettime().
 */
#ifndef PUBLISHER_VDSO_H
#define PUBLISHER_VDSO_H

#include <time.h>

#include "common/host.h"
#include "counter.h"
#include "writer.h"

struct vdso_head {
	uint32_t seq;
	int32_t mode;
	uint64_t cycle_last;
};

/* This follows the head at once, or in some kernels after one more word. */
struct vdso_tail {
	uint64_t mask;
	uint32_t mult;
	uint32_t shift;
	struct {
		uint64_t seconds;
		uint64_t shifted_ns;
	} times[CLOCK_TAI + 1];
};

struct vdso_record {
	const struct vdso_head *head;
	const struct vdso_tail *tail;
};

/**
 * struct vdso - the kernel's clock data; all zeros before the first search
 * @raw: the record of the raw clock
 * @mono: the record of monotonic, boottime, realtime and tai
 * @counter: the counter that the records named when they were found
 * @timens: what our time namespace adds to the answers of clock_gettime()
 */
struct vdso {
	struct vdso_record raw;
	struct vdso_record mono;
	struct counter counter;
	struct timens_offsets timens;
};

/*
 * Search for the records and the counter. Returns 0, -ENODATA unless exactly one
 * of each is found, or the negative error of reading /proc/self/maps.
 */
int vdso_find(struct vdso *vdso);

/* Whether @record has the clock @id, on the counter in @vdso. */
bool vdso_prove(struct vdso *vdso, const struct vdso_record *record,
		clockid_t id);

/*
 * Fill in the clocks, the counter and the mask of @now, and give a counter value
 * at which they held. Returns false if that cannot be proven.
 */
bool vdso_read(struct vdso *vdso, struct rawclock_reading *now,
	       uint64_t *cycles);

#endif /* PUBLISHER_VDSO_H */
