// SPDX-License-Identifier: GPL-2.0-only
/* The counter of arm64: the architected timer. */
#include <linux/clocksource.h>

#include "internal.h"

u32 rawclock_arch_init(void)
{
	return RAWCLOCK_BLOCK_SIZE;
}

const void *rawclock_arch_page(unsigned long offset)
{
	return NULL;
}

void rawclock_arch_classify(struct rawclock_reading *reading)
{
	/* An erratum that makes the counter unsafe turns the vDSO mode off. */
	switch (reading->clocksource->vdso_clock_mode) {
	case VDSO_CLOCKMODE_ARCHTIMER:
	case VDSO_CLOCKMODE_ARCHTIMER_NOCOMPAT:
		reading->counter = RAWCLOCK_COUNTER_CNTVCT;
		break;
	default:
		reading->reason = RAWCLOCK_REASON_COUNTER;
	}
}
