/* SPDX-License-Identifier: MIT */
/* The host that we run on: its boot, our time namespace, and its clock logs. */
#ifndef TOOLS_HOST_H
#define TOOLS_HOST_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define BOOT_ID_PATH "/proc/sys/kernel/random/boot_id"

/* What a time namespace adds to the host's clocks, in nanoseconds. */
struct timens_offsets {
	int64_t monotonic; /* raw gets this too */
	int64_t boottime;
};

static inline bool timens_is_shifted(struct timens_offsets offsets)
{
	return offsets.monotonic || offsets.boottime;
}

static inline bool timens_is_same(struct timens_offsets a,
				  struct timens_offsets b)
{
	return a.monotonic == b.monotonic && a.boottime == b.boottime;
}

/*
 * The number of the namespace of @kind, such as "uts", that the process @pid is in,
 * or this one if @pid is 0. Returns 0 if we may not know it.
 */
ino_t host_namespace(pid_t pid, const char *kind);

/*
 * The offsets of the process @pid, or of this one if it is 0; zeros if unknown.
 * The kernel hides which namespace another user's process is in. The result may
 * then be that of a namespace which the process is still setting up.
 */
struct timens_offsets host_timens_offsets(pid_t pid);

/* The folder of the recorder that is always on; "" if the user wants none. */
const char *host_log_folder(void);

/* Returns false if the kernel's id of this boot cannot be read. */
bool host_boot_id(uint8_t id[16]);

#endif /* TOOLS_HOST_H */
