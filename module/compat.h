/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The differences between supported kernels, except for the mmap operation,
 * which file.c has in both forms. Kbuild runs the probes.
 */
#ifndef RAWCLOCK_COMPAT_H
#define RAWCLOCK_COMPAT_H

#include <linux/irq_work.h>
#include <linux/mm.h>

#ifndef IRQ_WORK_INIT_HARD
#error "rawclock needs Linux 5.14 or later."
#endif

#if !defined(HAVE_MMAP_PREPARE) && !defined(HAVE_VM_FLAGS_SET)
static inline void vm_flags_set(struct vm_area_struct *vma, unsigned long flags)
{
	vma->vm_flags |= flags;
}

static inline void vm_flags_clear(struct vm_area_struct *vma,
				  unsigned long flags)
{
	vma->vm_flags &= ~flags;
}
#endif

#ifdef HAVE_CPUID_API
#include <asm/cpuid/api.h>
#endif

#ifdef HAVE_CC_PLATFORM
#include <linux/cc_platform.h>
#define guest_is_encrypted() cc_platform_has(CC_ATTR_GUEST_MEM_ENCRYPT)
#else
#include <linux/mem_encrypt.h>
#define guest_is_encrypted() mem_encrypt_active()
#endif

#endif /* RAWCLOCK_COMPAT_H */
