// SPDX-License-Identifier: MIT
/* A binary file that is read once, in order, by a parser that names offsets. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <zlib.h>

#include "common/cli.h"
#include "infile.h"

static ssize_t read_gz(void *gz, char *buf, size_t size)
{
	int got = gzread(gz, buf, size > BUFSIZ ? BUFSIZ : size);
	int cause = Z_OK;

	if (got < 0)
		gzerror(gz, &cause);
	if (cause != Z_OK && cause != Z_ERRNO)
		errno = EBADMSG;
	return got;
}

static int close_gz(void *gz)
{
	gzclose(gz);
	return 0;
}

const char *infile_path(const char *name)
{
	return !strcmp(name, "-") ? "/dev/stdin" : name;
}

int infile_open(struct infile *in, const char *path)
{
	cookie_io_functions_t calls = { .read = read_gz, .close = close_gz };
	gzFile gz = gzopen(path, "rbe");

	*in = (struct infile){ .name = path };
	if (gz)
		in->file = fopencookie(gz, "r", calls);
	if (in->file)
		return 0;
	cli_warn("%s: %s", path, strerror(errno));
	gzclose(gz);
	return -1;
}

int infile_peek(struct infile *in)
{
	return ungetc(getc(in->file), in->file);
}

size_t infile_read(struct infile *in, void *buf, size_t size)
{
	size_t got = fread(buf, 1, size, in->file);

	in->offset += got;
	return got;
}

int infile_error(const struct infile *in)
{
	if (!ferror(in->file))
		return 0;
	cli_warn("%s: %s", in->name,
		 errno == EBADMSG ? "damaged gzip data" : strerror(errno));
	return -1;
}

int infile_refuse(const struct infile *in, uint64_t offset, const char *format,
		  ...)
{
	char cause[256];
	va_list args;

	if (infile_error(in))
		return -1;
	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	cli_warn("%s: byte %" PRIu64 ": %s", in->name, offset, cause);
	return -1;
}

void infile_cut(const struct infile *in, uint64_t offset, const char *what)
{
	if (!in->quiet)
		cli_warn(
			"warning: %s: byte %" PRIu64
			": the file is cut off inside a %s; ignoring that tail of %" PRIu64
			" bytes",
			in->name, offset, what, in->offset - offset);
}
