// SPDX-License-Identifier: GPL-2.0-only
/*
 * On a resume, the BIOS starts the other CPUs and halts them. They take turns by
 * a lock in the BIOS's own memory, but QEMU leaves that memory read-only. So they
 * spin on the lock until the kernel restarts them, and QEMU stops the first CPU
 * for each of their tries. A resume can then take long enough for an RCU stall.
 *
 * The BIOS protects its memory again as it finishes, so open it for each suspend.
 */
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/suspend.h>

/* This register of the i440FX host bridge governs 0xf0000 to 0xfffff. */
#define PAM0 0x59
#define PAM0_READ_WRITE 0x30

static int on_power_event(struct notifier_block *block, unsigned long event,
			  void *data)
{
	struct pci_dev *bridge;
	int status;

	if (event != PM_SUSPEND_PREPARE)
		return NOTIFY_DONE;
	bridge = pci_get_device(PCI_VENDOR_ID_INTEL, PCI_DEVICE_ID_INTEL_82441,
				NULL);
	if (!bridge)
		return notifier_from_errno(-ENODEV);
	status = pci_write_config_byte(bridge, PAM0, PAM0_READ_WRITE);
	pci_dev_put(bridge);
	return notifier_from_errno(pcibios_err_to_errno(status));
}

static struct notifier_block notifier = { .notifier_call = on_power_event };

static int __init writable_bios_init(void)
{
	return register_pm_notifier(&notifier);
}

module_init(writable_bios_init);

MODULE_DESCRIPTION("rawclock selftests: let the BIOS halt CPUs on a resume");
MODULE_LICENSE("GPL");
