// SPDX-License-Identifier: GPL-2.0-only
/*
 * While loaded, show rawclock a timekeeper whose raw multiplier is zero.
 *
 * One callback runs before rawclock's and one after it, inside the same write
 * section of the timekeeper's seqcount, so the kernel's clocks stay right.
 */
#include <linux/module.h>
#include <linux/pvclock_gtod.h>
#include <linux/timekeeper_internal.h>

static bool armed;
static u32 true_mult;

static int spoil(struct notifier_block *block, unsigned long was_set,
		 void *data)
{
	struct timekeeper *tk = data;

	true_mult = tk->tkr_raw.mult;
	if (READ_ONCE(armed))
		tk->tkr_raw.mult = 0;
	return NOTIFY_OK;
}

static int mend(struct notifier_block *block, unsigned long was_set, void *data)
{
	struct timekeeper *tk = data;

	if (!tk->tkr_raw.mult)
		tk->tkr_raw.mult = true_mult;
	return NOTIFY_OK;
}

static struct notifier_block before = { .notifier_call = spoil, .priority = 1 };
static struct notifier_block after = { .notifier_call = mend, .priority = -1 };

static int __init fault_init(void)
{
	int err = pvclock_gtod_register_notifier(&after);

	if (err)
		return err;
	err = pvclock_gtod_register_notifier(&before);
	if (err) {
		pvclock_gtod_unregister_notifier(&after);
		return err;
	}
	/* Only now: registering calls back outside the seqcount. */
	WRITE_ONCE(armed, true);
	return 0;
}

static void __exit fault_exit(void)
{
	pvclock_gtod_unregister_notifier(&before);
	pvclock_gtod_unregister_notifier(&after);
}

module_init(fault_init);
module_exit(fault_exit);

MODULE_DESCRIPTION("rawclock selftests: an inconsistent timekeeper");
MODULE_LICENSE("GPL");
