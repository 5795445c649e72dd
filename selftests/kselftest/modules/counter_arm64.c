// SPDX-License-Identifier: GPL-2.0-only
/*
 * A clocksource that userspace cannot read, which is what the HPET is to x86.
 * An arm64 guest has nothing else to switch to.
 */
#include <linux/clocksource.h>
#include <linux/module.h>
#include <asm/arch_timer.h>

#define DIVIDER_SHIFT 2
#define BITS 32

static u64 read_counter(struct clocksource *source)
{
	return (arch_timer_read_counter() >> DIVIDER_SHIFT) & source->mask;
}

static struct clocksource source = {
	.name = "rawclock_test",
	.rating = 1,
	.read = read_counter,
	.mask = CLOCKSOURCE_MASK(BITS),
	.flags = CLOCK_SOURCE_IS_CONTINUOUS,
};

static int __init counter_init(void)
{
	return clocksource_register_hz(&source, arch_timer_get_cntfrq() >>
							DIVIDER_SHIFT);
}

static void __exit counter_exit(void)
{
	clocksource_unregister(&source);
}

module_init(counter_init);
module_exit(counter_exit);

MODULE_DESCRIPTION("rawclock selftests: a clocksource with no vDSO mode");
MODULE_LICENSE("GPL");
