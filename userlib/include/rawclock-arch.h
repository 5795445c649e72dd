/* SPDX-License-Identifier: MIT */
/*
 * The counters, for the reader in rawclock-inline.h. Include rawclock.h, not
 * this header. Each architecture provides:
 *
 * RAWCLOCK_ARCH_MODE       the page's mode when the CPU's own counter keeps time
 * RAWCLOCK_ARCH_FILE_SIZE  how much of the page's file the reads below touch
 * RAWCLOCK_ARCH_HOW        the flags for @how that only some of its CPUs allow
 * rawclock_arch_counter()  the CPU's own counter
 * rawclock_arch_read()     the counter that a mode names, and a fold's time at
 *                          it, unless the fold is NULL
 * rawclock_arch_relax()    a pause in a retry loop
 */
#ifndef RAWCLOCK_ARCH_H
#define RAWCLOCK_ARCH_H

#include "rawclock-abi.h"

#define RAWCLOCK_HOT static inline __attribute__((__always_inline__))
#define RAWCLOCK_RARELY(condition) __builtin_expect(!!(condition), 0)
#define RAWCLOCK_USUALLY(condition) __builtin_expect(!!(condition), 1)

#ifdef __cplusplus
#define RAWCLOCK_AS(type, pointer) reinterpret_cast<type const *>(pointer)
#else
#define RAWCLOCK_AS(type, pointer) ((type const *)(const void *)(pointer))
#endif

/*
 * One untorn load, as the kernel's READ_ONCE(). GCC would count each atomic load
 * as a call, and then find the reads too large to inline.
 */
#define RAWCLOCK_LOAD(field) \
	(*RAWCLOCK_AS(volatile __typeof__(field), &(field)))

/* An x86 CPU keeps loads in order, and GCC would count a fence as a call too. */
#ifdef __x86_64__
#define RAWCLOCK_ACQUIRE() __asm__ __volatile__("" ::: "memory")
#else
#define RAWCLOCK_ACQUIRE() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#endif

/* Flags for @how. Read the counter after all earlier instructions. */
#define RAWCLOCK_HOW_ORDERED 0x1
/* Fail on any but the usual counter, which keeps the code small. */
#define RAWCLOCK_HOW_USUAL 0x2
/* Get an ordered read from arm64's FEAT_ECV, and not from a barrier. */
#define RAWCLOCK_HOW_ECV 0x100
/* In a handle only: the page is served, so try the kernel's record instead. */
#define RAWCLOCK_HOW_SERVED 0x200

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

	RAWCLOCK_ACQUIRE();
	return begin;
}

/* This fence pairs with the writer's barrier after it makes @seq odd. */
RAWCLOCK_HOT int rawclock_seq_valid(const uint32_t *seq, uint32_t begin)
{
	RAWCLOCK_ACQUIRE();
	return RAWCLOCK_LOAD(*seq) == begin;
}

/* rawclock_fold_at() for a fold in the page. A wide product needs fewer registers. */
RAWCLOCK_HOT uint64_t rawclock_fold_load_at(const struct rawclock_fold *fold,
					    uint64_t cycles)
{
	__extension__ unsigned __int128 sum = cycles;

	sum = sum * RAWCLOCK_LOAD(fold->rate) + RAWCLOCK_LOAD(fold->frac);
	return (RAWCLOCK_LOAD(fold->ns) + (sum >> 32)) & UINT64_MAX;
}

#if defined(__x86_64__) && defined(__LP64__)
#include "rawclock-x86.h"
#elif defined(__aarch64__) && defined(__LP64__) && !defined(__AARCH64EB__)
#include "rawclock-arm64.h"
#else
#error "rawclock supports only x86-64 and little-endian arm64."
#endif

#endif /* RAWCLOCK_ARCH_H */
