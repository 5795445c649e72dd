// SPDX-License-Identifier: MIT
/* Read the boot id and the offsets of a time namespace. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "domain.h"
#include "host.h"

#define PATH_SIZE 64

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

static void path_of(char path[PATH_SIZE], pid_t pid, const char *folder,
		    const char *name)
{
	if (pid)
		snprintf(path, PATH_SIZE, "/proc/%d/%s%s", pid, folder, name);
	else
		snprintf(path, PATH_SIZE, "/proc/self/%s%s", folder, name);
}

/* The link reads as "kind:[number]". That is cheaper than to follow it. */
ino_t host_namespace(pid_t pid, const char *kind)
{
	char path[PATH_SIZE], link[PATH_SIZE] = "", *number;

	path_of(path, pid, "ns/", kind);
	if (readlink(path, link, sizeof(link) - 1) < 0)
		return 0;
	number = strchr(link, '[');
	return number ? strtoull(number + 1, NULL, 10) : 0;
}

static struct timens_offsets read_offsets(pid_t pid)
{
	struct timens_offsets offsets = { 0 };
	char path[PATH_SIZE];
	FILE *file;

	path_of(path, pid, "", "timens_offsets");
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
	struct timens_offsets offsets = read_offsets(pid);
	ino_t own;

	/* Nearly every process is not shifted, and needs no more than that. */
	if (!timens_is_shifted(offsets))
		return offsets;
	own = host_namespace(pid, "time");
	offsets = read_offsets(pid);
	if (own && own != host_namespace(pid, "time_for_children"))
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
