// SPDX-License-Identifier: MIT
/* Give a path to the content of a file that may be gzipped. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "temp.h"
#include "unpack.h"

static int fail(const struct unpacked *file, struct report *report)
{
	return report_error(report,
			    "%s: cannot unpack it in %s: %s; set TMPDIR",
			    input_name(file->input), temp_directory(),
			    strerror(errno));
}

int unpack_start(struct unpacked *file, const char *path, struct report *report)
{
	int gzipped;

	snprintf(file->path, sizeof(file->path), "%s%s",
		 *path == '/' ? "" : "./", path);
	file->copy = -1;
	file->input = input_open(strcmp(path, "-") != 0 ? path : "./-", report);
	gzipped = file->input ? input_is_gzipped(file->input) : -1;
	if (gzipped <= 0)
		return gzipped;
	file->copy = temp_create(file->path);
	return file->copy < 0 ? fail(file, report) : 0;
}

int unpack_finish(struct unpacked *file, struct report *report)
{
	char block[64 << 10];
	ssize_t got;

	if (file->copy < 0)
		return 0;
	unlink(file->path);
	strcpy(file->path, "/dev/stdin");
	for (off_t done = 0;
	     (got = input_read(file->input, block, sizeof(block))) > 0;
	     done += got)
		if (temp_write(file->copy, block, got, done))
			return fail(file, report);
	return (int)got;
}

void unpack_close(struct unpacked *file)
{
	input_close(file->input);
	if (file->copy >= 0)
		close(file->copy);
}
