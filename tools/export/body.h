/* SPDX-License-Identifier: MIT */
/*
 * The body of an event is all that is not needed to sort it: its names, its
 * args and so on. It is packed into bytes, so that it can wait on disk.
 */
#ifndef EXPORT_BODY_H
#define EXPORT_BODY_H

#include "common/buffer.h"
#include "input/event.h"

/* Append the body of @event to @out. That of an end continues that of its begin. */
void body_pack(struct buffer *out, const struct event *event);

/*
 * Fill in the body of @event, whose kind is set. Its text then points into @body,
 * and its args into @room. Returns 0, or -1 if out of memory.
 */
int body_unpack(struct event *event, struct slice body, struct buffer *room);

/*
 * The same for the frames of a sample. Many samples share them, so they are not in
 * the body, which holds the sample's @id in their place.
 */
void body_pack_stack(struct buffer *out, const struct event *event);
int body_unpack_stack(struct event *event, const char *p, struct buffer *room);

#endif /* EXPORT_BODY_H */
