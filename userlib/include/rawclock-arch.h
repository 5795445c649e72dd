/* SPDX-License-Identifier: MIT */
/*
 * The counters, for the reader in rawclock-inline.h. Include rawclock.h, not
 * this header. Each architecture provides:
 *
 * RAWCLOCK_ARCH_MODE       the page's mode when the CPU's own counter keeps time
 * RAWCLOCK_ARCH_FILE_SIZE  how much of the page's file the reads below touch
 * rawclock_arch_counter()  the CPU's own counter
 * rawclock_arch_read()     the counter that a mode names, and a fold's time at it
 * rawclock_arch_relax()    a pause in a retry loop
 *
 * If @ordered is set, a counter is read after all earlier instructions.
 */
#ifndef RAWCLOCK_ARCH_H
#define RAWCLOCK_ARCH_H

#include "rawclock-abi.h"

#define RAWCLOCK_HOT static inline __attribute__((__always_inline__))
#define RAWCLOCK_RARELY(condition) __builtin_expect(!!(condition), 0)
#define RAWCLOCK_LOAD(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)

#ifdef __cplusplus
#define RAWCLOCK_AS(type, pointer) reinterpret_cast<const type *>(pointer)
#else
#define RAWCLOCK_AS(type, pointer) ((const type *)(const void *)(pointer))
#endif

/* How one try at a read ends. */
enum rawclock_outcome {
	RAWCLOCK_TRY_DONE,
	RAWCLOCK_TRY_AGAIN, /* a writer was at work */
	RAWCLOCK_TRY_UNREADABLE /* the part gives no time now */
};

/* A counter value, and a clock's time at it. */
struct rawclock_point {
	uint64_t cycles;
	uint64_t ns;
};

/*
 * The page and the hypervisors' records are each guarded by a count that their
 * writer changes. A reader loads it, loads the fields, and loads it again.
 *
 * This fence pairs with the writer's barrier before it makes @seq even. Unlike a
 * load-acquire, it also keeps the caller's earlier loads ahead of the counter.
 */
RAWCLOCK_HOT uint32_t rawclock_seq_begin(const uint32_t *seq)
{
	uint32_t begin = RAWCLOCK_LOAD(*seq);

	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return begin;
}

/* This fence pairs with the writer's barrier after it makes @seq odd. */
RAWCLOCK_HOT int rawclock_seq_valid(const uint32_t *seq, uint32_t begin)
{
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return RAWCLOCK_LOAD(*seq) == begin;
}

#if defined(__x86_64__) && defined(__LP64__)
#include "rawclock-x86.h"
#elif defined(__aarch64__) && defined(__LP64__) && !defined(__AARCH64EB__)
#include "rawclock-arm64.h"
#else
#error "rawclock supports only x86-64 and little-endian arm64."
#endif

#endif /* RAWCLOCK_ARCH_H */
