// SPDX-License-Identifier: MIT
/*
 * Look at a log before record appends to it. Readers would refuse the whole file
 * if it then held two ids, or a cut-off record in its middle.
 */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "io/bytes.h"
#include "command.h"
#include "log-format.h"

/* Whether the source item of the sync record @payload starts with @id. */
static bool has_id(struct bytes payload, const uint8_t *id, size_t size)
{
	while (payload.left) {
		uint8_t tag = bytes_u8(&payload);
		struct bytes body = bytes_take(&payload, bytes_u8(&payload));

		if (tag == RAWCLOCK_LOG_ITEM_SOURCE)
			return body.left >= size && !memcmp(body.at, id, size);
	}
	return false;
}

/* This follows only the lengths of the records. Checksums are for readers. */
static const char *inspect(FILE *file, const struct rawclock_info *info)
{
	static uint8_t body[UINT16_MAX + LOG_CHECKSUM_SIZE];
	uint8_t frame[LOG_FRAME_SIZE] = { 0 };

	for (bool first = true; fread(frame, 1, sizeof(frame), file);
	     first = false) {
		size_t length = frame[1] | frame[2] << 8;
		size_t rest = length + LOG_CHECKSUM_SIZE;

		if (!memcmp(frame, RAWCLOCK_LOG_MAGIC, sizeof(frame)))
			rest = LOG_HEADER_SIZE - sizeof(frame);
		else if (first)
			return "is not an uncompressed clock log";
		else if ((frame[0] ^ frame[1] ^ frame[2] ^ frame[3]) != 0xff)
			rest = 0;
		if (!rest || !fread(body, rest, 1, file))
			return "is cut off or damaged";
		if (frame[0] == RAWCLOCK_LOG_SYNC &&
		    !has_id((struct bytes){ body, length, false }, info->id,
			    sizeof(info->id)))
			return "is from another boot or load of the module, or was made without the module";
	}
	return NULL;
}

const char *append_obstacle(int fd, const struct rawclock *clock)
{
	struct rawclock_info info;
	const char *obstacle;
	struct stat status;
	char path[32];
	FILE *file;

	if (fstat(fd, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
	    rawclock_info(clock, &info))
		return NULL;
	/* The shell has opened the file for writing only. */
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	file = fopen(path, "re");
	if (!file)
		return "cannot be read, to check that it is from this page";
	obstacle = inspect(file, &info);
	fclose(file);
	return obstacle;
}
