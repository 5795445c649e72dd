// SPDX-License-Identifier: GPL-2.0-only
/* Make the kernel warn, to see that the guest runner notices. */
#include <linux/bug.h>
#include <linux/module.h>

static int __init warns_init(void)
{
	WARN_ON(1);
	return 0;
}
module_init(warns_init);

MODULE_DESCRIPTION("Warns when it is loaded");
MODULE_LICENSE("GPL");
