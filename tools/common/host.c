// SPDX-License-Identifier: MIT
/* Read the boot id and the offsets of a time namespace. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "domain.h"
#include "host.h"

/* A line has a clock's name, whole seconds, and nanoseconds that are added. */
static int64_t next_offset(FILE *file)
{
	char line[128], *rest;
	int64_t seconds;

	if (!fgets(line, sizeof(line), file))
		return 0;
	seconds = strtoll(line + strcspn(line, " "), &rest, 10);
	return seconds * NSEC_PER_SEC + strtoll(rest, NULL, 10);
}

/* The number of the namespace that @link names, or 0 if we may not know it. */
static ino_t namespace_of(const char *process, const char *link)
{
	char path[64];
	struct stat st;

	snprintf(path, sizeof(path), "%s/ns/%s", process, link);
	return stat(path, &st) ? 0 : st.st_ino;
}

static struct timens_offsets read_offsets(const char *process)
{
	struct timens_offsets offsets = { 0 };
	char path[64];
	FILE *file;

	snprintf(path, sizeof(path), "%s/timens_offsets", process);
	file = fopen(path, "re");
	if (!file)
		return offsets;
	offsets.monotonic = next_offset(file);
	offsets.boottime = next_offset(file);
	fclose(file);
	return offsets;
}

/*
 * The kernel shows the offsets of the namespace that the children of a process
 * will enter, and they can change until some process is in it. So they are final,
 * and they are the process's own, only if it was in that namespace before the read.
 */
struct timens_offsets host_timens_offsets(pid_t pid)
{
	char process[32] = "/proc/self";
	struct timens_offsets offsets;
	ino_t own;

	if (pid)
		snprintf(process, sizeof(process), "/proc/%d", pid);
	own = namespace_of(process, "time");
	offsets = read_offsets(process);
	if (own && own != namespace_of(process, "time_for_children"))
		return (struct timens_offsets){ 0 };
	return offsets;
}

bool host_boot_id(uint8_t id[16])
{
	FILE *file = fopen(BOOT_ID_PATH, "re");
	char digits[3];
	int count = 0;

	if (!file)
		return false;
	while (count < 16 && fscanf(file, "%2[0-9a-f]-", digits) == 1)
		id[count++] = strtoul(digits, NULL, 16);
	fclose(file);
	return count == 16;
}

const char *host_log_folder(void)
{
	return getenv("RAWCLOCK_LOG_FOLDER") ?: "/var/log/rawclock";
}
