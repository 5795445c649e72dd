// SPDX-License-Identifier: MIT
/* Each pack_X() here has an unpack_X() that reads the same things in order. */
#include "body.h"
#include "varint.h"

static inline void pack_text(struct buffer *out, struct slice text)
{
	varint_add(out, slice_length(text));
	buffer_add(out, text.start, slice_length(text));
}

static inline struct slice unpack_text(const char **p)
{
	size_t length = varint_read(p);

	*p += length;
	return (struct slice){ *p - length, *p };
}

static bool has_bytes(enum value_type type)
{
	return type == VALUE_TEXT || type == VALUE_JSON;
}

static void pack_value(struct buffer *out, const struct value *value)
{
	varint_add(out, value->type);
	if (has_bytes(value->type))
		pack_text(out, value->text);
	else
		varint_add(out, value->natural);
}

static void unpack_value(const char **p, struct value *value)
{
	value->type = varint_read(p);
	if (has_bytes(value->type))
		value->text = unpack_text(p);
	else
		value->natural = varint_read(p);
}

static void pack_task(struct buffer *out, const struct task *task)
{
	pack_text(out, task->name);
	varint_add(out, (uint32_t)task->tid);
	varint_add(out, (uint32_t)task->priority);
}

static void unpack_task(const char **p, struct task *task)
{
	task->name = unpack_text(p);
	task->tid = (int32_t)varint_read(p);
	task->priority = (int32_t)varint_read(p);
}

static void pack_sched(struct buffer *out, const struct event *event)
{
	varint_add(out, event->cpu);
	pack_task(out, &event->sched.prev);
	pack_task(out, &event->sched.next);
	varint_add(out, event->sched.prev_state);
	varint_add(out, event->sched.target_cpu);
}

static void unpack_sched(const char *p, struct event *event)
{
	event->cpu = (int32_t)varint_read(&p);
	unpack_task(&p, &event->sched.prev);
	unpack_task(&p, &event->sched.next);
	event->sched.prev_state = varint_read(&p);
	event->sched.target_cpu = varint_read(&p);
}

static void pack_sample(struct buffer *out, const struct event *event)
{
	pack_text(out, event->name);
	varint_add(out, event->cpu + 1U);
	varint_add(out, event->id);
}

static void unpack_sample(const char *p, struct event *event)
{
	event->name = unpack_text(&p);
	event->cpu = (int32_t)(varint_read(&p) - 1);
	event->id = varint_read(&p);
}

/*
 * A flame graph goes by function, so an address is kept only where the function is
 * unknown. That makes far fewer different stacks. Most frames have the module of
 * the one before, which is written as 0 in place of the length plus 1.
 */
void body_pack_stack(struct buffer *out, const struct event *event)
{
	struct slice module = slice_of("");

	varint_add(out, event->frame_count);
	for (size_t i = 0; i < event->frame_count; i++) {
		const struct frame *frame = &event->frames[i];
		size_t length = slice_length(frame->module);

		pack_text(out, frame->function);
		if (!slice_length(frame->function))
			varint_add(out, frame->address);
		if (length == slice_length(module) &&
		    (!length ||
		     !memcmp(frame->module.start, module.start, length))) {
			varint_add(out, 0);
			continue;
		}
		module = frame->module;
		varint_add(out, length + 1);
		buffer_add(out, module.start, length);
	}
}

int body_unpack_stack(struct event *event, const char *p, struct buffer *room)
{
	struct slice module = slice_of("");
	struct frame *frames;

	event->frame_count = varint_read(&p);
	room->length = 0;
	if (!buffer_reserve(room, event->frame_count * sizeof(*frames)))
		return -1;
	frames = (void *)room->data;
	event->frames = frames;
	for (size_t i = 0; i < event->frame_count; i++) {
		struct slice function = unpack_text(&p);
		uint64_t address = slice_length(function) ? 0 : varint_read(&p);
		size_t length = varint_read(&p);

		if (length) {
			module = (struct slice){ p, p + length - 1 };
			p = module.end;
		}
		frames[i] = (struct frame){ function, module, address };
	}
	return 0;
}

/* The args come last, and an end has nothing else, so that it can be appended. */
static void pack_slice(struct buffer *out, const struct event *event)
{
	if (event->kind != EVENT_END) {
		pack_text(out, event->name);
		pack_text(out, event->category);
		varint_add(out, event->flow_in);
		varint_add(out, event->flow_out);
		if (event->flow_out)
			varint_add(out, event->more_flows);
	}
	for (size_t i = 0; i < event->arg_count; i++) {
		pack_text(out, event->args[i].name);
		pack_value(out, &event->args[i].value);
	}
}

static int unpack_slice(struct slice body, struct event *event,
			struct buffer *room)
{
	const char *p = body.start;

	event->name = unpack_text(&p);
	event->category = unpack_text(&p);
	event->flow_in = varint_read(&p);
	event->flow_out = varint_read(&p);
	event->more_flows = event->flow_out ? varint_read(&p) : 0;
	for (room->length = 0; p < body.end;
	     room->length += sizeof(struct arg)) {
		struct arg *arg;

		if (!buffer_reserve(room, sizeof(*arg)))
			return -1;
		arg = (void *)(room->data + room->length);
		arg->name = unpack_text(&p);
		unpack_value(&p, &arg->value);
	}
	event->args = (void *)room->data;
	event->arg_count = room->length / sizeof(struct arg);
	return 0;
}

void body_pack(struct buffer *out, const struct event *event)
{
	switch (event->kind) {
	case EVENT_COUNTER:
		pack_value(out, &event->value);
		break;
	case EVENT_SAMPLE:
		pack_sample(out, event);
		break;
	case EVENT_SWITCH:
	case EVENT_WAKING:
	case EVENT_GAP:
		pack_sched(out, event);
		break;
	case EVENT_LOG:
		pack_text(out, event->name);
		varint_add(out, event->row);
		varint_add(out, event->level);
		varint_add(out, (uint32_t)event->pid);
		varint_add(out, event->rank + 1U);
		break;
	default:
		pack_slice(out, event);
	}
}

int body_unpack(struct event *event, struct slice body, struct buffer *room)
{
	const char *p = body.start;

	switch (event->kind) {
	case EVENT_COUNTER:
		unpack_value(&p, &event->value);
		return 0;
	case EVENT_SAMPLE:
		unpack_sample(p, event);
		return 0;
	case EVENT_SWITCH:
	case EVENT_WAKING:
	case EVENT_GAP:
		unpack_sched(p, event);
		return 0;
	case EVENT_LOG:
		event->name = unpack_text(&p);
		event->row = varint_read(&p);
		event->level = varint_read(&p);
		event->pid = (int32_t)varint_read(&p);
		event->rank = (int32_t)(varint_read(&p) - 1);
		return 0;
	default:
		return unpack_slice(body, event, room);
	}
}
