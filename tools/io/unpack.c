// SPDX-License-Identifier: MIT
/* Give a path to the content of a file that may be gzipped. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "input.h"
#include "temp.h"
#include "unpack.h"

/* Returns 1 if the file is gzipped, 0 if it is not, or -1 and errno. */
static int is_gzipped(const char *path)
{
	FILE *file = fopen(path, "re");
	char magic[2] = "";

	if (!file)
		return -1;
	if (!fread(magic, sizeof(magic), 1, file))
		magic[0] = 0;
	fclose(file);
	return !memcmp(magic, "\x1f\x8b", sizeof(magic));
}

static int copy(struct input *in, struct unpacked *file, struct report *report)
{
	int fd = temp_create(file->path);
	FILE *out = fd < 0 ? NULL : fdopen(fd, "w");
	char block[64 << 10];
	ssize_t got = 1;

	file->temporary = fd >= 0;
	while (out && (got = input_read(in, block, sizeof(block))) > 0)
		if (!fwrite(block, got, 1, out))
			break;
	if (out && !fclose(out) && !got)
		return 0;
	return report_error(report,
			    "%s: cannot unpack it in %s: %s; set TMPDIR",
			    input_name(in), temp_directory(), strerror(errno));
}

int unpack_file(struct unpacked *file, const char *path, struct report *report)
{
	int status = is_gzipped(path);
	struct input *in;

	file->temporary = false;
	if (status < 0)
		return report_error(report, "%s: %s", path, strerror(errno));
	snprintf(file->path, sizeof(file->path), "%s%s",
		 *path == '/' ? "" : "./", path);
	if (!status)
		return 0;
	in = input_open(path, report);
	status = in ? copy(in, file, report) : -1;
	input_close(in);
	if (status)
		unpack_release(file);
	return status;
}

void unpack_release(struct unpacked *file)
{
	if (file->temporary)
		unlink(file->path);
	file->temporary = false;
}
