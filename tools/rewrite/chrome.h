/* SPDX-License-Identifier: MIT */
/* Chrome's trace event JSON, where a time is baseTimeNanoseconds + ts. */
#ifndef CHROME_H
#define CHROME_H

#include "stamp.h"

/* A number in the input, by offsets, since the window moves. 0 if absent. */
struct field {
	uint64_t start;
	uint64_t end;
};

/* The members of one event that concern its time. */
struct event {
	struct field ts;
	struct field dur;
	bool metadata;
};

/* baseTimeNanoseconds in the input and in the output. */
struct base {
	int64_t from;
	int64_t to;
};

static inline const char *stream_at(const struct stream *s, uint64_t offset)
{
	return s->window + (offset - s->offset);
}

static inline struct span field_text(const struct stream *s, struct field field)
{
	return (struct span){ stream_at(s, field.start),
			      stream_at(s, field.end) };
}

/* Learn the base, while looking ahead. */
int chrome_read_base(struct stream *s, struct span text, struct base *base);

int chrome_rewrite_base(struct stream *s, struct span text,
			const struct base *base);
int chrome_rewrite_event(struct stream *s, const struct event *event,
			 const struct base *base);

/* The JSON starts after @preamble bytes. @s is still looking ahead. */
int chrome_rewrite(struct stream *s, size_t preamble);

#endif /* CHROME_H */
