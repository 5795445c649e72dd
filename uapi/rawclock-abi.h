/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The layout of the rawclock page, which its publishers and readers share.
 *
 * The page is a read-only file from which a process computes the host's clocks
 * without a system call. After a header it has three parts:
 *
 *   line      the formula from the hardware counter to CLOCK_MONOTONIC_RAW
 *   sched     formulas that estimate the clocks of perf and ftrace
 *   snapshot  the value of every clock at one counter value
 *
 * Each part has its own seqcount. A reader loads the seqcount, the fields and
 * the counter, and tries again if the seqcount was odd or has changed since.
 *
 * A journal of the latest events follows them. The publisher, which keeps all
 * of this up to date, is either the module or the process `rawclock serve`.
 *
 * Fields are in the host's byte order and naturally aligned. No field ever
 * moves or changes its meaning. Reserved space reads as zero today and must be
 * ignored. specification.md gives the read protocol and the guarantees.
 */
#ifndef RAWCLOCK_ABI_H
#define RAWCLOCK_ABI_H

#ifdef __KERNEL__
#include <linux/stddef.h>
#include <linux/types.h>
#else
#include <stddef.h>
#include <stdint.h>
#endif

#define RAWCLOCK_MAGIC 0x4b434f4c43574152ULL /* "RAWCLOCK" */
#define RAWCLOCK_ABI_VERSION 1

/* The f_type of the module's filesystem in statfs(2). */
#define RAWCLOCK_FS_MAGIC 0x72617763 /* "rawc" */

/* The file starts with a block of this size, whatever the CPU's page size. */
#define RAWCLOCK_BLOCK_SIZE 4096

/* On x86, two hypervisor clock pages follow. An absent one reads as zeros. */
#define RAWCLOCK_PVCLOCK_OFFSET 4096
#define RAWCLOCK_HVCLOCK_OFFSET 8192
#define RAWCLOCK_X86_FILE_SIZE 12288

/* This flag is set in the copy that read(2) returns, never in a mapping. */
#define RAWCLOCK_HEADER_COPY 0x1
/* The page is an ordinary file that `rawclock serve` publishes. */
#define RAWCLOCK_HEADER_SERVED 0x2

/**
 * struct rawclock_page_header - written once, before anyone can open the page
 * @magic: RAWCLOCK_MAGIC
 * @version: RAWCLOCK_ABI_VERSION; refuse any other
 * @size: bytes of the block in use; grows when a part is appended
 * @flags: RAWCLOCK_HEADER_*; ignore unknown bits
 * @file_size: bytes to map: the block and any hypervisor pages
 * @id: different for each load of the module, or in a served page for each boot
 * @asked: in a copy, the length given to the read(2) that made it. A saved file
 *	keeps its old value, so a reader that asks for an unusual length can
 *	tell whether the module answered.
 * @reserved: zero
 */
struct rawclock_page_header {
	uint64_t magic;
	uint32_t version;
	uint32_t size;
	uint32_t flags;
	uint32_t file_size;
	uint8_t id[16];
	uint32_t asked;
	uint8_t reserved[84];
};

/*
 * A mode says how to get the time from a part. It holds a state in bits 0 to 7
 * and a kind of counter in bits 8 to 15. Compare all 32 bits, and treat any
 * unknown mode as not ready: a later release may use it for a new way to read.
 */
#define RAWCLOCK_STATE_NOT_READY 0 /* get the time by read(2) */
#define RAWCLOCK_STATE_READY 1 /* read the counter, apply the line */
#define RAWCLOCK_STATE_DISABLED 2 /* use CLOCK_MONOTONIC */
#define RAWCLOCK_STATE_LEASED 3 /* as ready, for counter values in the lease */

#define RAWCLOCK_COUNTER_NONE 0 /* userspace cannot read it */
#define RAWCLOCK_COUNTER_TSC 1
#define RAWCLOCK_COUNTER_PVCLOCK 2 /* kvm-clock, Xen */
#define RAWCLOCK_COUNTER_HVCLOCK 3 /* Hyper-V TSC page */
#define RAWCLOCK_COUNTER_CNTVCT 4 /* arm64 architected timer */

#define RAWCLOCK_MODE(state, counter) ((state) | (counter) << 8)
#define RAWCLOCK_MODE_READY(counter) \
	RAWCLOCK_MODE(RAWCLOCK_STATE_READY, counter)
#define RAWCLOCK_MODE_LEASED(counter) \
	RAWCLOCK_MODE(RAWCLOCK_STATE_LEASED, counter)
#define RAWCLOCK_MODE_STATE(mode) (0xff & (mode))
#define RAWCLOCK_MODE_COUNTER(mode) (0xff & (mode) >> 8)

/* Why the line is not ready, for diagnostics. Readers act on the mode alone. */
#define RAWCLOCK_REASON_NONE 0
#define RAWCLOCK_REASON_COUNTER 1 /* userspace cannot read this counter */
#define RAWCLOCK_REASON_ENCRYPTED 2 /* no hypervisor page: encrypted guest */
#define RAWCLOCK_REASON_NO_HYPERVISOR_PAGE 3 /* that page cannot be mapped */
#define RAWCLOCK_REASON_WRAP 4 /* the counter is about to wrap */
#define RAWCLOCK_REASON_FAULT 5 /* an inconsistency; lasts until unload */
#define RAWCLOCK_REASON_UNPROVEN 6 /* served: the vDSO disagrees */
#define RAWCLOCK_REASON_EXPIRED 7 /* served: only in struct rawclock_info */

#define RAWCLOCK_MAX_SHIFT 32

/**
 * struct rawclock_fold - a line in 32.32 fixed point, anchored at counter zero
 * @rate: nanoseconds per cycle, times 2^32
 * @ns: whole nanoseconds at counter zero, modulo 2^64
 * @frac: the fraction of a nanosecond there, times 2^32
 * @reserved: zero
 *
 * time = ns + ((cycles * rate + frac) >> 32), modulo 2^64, where the product
 * is not truncated. rawclock_fold_at() does that in 64-bit arithmetic.
 */
struct rawclock_fold {
	uint64_t rate;
	uint64_t ns;
	uint32_t frac;
	uint32_t reserved;
};

/**
 * struct rawclock_lease - the counter values for which a publisher vouches
 * @begin: the first of them
 * @length: how many there are
 *
 * A process can die and leave its file behind. So in the state LEASED, a part
 * holds only while counter - begin < length, in unsigned arithmetic. The
 * publisher renews the lease well before it ends. Other states have no lease.
 */
struct rawclock_lease {
	uint64_t begin;
	uint64_t length;
};

/**
 * struct rawclock_page_line - CLOCK_MONOTONIC_RAW as a function of the counter
 * @seq: odd while the line is being written
 * @mode: state and counter kind
 * @generation: changes whenever the line does; compare for equality only
 * @fold: the line, ready to evaluate
 * @cycles: the anchor: the counter value when this generation began
 * @ns: the raw time at @cycles
 * @mult: the kernel's multiplier, not zero
 * @shift: the kernel's shift, at most RAWCLOCK_MAX_SHIFT
 * @frac: the fraction of a nanosecond at @cycles, times 2^@shift
 * @reason: RAWCLOCK_REASON_*
 * @name: the clocksource's name, NUL-terminated
 * @lease: for the state LEASED
 * @reserved: zero
 *
 * The kernel's form is ns + (((counter - cycles) * mult + frac) >> shift),
 * where the difference is signed. @fold gives the same result to the last bit,
 * so a read needs only the first 40 bytes. A disabled module sets only @mode.
 */
struct rawclock_page_line {
	uint32_t seq;
	uint32_t mode;
	uint64_t generation;
	struct rawclock_fold fold;
	uint64_t cycles;
	uint64_t ns;
	uint32_t mult;
	uint32_t shift;
	uint32_t frac;
	uint32_t reason;
	char name[32];
	struct rawclock_lease lease;
	uint8_t reserved[8];
};

/* In place of an error bound: the kernel's clock has no formula to follow. */
#define RAWCLOCK_UNBOUNDED 0xffffffffU

/**
 * struct rawclock_page_sched - the perf and ftrace clocks
 * @seq: odd while this part is being written
 * @mode: the line's mode, or not ready if these clocks have no formula
 * @generation: neither clock steps back while this stays the same
 * @perf: local_clock(), the default clock of perf
 * @ftrace: sched_clock(), ftrace's "local"
 * @error: the kernel's clocks are within this many nanoseconds of the folds;
 *	RAWCLOCK_UNBOUNDED if there is no bound
 * @perf_error: if it is not zero, a tighter bound that holds for @perf alone
 * @lease: for the state LEASED
 * @reserved: zero
 *
 * In a served page, a fold whose rate is 0 stands for an absent clock.
 */
struct rawclock_page_sched {
	uint32_t seq;
	uint32_t mode;
	uint64_t generation;
	struct rawclock_fold perf;
	struct rawclock_fold ftrace;
	uint32_t error;
	uint32_t perf_error;
	struct rawclock_lease lease;
	uint8_t reserved[40];
};

/*
 * The event counts are behind, because the module has found an inconsistency or
 * the publisher of a served page has not polled since an event. The clocks are
 * right, but may have been read one after another, and then have no known slope.
 */
#define RAWCLOCK_SNAPSHOT_INEXACT 0x1
/* The publisher may not read that clock. Its value in the snapshot is 0. */
#define RAWCLOCK_SNAPSHOT_NO_PERF 0x2
#define RAWCLOCK_SNAPSHOT_NO_FTRACE 0x4
/* The publisher polls. The time of an event is that of the poll that found it. */
#define RAWCLOCK_SNAPSHOT_POLLED 0x8
/* Both scheduler clocks are there, and partial_error is a bound of perf alone. */
#define RAWCLOCK_SNAPSHOT_PERF_ERROR 0x10

/**
 * struct rawclock_page_snapshot - every clock at one counter value
 * @seq: odd while the snapshot is being written
 * @mode: the line's mode
 * @generation: the line's generation
 * @cycles: the counter; one that userspace cannot read is widened to 64 bits
 * @raw: CLOCK_MONOTONIC_RAW, in nanoseconds like the six that follow
 * @monotonic: CLOCK_MONOTONIC
 * @boottime: CLOCK_BOOTTIME
 * @realtime: CLOCK_REALTIME
 * @tai: CLOCK_TAI
 * @perf: local_clock(), within @sched_error
 * @ftrace: sched_clock(), within @sched_error
 * @raw_rate: the slope of @raw, in nanoseconds per cycle times 2^32; the slopes
 *	of @perf and @ftrace are within 1 ppm of it
 * @mono_rate: the slope of @monotonic, @boottime, @realtime and @tai, in the
 *	same unit
 * @mono_frac: the fraction of a nanosecond of those four at @cycles, times 2^32
 * @sched_error: the error bound in nanoseconds, or RAWCLOCK_UNBOUNDED
 * @sched_generation: the generation of the perf and ftrace clocks
 * @events: counts new generations, steps and changes of frequency by NTP
 * @event_raw: the raw time of the latest event
 * @steps: counts the events that were new generations or steps
 * @step_raw: the raw time of the latest of those
 * @flags: RAWCLOCK_SNAPSHOT_*; ignore unknown bits
 * @partial_error: if one of @perf and @ftrace is absent, the error bound of the
 *	other. @sched_error, which vouches for both, is then RAWCLOCK_UNBOUNDED.
 *	See also RAWCLOCK_SNAPSHOT_PERF_ERROR.
 * @lease: for the state LEASED
 * @reserved: zero
 */
struct rawclock_page_snapshot {
	uint32_t seq;
	uint32_t mode;
	uint64_t generation;
	uint64_t cycles;
	uint64_t raw;
	uint64_t monotonic;
	uint64_t boottime;
	uint64_t realtime;
	uint64_t tai;
	uint64_t perf;
	uint64_t ftrace;
	uint64_t raw_rate;
	uint64_t mono_rate;
	uint32_t mono_frac;
	uint32_t sched_error;
	uint64_t sched_generation;
	uint64_t events;
	uint64_t event_raw;
	uint64_t steps;
	uint64_t step_raw;
	uint32_t flags;
	uint32_t partial_error;
	struct rawclock_lease lease;
	uint8_t reserved[88];
};

/*
 * Each part is aligned to 128 bytes, since CPUs prefetch cache lines in pairs.
 * Every tick writes the snapshot, and this keeps that write from evicting the
 * line from its readers' caches.
 */
struct rawclock_page {
	struct rawclock_page_header header;
	struct rawclock_page_line line;
	struct rawclock_page_sched sched;
	struct rawclock_page_snapshot snapshot;
};

#define RAWCLOCK_JOURNAL_ENTRIES 16
#define RAWCLOCK_ENTRY_WORDS 18

/**
 * struct rawclock_page_entry - a snapshot in the journal, with its line
 * @seq: odd while the entry is being written; 0 if it never was
 * @mode: the snapshot's mode
 * @snapshot: the snapshot's fields from generation to partial_error
 * @cycles: as in the line of the snapshot's generation, like the four below
 * @ns: see @cycles
 * @mult: see @cycles
 * @shift: see @cycles
 * @frac: see @cycles
 * @unused: zero
 * @reserved: zero
 */
struct rawclock_page_entry {
	uint32_t seq;
	uint32_t mode;
	uint64_t snapshot[RAWCLOCK_ENTRY_WORDS];
	uint64_t cycles;
	uint64_t ns;
	uint32_t mult;
	uint32_t shift;
	uint32_t frac;
	uint32_t unused;
	uint8_t reserved[8];
};

/*
 * The journal keeps the snapshots of the latest events, for a recorder that
 * wakes late. It is there if the header's size covers it. Its entries are in no
 * fixed order: sort them by their event count, and then by their raw time.
 */
struct rawclock_block {
	struct rawclock_page page;
	struct rawclock_page_entry journal[RAWCLOCK_JOURNAL_ENTRIES];
};

/* The time that @fold gives at @cycles, rounded down as the kernel does. */
static inline uint64_t rawclock_fold_at(const struct rawclock_fold *fold,
					uint64_t cycles)
{
	uint64_t low = cycles & 0xffffffff;

	return fold->ns + (cycles >> 32) * fold->rate +
	       low * (fold->rate >> 32) +
	       ((low * (fold->rate & 0xffffffff) + fold->frac) >> 32);
}

/* The fraction that rawclock_fold_at() drops, times 2^32. */
static inline uint32_t rawclock_fold_frac_at(const struct rawclock_fold *fold,
					     uint64_t cycles)
{
	return (cycles * fold->rate + fold->frac) & 0xffffffff;
}

/* Make @fold the line of slope @rate through @ns + @frac / 2^32 at @cycles. */
static inline void rawclock_fold_through(struct rawclock_fold *fold,
					 uint64_t rate, uint64_t cycles,
					 uint64_t ns, uint32_t frac)
{
	fold->rate = rate;
	fold->frac = (frac - cycles * rate) & 0xffffffff;
	fold->ns = 0;
	fold->ns = ns - rawclock_fold_at(fold, cycles);
	fold->reserved = 0;
}

/* Make @fold the line that the kernel's parameters describe. */
static inline void rawclock_fold_line(struct rawclock_fold *fold,
				      uint64_t cycles, uint64_t ns,
				      uint64_t frac, uint64_t mult,
				      uint32_t shift)
{
	uint32_t up = RAWCLOCK_MAX_SHIFT - shift;

	rawclock_fold_through(fold, mult << up, cycles, ns + (frac >> shift),
			      (frac << up) & 0xffffffff);
}

/*
 * A served page's generation is computed from its line, so that a reader which
 * takes the line from the kernel gets the same number. Any anchor gives the same
 * result: it is the time at counter zero, times 2^@shift, plus @mult.
 */
static inline uint64_t rawclock_generation_of(uint64_t cycles, uint64_t ns,
					      uint64_t frac, uint64_t mult,
					      uint32_t shift)
{
	return (ns << shift) + frac - cycles * mult + mult;
}

/* C99 has no static_assert: a wrong offset makes an array's size negative. */
#define RAWCLOCK_AT(field, offset) \
	(offsetof(struct rawclock_page, field) == (offset) ? 1 : -1)

struct rawclock_abi_offsets {
	char at_8[RAWCLOCK_AT(header.version, 8)];
	char at_12[RAWCLOCK_AT(header.size, 12)];
	char at_16[RAWCLOCK_AT(header.flags, 16)];
	char at_20[RAWCLOCK_AT(header.file_size, 20)];
	char at_24[RAWCLOCK_AT(header.id, 24)];
	char at_40[RAWCLOCK_AT(header.asked, 40)];
	char at_128[RAWCLOCK_AT(line.seq, 128)];
	char at_132[RAWCLOCK_AT(line.mode, 132)];
	char at_136[RAWCLOCK_AT(line.generation, 136)];
	char at_144[RAWCLOCK_AT(line.fold.rate, 144)];
	char at_152[RAWCLOCK_AT(line.fold.ns, 152)];
	char at_160[RAWCLOCK_AT(line.fold.frac, 160)];
	char at_168[RAWCLOCK_AT(line.cycles, 168)];
	char at_176[RAWCLOCK_AT(line.ns, 176)];
	char at_184[RAWCLOCK_AT(line.mult, 184)];
	char at_188[RAWCLOCK_AT(line.shift, 188)];
	char at_192[RAWCLOCK_AT(line.frac, 192)];
	char at_196[RAWCLOCK_AT(line.reason, 196)];
	char at_200[RAWCLOCK_AT(line.name, 200)];
	char at_232[RAWCLOCK_AT(line.lease, 232)];
	char at_256[RAWCLOCK_AT(sched.seq, 256)];
	char at_260[RAWCLOCK_AT(sched.mode, 260)];
	char at_264[RAWCLOCK_AT(sched.generation, 264)];
	char at_272[RAWCLOCK_AT(sched.perf, 272)];
	char at_296[RAWCLOCK_AT(sched.ftrace, 296)];
	char at_320[RAWCLOCK_AT(sched.error, 320)];
	char at_324[RAWCLOCK_AT(sched.perf_error, 324)];
	char at_328[RAWCLOCK_AT(sched.lease, 328)];
	char at_384[RAWCLOCK_AT(snapshot.seq, 384)];
	char at_388[RAWCLOCK_AT(snapshot.mode, 388)];
	char at_392[RAWCLOCK_AT(snapshot.generation, 392)];
	char at_400[RAWCLOCK_AT(snapshot.cycles, 400)];
	char at_408[RAWCLOCK_AT(snapshot.raw, 408)];
	char at_416[RAWCLOCK_AT(snapshot.monotonic, 416)];
	char at_424[RAWCLOCK_AT(snapshot.boottime, 424)];
	char at_432[RAWCLOCK_AT(snapshot.realtime, 432)];
	char at_440[RAWCLOCK_AT(snapshot.tai, 440)];
	char at_448[RAWCLOCK_AT(snapshot.perf, 448)];
	char at_456[RAWCLOCK_AT(snapshot.ftrace, 456)];
	char at_464[RAWCLOCK_AT(snapshot.raw_rate, 464)];
	char at_472[RAWCLOCK_AT(snapshot.mono_rate, 472)];
	char at_480[RAWCLOCK_AT(snapshot.mono_frac, 480)];
	char at_484[RAWCLOCK_AT(snapshot.sched_error, 484)];
	char at_488[RAWCLOCK_AT(snapshot.sched_generation, 488)];
	char at_496[RAWCLOCK_AT(snapshot.events, 496)];
	char at_504[RAWCLOCK_AT(snapshot.event_raw, 504)];
	char at_512[RAWCLOCK_AT(snapshot.steps, 512)];
	char at_520[RAWCLOCK_AT(snapshot.step_raw, 520)];
	char at_528[RAWCLOCK_AT(snapshot.flags, 528)];
	char at_532[RAWCLOCK_AT(snapshot.partial_error, 532)];
	char at_536[RAWCLOCK_AT(snapshot.lease, 536)];
	char entry[sizeof(struct rawclock_page_entry) == 192 ? 1 : -1];
	char size[sizeof(struct rawclock_page) == 640 ? 1 : -1];
};

#undef RAWCLOCK_AT

#endif /* RAWCLOCK_ABI_H */
