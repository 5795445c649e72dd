/* SPDX-License-Identifier: MIT */
/*
 * librawclock: the host's CLOCK_MONOTONIC_RAW at the cost of the counter.
 *
 * Times are nanoseconds. A function that returns int gives 0 or -errno, unless
 * it says otherwise, and leaves errno alone.
 *
 * Reading a clock, counter, line or snapshot is thread-safe and
 * async-signal-safe, and neither allocates nor locks. A handle survives fork().
 * Structs that the library fills keep their size for good: new fields take the
 * place of reserved ones, which read as zero.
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

enum rawclock_source {
	RAWCLOCK_SOURCE_COUNTER, /* the host's line at the counter */
	RAWCLOCK_SOURCE_SYSCALL, /* the host's time, by one pread() */
	RAWCLOCK_SOURCE_ALIAS, /* module disabled: CLOCK_MONOTONIC */
	RAWCLOCK_SOURCE_SYSTEM, /* no page: the local CLOCK_MONOTONIC_RAW */
	RAWCLOCK_SOURCE_SAVED, /* a saved page's line at the counter */
};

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
 * @path: the page, or NULL for $RAWCLOCK_PATH (unless the program is setuid),
 *	else RAWCLOCK_FS_PATH, else RAWCLOCK_DEV_PATH
 * @flags: RAWCLOCK_OPEN_*
 *
 * Return: a handle, or NULL with errno set by open(2) or mmap(2), or to
 *	EINVAL           an unknown flag
 *	ENODATA          the file is shorter than a page
 *	EMEDIUMTYPE      it is not a rawclock page
 *	ESTALE           it is a saved copy, and RAWCLOCK_OPEN_SAVED is not set
 *	EPROTONOSUPPORT  it has an incompatible version
 *	EDOM             its parameters are absurd
 */
struct rawclock *rawclock_open(const char *path, unsigned int flags);

/* Unmap the page and free the handle, which may be NULL. */
void rawclock_close(struct rawclock *clock);

/* A fixed phrase for an error of this library, of either sign. */
const char *rawclock_strerror(int error);

/**
 * rawclock_explain() - say why rawclock_open() failed, and how to fix it
 * @path: what was passed to rawclock_open()
 * @error: the errno that it set
 * @buf: receives one line with no newline, cut to fit
 * @size: the size of @buf; 512 is ample
 *
 * Looks at the system to tell a module that is not loaded from a missing mount.
 *
 * Return: @buf
 */
char *rawclock_explain(const char *path, int error, char *buf, size_t size);

/* Where raw reads come from now. Only COUNTER and SYSCALL ever alternate. */
enum rawclock_source rawclock_source(const struct rawclock *clock);

/* The perf and ftrace clocks are read with no system call. */
#define RAWCLOCK_INFO_SCHED_READY 0x1
/* The page is ready, but the hypervisor has withdrawn its own clock page. */
#define RAWCLOCK_INFO_WITHDRAWN 0x2

/**
 * struct rawclock_info - what a diagnostic wants to know
 * @id: names this load of the module; zero if there is no page
 * @path: the file that is open, or "" if there is none; lives as the handle
 * @clocksource: the kernel's name for the counter, or ""
 * @state: RAWCLOCK_STATE_*
 * @counter: RAWCLOCK_COUNTER_*
 * @reason: RAWCLOCK_REASON_*
 * @flags: RAWCLOCK_INFO_*
 * @sched_error: the bound on the perf and ftrace clocks, or RAWCLOCK_UNBOUNDED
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
	uint32_t reserved[13];
};

int rawclock_info(const struct rawclock *clock, struct rawclock_info *info);

/* A phrase for a RAWCLOCK_REASON_*. */
const char *rawclock_reason_text(uint32_t reason);

/*
 * The raw time, read after all earlier instructions, as the vDSO does. If the
 * host's clock cannot be had at all, this returns 0 and sets errno.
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
 * With RAWCLOCK_SOURCE_ALIAS and _SYSTEM the clocks are the process's own.
 *
 * Return: 0, or
 *	-EINVAL      an unknown domain
 *	-EOPNOTSUPP  perf or ftrace from a disabled module or with no page
 *	-ENODEV      the page is not ready, and its file cannot be reached
 *	-ESTALE      a saved page has no formula for this clock on this machine
 *	-EBUSY       a saved page's seqcount stays odd
 */
int rawclock_gettime(const struct rawclock *clock, enum rawclock_domain domain,
		     uint64_t *ns);

/**
 * rawclock_counter() - read the counter, to convert it later
 * @clock: the handle
 * @cycles: receives the counter
 * @generation: receives the generation of the line that converts it
 *
 * Works with every source. With RAWCLOCK_SOURCE_ALIAS and _SYSTEM the counter
 * is the time itself, in generation 0.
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
 * @generation: the counter values that this line converts
 * @cycles: the counter when the generation began
 * @ns: the raw time then
 * @frequency: the counter's, in Hz, rounded; conversions do not use it
 * @mult: not zero
 * @shift: at most RAWCLOCK_MAX_SHIFT
 * @frac: below 2^@shift
 * @counter: RAWCLOCK_COUNTER_*
 * @reserved: zero
 *
 * time = ns + (((counter - cycles) * mult + frac) >> shift)
 *
 * A plain value: it never changes, and outlives the handle.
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

/* 0 if @line keeps to the limits above, else -EDOM. For lines from a file. */
int rawclock_line_check(const struct rawclock_line *line);

/* 1 if @line is still the page's, else 0. */
int rawclock_line_is_current(const struct rawclock *clock,
			     const struct rawclock_line *line);

/* The raw time at @cycles, on either side of the anchor, modulo 2^64. */
uint64_t rawclock_line_to_ns(const struct rawclock_line *line, uint64_t cycles);

/* The first counter value whose time is @ns or later; at most UINT64_MAX. */
uint64_t rawclock_line_to_cycles(const struct rawclock_line *line, uint64_t ns);

/* The same for @count values. The arrays are the same one or do not overlap. */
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
 * @raw_rate: the slope of raw, and to 1 ppm of perf and ftrace, in nanoseconds
 *	per cycle times 2^32
 * @mono_rate: the slope of monotonic, boottime, realtime and TAI, likewise
 * @events: counts new generations, steps and changes of NTP's slope
 * @event_raw: the raw time of the latest event
 * @steps: counts the events that were new generations or steps
 * @step_raw: the raw time of the latest of those
 * @sched_generation: perf and ftrace do not step back while this stays the same
 * @sched_error: the bound on those two, or RAWCLOCK_UNBOUNDED
 * @flags: RAWCLOCK_SNAPSHOT_*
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
	uint64_t reserved[4];
};

/*
 * The snapshot of the latest timekeeping update, with no system call; from a
 * module that has faulted, a fresh one.
 * -EOPNOTSUPP from a disabled module or with no page.
 */
int rawclock_snapshot_latest(const struct rawclock *clock,
			     struct rawclock_snapshot *snapshot);

/*
 * A snapshot of this moment, by one system call. If @line is not NULL, it
 * receives the line of the same generation. -ESTALE from a saved page.
 */
int rawclock_snapshot_fresh(const struct rawclock *clock,
			    struct rawclock_snapshot *snapshot,
			    struct rawclock_line *line);

/**
 * rawclock_wait() - wait for a new generation, a step or a change of slope
 * @clock: the handle
 * @events: the event count of the last snapshot that the caller has seen
 * @timeout_ms: how long to wait at most; negative for no limit
 *
 * Return: 0 once the count differs, -ETIMEDOUT, -EINTR after a signal handler,
 * or -EOPNOTSUPP from a disabled module or with no page.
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
