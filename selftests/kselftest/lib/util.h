/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What every helper needs. A helper that returns false has said why, as a TAP
 * comment, so a test only has to assert on it.
 */
#ifndef RAWCLOCK_TEST_UTIL_H
#define RAWCLOCK_TEST_UTIL_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <time.h>

#include <rawclock.h>

#define NSEC_PER_SEC 1000000000LL

/* How long to wait for what must happen. Only a failing test waits it out. */
#define PATIENCE_MS 60000

void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define fail(...) (note(__VA_ARGS__), false)

static inline uint64_t kernel_ns(clockid_t id)
{
	struct timespec now;

	clock_gettime(id, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

/* Nap between looks at a condition, until patience ends. Start with zero. */
bool keep_waiting(uint64_t *deadline);

/* The start of a small file without its last newline, or "" if unreadable. */
char *read_text(const char *path, char *buf, size_t size);
bool write_text(const char *path, const char *text);

bool pin_to_cpu(int cpu);
bool thread_is_asleep(int tid);

/* Reap @pid. Its exit status, or 128 plus the signal that killed it. */
int wait_for_child(int pid);

#endif /* RAWCLOCK_TEST_UTIL_H */
