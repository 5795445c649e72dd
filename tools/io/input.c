// SPDX-License-Identifier: MIT
/* A file or a pipe, gzipped or not, that can be read again from its start. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "input.h"
#include "temp.h"

#define PACKED_BLOCK (64 << 10)
#define WATCH_MS 250

/*
 * A pipe cannot seek, so its bytes are kept until the rewind. This many are kept
 * in memory, which is usually enough, and the rest in a temporary file.
 */
#define HEAD_MAX (1 << 20)

#define GZIP_MAGIC "\x1f\x8b"
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)

struct input {
	const char *name;
	struct report *report;
	int fd;
	off_t origin; /* where the input starts in a file; -1 for a pipe */
	uint64_t size;
	uint64_t done;
	bool ended;
	bool once; /* it was opened by input_open_once() */

	bool may_be_cut; /* gzip data may lack its end */
	bool is_cut; /* and a read has found that it does */
	bool keeping; /* what the pipe gives will be read again */
	bool holding; /* and that is so after a rewind too */
	uint64_t kept;
	struct buffer head;
	int rest; /* the temporary file, or -1 */

	input_watch_fn *watch;
	void *context;
	uint64_t unpacked;

	bool probed;
	bool gzip;
	z_stream z; /* its input holds the probed bytes of plain files too */

	unsigned char packed[PACKED_BLOCK];
};

static int fail(const struct input *in, const char *why)
{
	return report_error(in->report, "%s: %s", in->name, why);
}

static int fail_to_keep(const struct input *in)
{
	return report_error(
		in->report,
		"%s: cannot keep a copy in %s while looking ahead: %s; set TMPDIR, or name a file",
		in->name, temp_directory(), strerror(errno));
}

static int keep(struct input *in, const char *data, size_t size)
{
	off_t offset = (off_t)(in->kept - in->head.length);

	in->kept += size;
	if (in->kept <= HEAD_MAX) {
		buffer_add(&in->head, data, size);
		return in->head.failed ? fail(in, strerror(ENOMEM)) : 0;
	}
	if (in->rest < 0)
		in->rest = temp_open();
	if (in->rest < 0 || temp_write(in->rest, data, size, offset))
		return fail_to_keep(in);
	return 0;
}

static ssize_t replay(struct input *in, void *data, size_t size)
{
	ssize_t got = (ssize_t)(in->head.length - in->done);

	if (got > 0) {
		got = (size_t)got < size ? got : (ssize_t)size;
		memcpy(data, in->head.data + in->done, got);
		return got;
	}
	got = pread(in->rest, data, size, -got);
	return got > 0 ? got : fail_to_keep(in);
}

static ssize_t read_fresh(struct input *in, void *data, size_t size)
{
	struct pollfd pipe = { in->fd, .events = POLLIN };
	ssize_t got = 0;

	/* The watcher may lose interest while a pipe has nothing. */
	while (in->watch && in->origin < 0 && !in->ended &&
	       !poll(&pipe, 1, WATCH_MS))
		if (in->watch(in->context, in->unpacked, false))
			return -1;
	/* A terminal would wait for a second end of file. */
	if (!in->ended)
		got = TEMP_FAILURE_RETRY(read(in->fd, data, size));
	if (got < 0)
		return fail(in, strerror(errno));
	in->ended = !got;
	return in->keeping && keep(in, data, got) ? -1 : got;
}

static ssize_t read_raw(struct input *in, void *data, size_t size)
{
	ssize_t got = in->done < in->kept ? replay(in, data, size) :
					    read_fresh(in, data, size);

	if (got > 0)
		in->done += got;
	return got;
}

/* Read more input for zlib. Any that it has must start at @in->packed. */
static ssize_t read_packed(struct input *in)
{
	ssize_t got = read_raw(in, in->packed + in->z.avail_in,
			       sizeof(in->packed) - in->z.avail_in);

	in->z.next_in = in->packed;
	if (got > 0)
		in->z.avail_in += got;
	return got;
}

int input_is_gzipped(struct input *in)
{
	ssize_t got = 1;

	while (!in->probed && got > 0 && in->z.avail_in < 2)
		got = read_packed(in);
	if (!in->probed)
		in->gzip = in->z.avail_in >= 2 &&
			   !memcmp(in->packed, GZIP_MAGIC, 2);
	in->probed = true;
	return got < 0 ? -1 : in->gzip;
}

/*
 * gzread() would do this, but it waits until its buffer is full, and cannot be
 * given the bytes that were kept of a pipe.
 */
static ssize_t read_gzip(struct input *in, void *data, size_t size)
{
	z_stream *z = &in->z;

	z->next_out = data;
	z->avail_out = size;
	for (;;) {
		ssize_t got;
		int status;

		/* Zeros may pad the data. Only a single pass lets other bytes follow. */
		for (; !z->total_in && z->avail_in && !*z->next_in;
		     z->avail_in--)
			z->next_in++;
		if (in->once && !z->total_in && z->avail_in &&
		    *z->next_in != *GZIP_MAGIC)
			return 0;
		status = inflate(z, Z_NO_FLUSH);
		if (status == Z_STREAM_END)
			status = inflateReset(z);
		if (status != Z_OK && status != Z_BUF_ERROR)
			return report_error(in->report,
					    "%s: damaged gzip data: %s",
					    in->name, z->msg ?: zError(status));
		if (z->avail_out < size)
			return (ssize_t)(size - z->avail_out);
		got = z->avail_in ?: read_packed(in);
		in->is_cut = !got && z->total_in;
		if (in->is_cut && !in->may_be_cut)
			return fail(in, "the gzip data is cut off");
		if (got <= 0)
			return got;
	}
}

ssize_t input_read(struct input *in, void *data, size_t size)
{
	int gzipped = input_is_gzipped(in);

	if (gzipped)
		return gzipped < 0 ? -1 : read_gzip(in, data, size);
	if (!in->z.avail_in)
		return read_raw(in, data, size);
	if (size > in->z.avail_in)
		size = in->z.avail_in;
	memcpy(data, in->z.next_in, size);
	in->z.next_in += size;
	in->z.avail_in -= size;
	return (ssize_t)size;
}

void input_allow_cut(struct input *in)
{
	in->may_be_cut = true;
}

bool input_is_cut(const struct input *in)
{
	return in->is_cut;
}

static ssize_t read_stream(void *context, void *data, size_t size)
{
	struct input *in = context;
	ssize_t got = input_read(in, data, size);

	in->unpacked += got > 0 ? got : 0;
	return in->watch && in->watch(in->context, in->unpacked, !got) ? -1 :
									 got;
}

static int rewind_stream(void *context)
{
	struct input *in = context;

	in->unpacked = 0;
	in->done = 0;
	in->keeping &= in->holding;
	in->probed = false;
	in->z.avail_in = 0;
	inflateReset(&in->z);
	if (in->origin < 0)
		return 0;
	in->ended = false;
	if (lseek(in->fd, in->origin, SEEK_SET) < 0)
		return fail(in, strerror(errno));
	return 0;
}

void input_hold(struct input *in)
{
	in->holding = true;
}

int input_restart(struct input *in)
{
	int status = rewind_stream(in);

	in->holding = false;
	return status;
}

static bool jump_stream(void *context, size_t size)
{
	struct input *in = context;

	return !in->gzip && !in->z.avail_in && in->size > in->done + size &&
	       lseek(in->fd, -(off_t)size, SEEK_END) >= 0;
}

static bool is_stream_cut(void *context)
{
	return input_is_cut(context);
}

struct byte_stream input_stream(struct input *in, input_watch_fn *watch,
				void *context)
{
	in->watch = watch;
	in->context = context;
	return (struct byte_stream){ in->name,	    in,		 read_stream,
				     rewind_stream, jump_stream, is_stream_cut };
}

/* Open the file of @in's name if @fd is negative. */
static int attach(struct input *in, int fd)
{
	struct stat status;

	in->fd = fd < 0 ? open(in->name, O_RDONLY | O_CLOEXEC) :
			  fcntl(fd, F_DUPFD_CLOEXEC, 0);
	if (in->fd < 0 || fstat(in->fd, &status))
		return fail(in, strerror(errno));
	/* Files in tracefs have size 0 and may not seek: treat them as pipes. */
	in->origin = S_ISREG(status.st_mode) && status.st_size ?
			     lseek(in->fd, 0, SEEK_CUR) :
			     -1;
	in->keeping = in->origin < 0 && !in->once;
	if (in->origin >= 0 && status.st_size > in->origin)
		in->size = status.st_size - in->origin;
	if (inflateInit2(&in->z, GZIP_WINDOW_BITS) != Z_OK)
		return fail(in, strerror(ENOMEM));
	return 0;
}

static struct input *create(int fd, const char *name, bool once,
			    struct report *report)
{
	struct input *in = calloc(1, sizeof(*in));

	if (!in) {
		report_error(report, "%s", strerror(errno));
		return NULL;
	}
	in->name = name;
	in->report = report;
	in->once = once;
	in->may_be_cut = once;
	in->rest = -1;
	if (attach(in, fd)) {
		input_close(in);
		return NULL;
	}
	return in;
}

struct input *input_open(const char *path, struct report *report)
{
	if (!path || !strcmp(path, "-"))
		return input_open_fd(STDIN_FILENO, "standard input", report);
	return create(-1, path, false, report);
}

struct input *input_open_fd(int fd, const char *name, struct report *report)
{
	return create(fd, name, false, report);
}

struct input *input_open_once(const char *path, struct report *report)
{
	return create(-1, path, true, report);
}

void input_close(struct input *in)
{
	if (!in)
		return;
	inflateEnd(&in->z);
	if (in->rest >= 0)
		close(in->rest);
	if (in->fd >= 0)
		close(in->fd);
	buffer_free(&in->head);
	free(in);
}

void input_report_to(struct input *in, struct report *report)
{
	in->report = report;
}

const char *input_name(const struct input *in)
{
	return in->name;
}

int input_percent(const struct input *in)
{
	return in->size && in->done <= in->size ?
		       (int)(in->done * 100 / in->size) :
		       -1;
}
