// SPDX-License-Identifier: MIT
/* A binary file that a parser reads once, in order and in small pieces. */
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "binfile.h"

const char *binfile_path(const char *name)
{
	return !strcmp(name, "-") ? "/dev/stdin" : name;
}

void binfile_open_memory(struct binfile *in, const char *name, const void *data,
			 size_t size, struct report *report)
{
	*in = (struct binfile){
		.name = name,
		.report = report,
		.next = data,
		.left = size,
	};
}

int binfile_open(struct binfile *in, const char *path, struct report *report)
{
	*in = (struct binfile){ .name = path, .report = report };
	in->input = input_open_once(path, report);
	return in->input ? 0 : -1;
}

void binfile_close(struct binfile *in)
{
	input_close(in->input);
	in->input = NULL;
}

/* Fill the empty buffer. Returns false if the file has no more to give. */
static bool refill(struct binfile *in)
{
	ssize_t got;

	if (!in->input)
		return false;
	got = input_read(in->input, in->buffer, sizeof(in->buffer));
	if (got <= 0) {
		in->failed = got < 0;
		in->cut = input_is_cut(in->input);
		binfile_close(in);
		return false;
	}
	in->next = in->buffer;
	in->left = got;
	return true;
}

int binfile_peek(struct binfile *in)
{
	return in->left || refill(in) ? *in->next : EOF;
}

size_t binfile_read(struct binfile *in, void *data, size_t size)
{
	size_t done = 0;

	while (done < size && (in->left || refill(in))) {
		size_t part = size - done < in->left ? size - done : in->left;

		memcpy((uint8_t *)data + done, in->next, part);
		in->next += part;
		in->left -= part;
		done += part;
	}
	in->offset += done;
	return done;
}

int binfile_refuse(const struct binfile *in, uint64_t offset,
		   const char *format, ...)
{
	char cause[256];
	va_list args;

	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	return report_error(in->report, "%s: byte %" PRIu64 ": %s", in->name,
			    offset, cause);
}

void binfile_warn_cut(const struct binfile *in, uint64_t offset,
		      const char *what)
{
	if (offset == in->offset) {
		report_warning(
			in->report,
			"warning: %s: byte %" PRIu64
			": the file is cut off inside its gzip data; any later %s is lost",
			in->name, offset, what);
		return;
	}
	report_warning(
		in->report,
		"warning: %s: byte %" PRIu64
		": the file is cut off inside a %s; ignoring that tail of %" PRIu64
		" bytes",
		in->name, offset, what, in->offset - offset);
}
