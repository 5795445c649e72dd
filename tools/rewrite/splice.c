// SPDX-License-Identifier: MIT
/* Copy an input to a buffered output, with some of its numbers replaced. */
#include "common/decimal.h"
#include "splice.h"

static int write_out(struct splicer *s, const char *data, size_t size)
{
	if (size && !s->failed)
		s->failed = s->sink.write(s->sink.context, data, size);
	return s->failed ? -1 : 0;
}

int splice_flush(struct splicer *s)
{
	size_t size = s->used;

	s->used = 0;
	return write_out(s, s->buffer, size);
}

/* This always leaves room in the buffer for one number. */
static inline int append(struct splicer *s, const char *data, size_t size)
{
	char *to = s->buffer + s->used;

	if (s->used + size + DECIMAL_MAX > sizeof(s->buffer))
		return splice_flush(s) ? -1 : write_out(s, data, size);
	s->used += size;
	memcpy(to, data, size);
	return 0;
}

int splice_copy(struct splicer *s, const char *end)
{
	const char *start = s->next;

	s->next = end;
	return s->failed ? -1 : append(s, start, end - start);
}

int splice_number(struct splicer *s, struct slice old, int64_t value,
		  int decimals)
{
	const char *start = s->next;

	s->next = old.end;
	if (append(s, start, old.start - start))
		return -1;
	s->used += decimal_print(s->buffer + s->used, value, decimals);
	return 0;
}

int splice_text(struct splicer *s, struct slice old, const char *text,
		size_t size)
{
	if (splice_copy(s, old.start))
		return -1;
	s->next = old.end;
	return append(s, text, size);
}
