/* SPDX-License-Identifier: MIT */
/*
 * librawclock: the host's CLOCK_MONOTONIC_RAW at the cost of the counter.
 *
 * The library reads the "page", a read-only file that holds the host's clocks.
 * The page's "line" is the formula from the hardware counter to that raw time.
 * The line changes at a clocksource switch or a resume, and each unbroken line
 * is a "generation". A "snapshot" is every clock at one counter value.
 * library.md is a guide with examples.
 *
 * Times are nanoseconds. A function that returns int gives 0 or -errno, unless
 * it says otherwise, and leaves errno alone.
 *
 * Reading a clock, counter, line or snapshot is thread-safe and
 * async-signal-safe, and neither allocates nor locks. A handle stays valid
 * after fork(). Structs that the library fills have the same size in every
 * release: new fields take the place of reserved ones, which read as zero.
 */
#ifndef RAWCLOCK_H
#define RAWCLOCK_H

#include <stddef.h>
#include <stdint.h>

#include "rawclock-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The library redefines this, to export the inline reads for bindings. */
#ifndef RAWCLOCK_INLINE
#define RAWCLOCK_INLINE static inline
#endif

#define RAWCLOCK_FS_PATH "/run/rawclock/page"
#define RAWCLOCK_DEV_PATH "/dev/rawclock"

/* If no page exists (ENOENT), use this process's own CLOCK_MONOTONIC_RAW. */
#define RAWCLOCK_OPEN_FALLBACK 0x1
/* Accept a saved copy of a page, whose line may no longer be the kernel's. */
#define RAWCLOCK_OPEN_SAVED 0x2

struct rawclock;

/* Where a read of the raw clock gets its time. */
enum rawclock_source {
	RAWCLOCK_SOURCE_COUNTER, /* the host's time, with no system call */
	RAWCLOCK_SOURCE_SYSCALL, /* the host's time, by one system call */
	RAWCLOCK_SOURCE_ALIAS, /* module disabled: CLOCK_MONOTONIC */
	RAWCLOCK_SOURCE_SYSTEM, /* no page: the local CLOCK_MONOTONIC_RAW */
	RAWCLOCK_SOURCE_SAVED, /* the line of a saved copy of a page */
};

/* The clocks that can be read. The first five are the host's POSIX clocks. */
enum rawclock_domain {
	RAWCLOCK_RAW,
	RAWCLOCK_MONOTONIC,
	RAWCLOCK_BOOTTIME,
	RAWCLOCK_REALTIME,
	RAWCLOCK_TAI,
	RAWCLOCK_PERF, /* perf's default clock; ftrace's "perf" */
	RAWCLOCK_FTRACE, /* ftrace's default clock, "local" */
};

/* The library's release, such as "1.0.0". */
const char *rawclock_version(void);

/**
 * rawclock_open() - map the clock page
 * @path: the page. NULL means $RAWCLOCK_PATH, if that is set and the program is
 *	not setuid; otherwise RAWCLOCK_FS_PATH, and then RAWCLOCK_DEV_PATH.
 * @flags: RAWCLOCK_OPEN_*
 *
 * Return: a handle, or NULL with errno set by open(2) or mmap(2), or to
 *	EINVAL           an unknown flag
 *	ENODATA          the file is shorter than a page
 *	EMEDIUMTYPE      it is not a rawclock page
 *	ESTALE           it is a saved copy, and RAWCLOCK_OPEN_SAVED is not set
 *	EPROTONOSUPPORT  it has an incompatible version
 *	EDOM             its parameters are out of range or inconsistent
 *	EKEYREJECTED     another user could write the page, or owns its folder
 *	ETIME            it is a served page of another host or boot
 *
 * In a sandbox with a kernel of its own, such as gVisor, a served page also fails
 * to open with the last two errors of rawclock_gettime().
 */
struct rawclock *rawclock_open(const char *path, unsigned int flags);

/* Unmap the page and free the handle, which may be NULL. */
void rawclock_close(struct rawclock *clock);

/* A fixed phrase for an error number of this library, positive or negative. */
const char *rawclock_strerror(int error);

/**
 * rawclock_explain() - say why rawclock_open() failed, and how to fix it
 * @path: what was passed to rawclock_open()
 * @error: the errno that it set
 * @buf: receives the message, with no newline, cut to fit
 * @size: the size of @buf; 512 is ample
 *
 * This examines the system, to distinguish a module that is not loaded from a
 * missing mount.
 *
 * Return: @buf
 */
char *rawclock_explain(const char *path, int error, char *buf, size_t size);

/*
 * Where a raw read would get its time now. A handle may change between COUNTER
 * and SYSCALL, which give the same clock, but never to or from another source.
 */
enum rawclock_source rawclock_source(const struct rawclock *clock);

/* The perf and ftrace clocks are read with no system call. */
#define RAWCLOCK_INFO_SCHED_READY 0x1
/* Reads take a system call while the hypervisor's clock page is unusable. */
#define RAWCLOCK_INFO_WITHDRAWN 0x2
/* The publisher is `rawclock serve`, and not the module. */
#define RAWCLOCK_INFO_SERVED 0x4
/* Reads take a system call, as this sandbox's counter is not the host's. */
#define RAWCLOCK_INFO_FOREIGN_COUNTER 0x8
/*
 * This process runs on the kernel of a served page's publisher. It reads the POSIX
 * clocks from that kernel, so they work whatever the state of the page is.
 */
#define RAWCLOCK_INFO_SAME_KERNEL 0x10

/**
 * struct rawclock_info - the state of the page, for diagnostics
 * @id: names this load of the module, or for a served page this boot; zero if
 *	there is no page
 * @path: the file that is open, or "" if there is none; valid until the handle
 *	is closed
 * @clocksource: the kernel's name for the counter, or ""
 * @state: RAWCLOCK_STATE_*; a served page is READY for as long as its lease holds
 * @counter: RAWCLOCK_COUNTER_*
 * @reason: why the page is not ready, as a RAWCLOCK_REASON_*
 * @flags: RAWCLOCK_INFO_*
 * @sched_error: the error bound of the perf and ftrace clocks in nanoseconds,
 *	or RAWCLOCK_UNBOUNDED
 * @perf_error: the bound of the perf clock alone, which may be tighter
 * @reserved: zero
 */
struct rawclock_info {
	uint8_t id[16];
	const char *path;
	char clocksource[32];
	uint32_t state;
	uint32_t counter;
	uint32_t reason;
	uint32_t flags;
	uint32_t sched_error;
	uint32_t perf_error;
	uint32_t reserved[12];
};

/* In C++ this function hides the struct's name, as stat() does. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
/* Fill in @info. Fails as rawclock_gettime() does. */
int rawclock_info(const struct rawclock *clock, struct rawclock_info *info);
#pragma GCC diagnostic pop

/* A phrase for a RAWCLOCK_REASON_*. */
const char *rawclock_reason_text(uint32_t reason);

/*
 * The host's raw time. As in the vDSO, the counter is read after all earlier
 * instructions. If the host's clock cannot be reached at all, this returns 0
 * and sets errno; it never falls back to another clock.
 */
RAWCLOCK_INLINE uint64_t rawclock_now(const struct rawclock *clock);

/* As rawclock_now(), but the CPU may read the counter a little early. */
RAWCLOCK_INLINE uint64_t rawclock_now_relaxed(const struct rawclock *clock);

/**
 * rawclock_gettime() - read one of the host's clocks
 * @clock: the handle
 * @domain: which clock
 * @ns: receives the time
 *
 * If the module is disabled or there is no page, the clocks are the process's
 * own.
 *
 * Return: 0, or
 *	-EINVAL      an unknown domain
 *	-EOPNOTSUPP  perf or ftrace from a disabled module, with no page, or from
 *	             a served page that lacks the clock; or a POSIX clock other than
 *	             raw from a served page, in a sandbox such as gVisor
 *	-ENODEV      the page is not ready, and its file cannot be reached
 *	-ESTALE      a saved page has no formula for this clock on this machine
 *	-EBUSY       a saved page is stuck in the middle of an update
 *	-ETIME       the lease of a served page has ended
 *	-ENOLINK     the publisher of a served page cannot read the clocksource
 *
 * On the kernel of a served page's publisher, the POSIX clocks never fail.
 */
RAWCLOCK_INLINE int rawclock_gettime(const struct rawclock *clock,
				     enum rawclock_domain domain, uint64_t *ns);

/* As rawclock_gettime(), but the CPU may read the counter a little early. */
RAWCLOCK_INLINE int rawclock_gettime_relaxed(const struct rawclock *clock,
					     enum rawclock_domain domain,
					     uint64_t *ns);

/**
 * rawclock_counter() - read the counter, to convert it later
 * @clock: the handle
 * @cycles: receives the counter
 * @generation: receives the generation of the line that converts it
 *
 * The page holds only the current line, so call rawclock_line_get() whenever
 * the generation changes. If the module is disabled or there is no page, the
 * counter value is the time itself, and the generation is 0.
 *
 * Return: as rawclock_gettime()
 */
RAWCLOCK_INLINE int rawclock_counter(const struct rawclock *clock,
				     uint64_t *cycles, uint64_t *generation);

/* As rawclock_counter(), but the CPU may read the counter a little early. */
RAWCLOCK_INLINE int rawclock_counter_relaxed(const struct rawclock *clock,
					     uint64_t *cycles,
					     uint64_t *generation);

/**
 * struct rawclock_line - the raw time as a function of the counter
 * @generation: the generation whose counter values this line converts
 * @cycles: the anchor: the counter value when the generation began
 * @ns: the raw time at the anchor
 * @frequency: the counter's frequency in Hz, rounded; conversions do not use it
 * @mult: the kernel's multiplier, not zero
 * @shift: the kernel's shift, at most RAWCLOCK_MAX_SHIFT
 * @frac: the fraction of a nanosecond at the anchor, times 2^@shift; below
 *	2^@shift
 * @counter: RAWCLOCK_COUNTER_*
 * @reserved: zero
 *
 * The time at the counter value c, with a signed difference, is
 * ns + (((c - cycles) * mult + frac) >> shift).
 *
 * This is a plain value, which stays usable after the handle is closed.
 */
struct rawclock_line {
	uint64_t generation;
	uint64_t cycles;
	uint64_t ns;
	uint64_t frequency;
	uint32_t mult;
	uint32_t shift;
	uint32_t frac;
	uint32_t counter;
	uint64_t reserved[2];
};

/* Copy the current line. Fails as rawclock_gettime() does. */
int rawclock_line_get(const struct rawclock *clock, struct rawclock_line *line);

/* Check a line read from a file: 0 if it keeps the limits above, or -EDOM. */
int rawclock_line_check(const struct rawclock_line *line);

/* 1 if the page still has @line, and otherwise 0. */
int rawclock_line_is_current(const struct rawclock *clock,
			     const struct rawclock_line *line);

/* The raw time at @cycles, before or after the anchor, modulo 2^64. */
uint64_t rawclock_line_to_ns(const struct rawclock_line *line, uint64_t cycles);

/* The first counter value whose time is @ns or later, or UINT64_MAX if none. */
uint64_t rawclock_line_to_cycles(const struct rawclock_line *line, uint64_t ns);

/*
 * The same two conversions for @count values. The input and the output must
 * either be the same array, or not overlap.
 */
void rawclock_line_to_ns_array(const struct rawclock_line *line,
			       const uint64_t *cycles, uint64_t *ns,
			       size_t count);
void rawclock_line_to_cycles_array(const struct rawclock_line *line,
				   const uint64_t *ns, uint64_t *cycles,
				   size_t count);

/**
 * struct rawclock_snapshot - every clock at one counter value
 * @generation: the generation of @cycles
 * @cycles: the counter
 * @ns: the clocks, indexed by enum rawclock_domain; the rest is zero
 * @raw_rate: the slope of raw, in nanoseconds per cycle times 2^32; the slopes
 *	of perf and ftrace are within 1 ppm of it
 * @mono_rate: the slope of monotonic, boottime, realtime and TAI, in that unit
 * @events: counts new generations, steps and changes of frequency by NTP
 * @event_raw: the raw time of the latest event
 * @steps: counts the events that were new generations or steps
 * @step_raw: the raw time of the latest of those
 * @sched_generation: perf and ftrace do not step back while this stays the same
 * @sched_error: their error bound in nanoseconds, or RAWCLOCK_UNBOUNDED
 * @flags: RAWCLOCK_SNAPSHOT_*
 * @partial_error: if @flags says that one of perf and ftrace is absent, the error
 *	bound of the other; @sched_error is then RAWCLOCK_UNBOUNDED. With the flag
 *	RAWCLOCK_SNAPSHOT_PERF_ERROR, the bound of perf alone.
 * @unused: zero
 * @reserved: zero
 */
struct rawclock_snapshot {
	uint64_t generation;
	uint64_t cycles;
	uint64_t ns[10];
	uint64_t raw_rate;
	uint64_t mono_rate;
	uint64_t events;
	uint64_t event_raw;
	uint64_t steps;
	uint64_t step_raw;
	uint64_t sched_generation;
	uint32_t sched_error;
	uint32_t flags;
	uint32_t partial_error;
	uint32_t unused;
	uint64_t reserved[3];
};

/*
 * Copy the snapshot of the latest timekeeping update, with no system call. On
 * an idle machine it may be minutes old. A module that has found an
 * inconsistency publishes no more snapshots, and then this takes a fresh one.
 *
 * Fails with -EOPNOTSUPP if the module is disabled or there is no page.
 */
int rawclock_snapshot_latest(const struct rawclock *clock,
			     struct rawclock_snapshot *snapshot);

/*
 * Take a snapshot now, with one system call. If @line is not NULL, it receives
 * the line of the same generation. Fails with -ESTALE on a saved page. A
 * served page usually needs no system call, but in a sandbox such as gVisor this
 * waits up to 100 ms for the publisher's next snapshot.
 */
int rawclock_snapshot_fresh(const struct rawclock *clock,
			    struct rawclock_snapshot *snapshot,
			    struct rawclock_line *line);

/**
 * rawclock_wait() - wait for a new generation, a step or a change of frequency
 * @clock: the handle
 * @events: the event count of the last snapshot that the caller has seen
 * @timeout_ms: how long to wait at most; negative for no limit
 *
 * Return: 0 once the page's count differs from @events, or
 *	-ETIMEDOUT   there was no event in time
 *	-EINTR       a signal handler ran
 *	-EOPNOTSUPP  the module is disabled, or there is no page
 */
int rawclock_wait(const struct rawclock *clock, uint64_t events,
		  int timeout_ms);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#include "rawclock-inline.h"
#include "rawclock-log.h"

#endif /* RAWCLOCK_H */
