/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The writer runs in the kernel and in userspace. This is all that it needs
 * from either: integer types, untorn loads and stores, and a write barrier.
 */
#ifndef RAWCLOCK_PORTABLE_H
#define RAWCLOCK_PORTABLE_H

#ifdef __KERNEL__

#include <linux/compiler.h>
#include <linux/types.h>
#include <asm/barrier.h>

#define WRITER_LOAD(field) READ_ONCE(field)
#define WRITER_STORE(field, value) WRITE_ONCE(field, value)
/* Each use says what it pairs with. */
#define writer_barrier() smp_wmb()

#else

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WRITER_LOAD(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define WRITER_STORE(field, value) \
	__atomic_store_n(&(field), value, __ATOMIC_RELAXED)
#define writer_barrier() __atomic_thread_fence(__ATOMIC_RELEASE)

#endif

#define WRITER_INLINE static inline __attribute__((__always_inline__))

#endif /* RAWCLOCK_PORTABLE_H */
