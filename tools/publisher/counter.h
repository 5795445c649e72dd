/* SPDX-License-Identifier: MIT */
/* The counter that the kernel keeps time on, read as a page's readers do. */
#ifndef PUBLISHER_COUNTER_H
#define PUBLISHER_COUNTER_H

#include <stdbool.h>

#include <rawclock.h>

/**
 * struct counter - one kind of counter
 * @kind: its RAWCLOCK_COUNTER_*
 * @record: for a hypervisor's counter, the hypervisor's own record
 * @image: stands in for the page's file, and holds our copy of @record
 *
 * A hypervisor's page cannot be mapped into a file, so a served page holds a
 * copy of the record. The probes read the counter through our copy, as the page's
 * readers in a sandbox will.
 */
struct counter {
	uint32_t kind;
	const void *record;
	uint64_t image[RAWCLOCK_ARCH_FILE_SIZE / sizeof(uint64_t)];
};

static inline bool counter_has_record(uint32_t kind)
{
	return kind == RAWCLOCK_COUNTER_PVCLOCK ||
	       kind == RAWCLOCK_COUNTER_HVCLOCK;
}

/* Copy the record anew. Returns false if the hypervisor was writing it. */
bool counter_refresh(struct counter *counter);

/* Returns false if the record says that the counter must not be used. */
bool counter_read(const struct counter *counter, uint64_t *cycles);

/* Bring the record in the page's file up to date with our copy. */
void counter_publish(const struct counter *counter, struct rawclock_page *page);

#endif /* PUBLISHER_COUNTER_H */
