// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel patches its code by way of an INT3. If another CPU is translating
 * that code just then, QEMU 7.2 keeps the INT3 after it has left memory, and the
 * kernel dies of it. A write to the code makes QEMU translate it again.
 *
 * An INT3 that stays in memory, as in a module that was unloaded, is still fatal.
 */
#include <linux/kdebug.h>
#include <linux/module.h>
#include <asm/text-patching.h>

/*
 * The next patch may put a real INT3 there between the kernel's look at the trap
 * and ours. The kernel knows that one, so it handles a second try.
 */
#define MAX_RETRIES 100
static DEFINE_PER_CPU(unsigned int, retries);

/* Interrupts are off. write_cr0() would not let go of the write protection. */
static void touch(u8 *code)
{
	unsigned long cr0 = native_read_cr0();

	asm volatile(
		"mov %[open], %%cr0; lock orb $0, (%[code]); mov %[cr0], %%cr0"
		:
		: [open] "r"(cr0 & ~X86_CR0_WP), [code] "r"(code), [cr0] "r"(cr0)
		: "memory", "cc");
}

static int on_trap(struct notifier_block *block, unsigned long kind, void *data)
{
	struct pt_regs *regs = ((struct die_args *)data)->regs;
	u8 *code;

	if (kind != DIE_INT3 || user_mode(regs))
		return NOTIFY_DONE;
	code = (u8 *)regs->ip - INT3_INSN_SIZE;
	if (READ_ONCE(*code) != INT3_INSN_OPCODE) {
		this_cpu_write(retries, 0);
		touch(code);
	} else if (this_cpu_inc_return(retries) > MAX_RETRIES) {
		return NOTIFY_DONE;
	}
	regs->ip = (unsigned long)code;
	return NOTIFY_STOP;
}

static struct notifier_block notifier = { .notifier_call = on_trap };

static int __init stale_int3_init(void)
{
	return register_die_notifier(&notifier);
}

module_init(stale_int3_init);

MODULE_DESCRIPTION("rawclock selftests: outlive QEMU's stale translations");
MODULE_LICENSE("GPL");
