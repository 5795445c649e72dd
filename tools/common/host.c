// SPDX-License-Identifier: MIT
/* Read the boot id and the offsets of a time namespace. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

struct timens_offsets host_timens_offsets(pid_t pid)
{
	struct timens_offsets offsets = { 0 };
	char path[64] = "/proc/self/timens_offsets";
	FILE *file;

	if (pid)
		snprintf(path, sizeof(path), "/proc/%d/timens_offsets", pid);
	file = fopen(path, "re");
	if (!file)
		return offsets;
	offsets.monotonic = next_offset(file);
	offsets.boottime = next_offset(file);
	fclose(file);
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
