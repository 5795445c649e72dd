// SPDX-License-Identifier: GPL-2.0-only
/* rawclock: the kernel's raw clock as a read-only page. Load and unload. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/gfp.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/random.h>

#include "compat.h"
#include "internal.h"

static bool enabled = true;
module_param(enabled, bool, 0444);
MODULE_PARM_DESC(
	enabled,
	"Publish the raw clock; if 0, readers use CLOCK_MONOTONIC (default: 1)");

struct rawclock_page *rawclock_page __ro_after_init;

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "rawclock",
	.fops = &rawclock_fops,
	.mode = 0444,
};

static int __init start_clock(struct rawclock_page *page)
{
	page->header.magic = RAWCLOCK_MAGIC;
	page->header.version = RAWCLOCK_ABI_VERSION;
	page->header.size = sizeof(struct rawclock_block);
	page->header.file_size = rawclock_arch_init();
	get_random_bytes(page->header.id, sizeof(page->header.id));
	if (enabled)
		return rawclock_hook_start();

	page->line.mode = RAWCLOCK_STATE_DISABLED;
	page->sched.mode = RAWCLOCK_STATE_DISABLED;
	page->snapshot.mode = RAWCLOCK_STATE_DISABLED;
	pr_info("disabled: readers use CLOCK_MONOTONIC\n");
	return 0;
}

static void stop_clock(void)
{
	if (enabled)
		rawclock_hook_stop();
}

static int __init rawclock_init(void)
{
	int err;

	rawclock_page = (void *)get_zeroed_page(GFP_KERNEL);
	if (!rawclock_page)
		return -ENOMEM;
	err = start_clock(rawclock_page);
	if (err)
		goto free;

	/*
	 * If init fails, the module is freed even if a process has opened the
	 * page by then. So the step after the first way to open it is one that
	 * can fail only if the filesystem's name is taken.
	 */
	err = misc_register(&device);
	if (err)
		goto stop;
	err = register_filesystem(&rawclock_fs_type);
	if (err)
		goto deregister;
	return 0;

deregister:
	misc_deregister(&device);
stop:
	stop_clock();
free:
	free_page((unsigned long)rawclock_page);
	return err;
}

static void __exit rawclock_exit(void)
{
	unregister_filesystem(&rawclock_fs_type);
	misc_deregister(&device);
	stop_clock();
	free_page((unsigned long)rawclock_page);
}

module_init(rawclock_init);
module_exit(rawclock_exit);

MODULE_DESCRIPTION(
	"CLOCK_MONOTONIC_RAW and the other host clocks as a read-only page");
MODULE_LICENSE("GPL");
MODULE_VERSION(RAWCLOCK_VERSION);
