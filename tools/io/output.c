// SPDX-License-Identifier: MIT
/* Where results go: standard output, a device or a file, gzipped or not. */
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "input.h"
#include "rawclock-log.h"
#include "output.h"
#include "replace.h"

struct output {
	const char *name;
	struct report *report;
	int fd;
	bool replacing;
	gzFile gzip;
};

static int fail(const struct output *out)
{
	return report_error(out->report, "%s: %s", out->name, strerror(errno));
}

bool output_is_standard(const char *path)
{
	return !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
}

const char *output_name(const char *path)
{
	return output_is_standard(path) ? "standard output" : path;
}

bool output_is_file(const char *path, const char *input)
{
	struct stat out, in;

	if (output_is_standard(path) ? fstat(STDOUT_FILENO, &out) :
				       stat(path, &out))
		return false;
	return !(input ? stat(input, &in) : fstat(STDIN_FILENO, &in)) &&
	       S_ISREG(in.st_mode) && in.st_dev == out.st_dev &&
	       in.st_ino == out.st_ino;
}

/* A path such as /dev/fd/3 means that open file, which must not be replaced. */
static bool names_descriptor(const char *path)
{
	return !fnmatch("/dev/fd/*", path, 0) ||
	       !fnmatch("/dev/std*", path, 0) ||
	       !fnmatch("/proc/*/fd/*", path, 0);
}

void output_add_source(struct readers *readers, const char *input)
{
	struct stat in;

	if ((input ? stat(input, &in) : fstat(STDIN_FILENO, &in)) ||
	    !(S_ISREG(in.st_mode) || S_ISDIR(in.st_mode)) ||
	    (in.st_mode & 0044) == 0044)
		return;
	readers->no_group |= !(in.st_mode & 0040) ||
			     (readers->not_all && readers->group != in.st_gid);
	readers->not_all = true;
	readers->group = in.st_gid;
}

ssize_t output_peek(const char *path, char *start, size_t size,
		    struct report *report)
{
	struct input *old;
	struct stat status;
	size_t length = 0;
	ssize_t got = -1;

	if (output_is_standard(path) || names_descriptor(path) ||
	    stat(path, &status) || !S_ISREG(status.st_mode))
		return 0;
	old = input_open_once(path, report);
	while (old && length < size &&
	       (got = input_read(old, start + length, size - length)) > 0)
		length += got;
	input_close(old);
	return got < 0 ? -1 : (ssize_t)length;
}

static int spare_clock_log(const char *path, struct report *report)
{
	char start[sizeof(RAWCLOCK_LOG_MAGIC)] = "";

	if (output_peek(path, start, sizeof(start) - 1, report) < 0)
		return -1;
	if (strcmp(start, RAWCLOCK_LOG_MAGIC) != 0)
		return 0;
	return report_error(report, "%s: this is a clock log; name another",
			    path);
}

static int attach(struct output *out, const char *path, struct readers readers)
{
	const char *suffix;
	struct stat status;

	out->name = output_name(path);
	if (output_is_standard(path)) {
		out->fd = dup(STDOUT_FILENO);
		return out->fd < 0 ? -1 : 0;
	}
	out->replacing = !names_descriptor(path) &&
			 (stat(path, &status) || S_ISREG(status.st_mode));
	out->fd = out->replacing ? replace_begin(path, readers) :
				   open(path, O_WRONLY | O_APPEND);
	if (out->fd < 0)
		return -1;
	suffix = strrchr(path, '.');
	if (!suffix || strcasecmp(suffix, ".gz") != 0)
		return 0;
	out->gzip = gzdopen(dup(out->fd), "wb");
	return out->gzip ? 0 : -1;
}

struct output *output_open(const char *path, struct readers readers,
			   struct report *report)
{
	struct output *out;

	if (spare_clock_log(path, report))
		return NULL;
	out = calloc(1, sizeof(*out));
	if (!out) {
		report_error(report, "%s", strerror(errno));
		return NULL;
	}
	out->report = report;
	/* Let a limit on file size fail the write, and not kill the process. */
	signal(SIGXFSZ, SIG_IGN);
	if (attach(out, path, readers)) {
		fail(out);
		output_close(out, false);
		return NULL;
	}
	return out;
}

int output_write(struct output *out, const void *data, size_t size)
{
	const char *p = data;

	if (out->gzip)
		return gzfwrite(data, size, 1, out->gzip) ? 0 : fail(out);
	while (size) {
		ssize_t done = TEMP_FAILURE_RETRY(write(out->fd, p, size));

		if (done < 0)
			return fail(out);
		p += done;
		size -= done;
	}
	return 0;
}

int output_close(struct output *out, bool commit)
{
	int status = commit ? 0 : -1;

	if (out->gzip && gzclose(out->gzip) != Z_OK && !status)
		status = fail(out);
	if (out->replacing && !status && replace_commit(out->fd))
		status = fail(out);
	if (out->replacing)
		replace_finish();
	if (out->fd >= 0 && close(out->fd) && !status)
		status = fail(out);
	free(out);
	return status;
}
