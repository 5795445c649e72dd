// SPDX-License-Identifier: MIT
/* Read the kernel's counter, and copy a hypervisor's record of it. */
#include <string.h>

#include "common/macros.h"
#include "counter.h"
#include "portable.h"

/* Either hypervisor's record fits, and starts with a count of its changes. */
struct __attribute__((may_alias)) hypervisor_record {
	uint32_t count;
	uint32_t unused;
	uint64_t words[3];
};

static struct hypervisor_record *record_in(const void *file, uint32_t kind)
{
	return (void *)file + (kind == RAWCLOCK_COUNTER_PVCLOCK ?
				       RAWCLOCK_PVCLOCK_OFFSET :
				       RAWCLOCK_HVCLOCK_OFFSET);
}

bool counter_refresh(struct counter *counter)
{
	const struct hypervisor_record *live = counter->record;
	struct hypervisor_record *copy;

	if (!counter_has_record(counter->kind))
		return true;
	copy = record_in(counter->image, counter->kind);
	copy->count = rawclock_seq_begin(&live->count);
	for (size_t i = 0; i < ARRAY_SIZE(copy->words); i++)
		copy->words[i] = RAWCLOCK_LOAD(live->words[i]);
	return rawclock_seq_valid(&live->count, copy->count);
}

bool counter_read(const struct counter *counter, uint64_t *cycles)
{
	struct rawclock_point now;

	if (rawclock_arch_read((const void *)counter->image,
			       RAWCLOCK_MODE_READY(counter->kind), NULL,
			       RAWCLOCK_HOW_ORDERED, &now))
		return false;
	*cycles = now.cycles;
	return true;
}

void counter_publish(const struct counter *counter, struct rawclock_page *page)
{
	bool pvclock = counter->kind == RAWCLOCK_COUNTER_PVCLOCK;
	const struct hypervisor_record *copy;
	struct hypervisor_record *shared;

	if (!counter_has_record(counter->kind))
		return;
	copy = record_in(counter->image, counter->kind);
	shared = record_in(page, counter->kind);
	if (!memcmp(shared, copy, sizeof(*copy)))
		return;

	/*
	 * Do as the hypervisor does. While it writes, kvm-clock's count is odd
	 * and Hyper-V's is 0. The barriers pair as those in publish_part() do.
	 */
	WRITER_STORE(shared->count, pvclock);
	writer_barrier();
	for (size_t i = 0; i < ARRAY_SIZE(copy->words); i++)
		WRITER_STORE(shared->words[i], copy->words[i]);
	writer_barrier();
	WRITER_STORE(shared->count, copy->count);
}
