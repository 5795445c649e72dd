// SPDX-License-Identifier: MIT
/*
 * The listing has one text line for each event, for grep and for the eye:
 *
 *	SECONDS INPUT [TRACK] WHAT
 *
 * A log's lines stand as they were, with no track, and each gets the prefix.
 */
#include <inttypes.h>

#include "export.h"
#include "marks.h"

static void add_number(struct buffer *out, int64_t value, int decimals)
{
	if (buffer_reserve(out, DECIMAL_MAX))
		out->length +=
			decimal_print(out->data + out->length, value, decimals);
}

static bool is_control(char c)
{
	return ((uint8_t)c < ' ' && c != '\t') || c == 0x7f;
}

/* Control characters would break the line, or give orders to a terminal. */
static void add_safely(struct buffer *out, struct slice text)
{
	while (text.start != text.end) {
		const char *p = text.start;

		while (p < text.end && !is_control(*p))
			p++;
		buffer_add(out, text.start, p - text.start);
		if (p == text.end)
			return;
		if (*p == '\n')
			buffer_add_text(out, "\\n");
		else
			buffer_printf(out, "\\x%02x", *p);
		text.start = p + 1;
	}
}

static void add_field(struct buffer *out, const char *prefix, int64_t value)
{
	buffer_add_text(out, prefix);
	add_number(out, value, 0);
}

static void add_value(struct buffer *out, const struct value *value)
{
	if (value->type == VALUE_INT)
		add_number(out, value->integer, 0);
	else if (value->type == VALUE_UINT)
		buffer_printf(out, "%" PRIu64, value->natural);
	else if (value->type == VALUE_REAL)
		buffer_printf(out, "%.15g", value->real);
	else if (value->type == VALUE_BOOL)
		buffer_add_text(out, value->integer ? "true" : "false");
	else
		add_safely(out, value->text);
}

static void add_prefix(struct export_run *run, const struct part *part,
		       const struct record *record)
{
	struct buffer *out = &run->out;

	add_number(out, record->time, SCALE_SECONDS);
	buffer_add_text(out, " ");
	add_safely(out, slice_of(part->name));
	buffer_add_text(out, " ");
}

static void add_track_name(struct export_run *run, uint16_t part,
			   uint32_t number)
{
	const struct track *track = &run->store->parts[part].tracks.all[number];
	uint32_t member = run->census.parts[part].members[number];
	const struct member *known = &run->census.members[member];
	const char *name = known->name ?: track->name ?: track->key;

	if (!name)
		name = track->kind == TRACK_THREAD ? "thread" : "process";
	add_safely(&run->out, slice_of(name));
	if (!track->key && track->id != PID_WRITER)
		add_field(&run->out, " ", track->id);
}

/* A thread's id says enough, but a named track needs its parent too. */
static void add_track(struct export_run *run, const struct part *part,
		      const struct record *record)
{
	const struct track *track = &part->tracks.all[record->track];

	buffer_add_text(&run->out, "[");
	if (track->key && track->parent) {
		add_track_name(run, part->number, track->parent);
		buffer_add_text(&run->out, " / ");
	}
	add_track_name(run, part->number, record->track);
	buffer_add_text(&run->out, "] ");
}

static void add_slice(struct buffer *out, const struct event *event)
{
	add_safely(out, event->name);
	if (event->end == END_NEVER) {
		buffer_add_text(out, " (unfinished)");
	} else if (event->kind == EVENT_SLICE) {
		buffer_add_text(out, " (");
		add_number(out, event->end - event->time, SCALE_SECONDS);
		buffer_add_text(out, " s)");
	}
	for (size_t i = 0; i < event->arg_count; i++) {
		buffer_add_text(out, " ");
		add_safely(out, event->args[i].name);
		buffer_add_text(out, "=");
		add_value(out, &event->args[i].value);
	}
}

/* The stack is folded as for a flame graph: outermost first, with semicolons. */
static void add_sample(struct export_run *run, struct part *part,
		       struct event sample)
{
	struct buffer *out = &run->out;

	add_safely(out, sample.name);
	buffer_add_text(out, " sample");
	if (part_get_stack(part, &sample)) {
		out->failed = true;
		return;
	}
	for (size_t i = sample.frame_count; i--;) {
		const struct frame *frame = &sample.frames[i];

		buffer_add_text(out, i + 1 == sample.frame_count ? " " : ";");
		if (slice_length(frame->function))
			add_safely(out, frame->function);
		else
			buffer_printf(out, "%#" PRIx64, frame->address);
	}
}

static void add_task(struct buffer *out, const struct task *task)
{
	add_safely(out, task->name);
	add_field(out, " ", task->tid);
}

static void add_switch(struct buffer *out, const struct event *event)
{
	static const char letters[] = "SDTtXZPI";
	uint32_t state = event->sched.prev_state;

	add_field(out, "sched_switch on CPU ", event->cpu);
	buffer_add_text(out, ": ");
	add_task(out, &event->sched.prev);
	buffer_add_text(out, state & 0xff ? " " : " R");
	for (int i = 0; letters[i]; i++)
		if (state >> i & 1)
			buffer_add(out, &letters[i], 1);
	buffer_add_text(out, state & 0x100 ? "+ ==> " : " ==> ");
	add_task(out, &event->sched.next);
}

static void add_waking(struct buffer *out, const struct event *event)
{
	add_field(out, "sched_waking on CPU ", event->cpu);
	buffer_add_text(out, ": ");
	add_task(out, &event->sched.next);
	add_field(out, " for CPU ", event->sched.target_cpu);
}

static void add_flow(struct buffer *out, const struct event *event)
{
	static const char *const points[] = {
		[FLOW_START] = "starts",
		[FLOW_STEP] = "passes",
		[FLOW_END] = "ends",
		[FLOW_END_AT_NEXT] = "ends",
	};

	buffer_printf(out, "flow %" PRIx64 " %s", event->id,
		      points[event->flow]);
}

static void write_message(struct export_run *run, const struct part *part,
			  const struct record *record, struct slice text)
{
	const char *newline;

	do {
		newline = memchr(text.start, '\n', slice_length(text));
		add_prefix(run, part, record);
		add_safely(&run->out,
			   (struct slice){ text.start, newline ?: text.end });
		buffer_add_text(&run->out, "\n");
		text.start = newline ? newline + 1 : text.end;
	} while (newline);
}

static void write_event(struct export_run *run, struct part *part,
			const struct record *record, const struct event *event)
{
	struct buffer *out = &run->out;

	if (event->kind == EVENT_LOG) {
		write_message(run, part, record, event->name);
		return;
	}
	add_prefix(run, part, record);
	add_track(run, part, record);
	if (event->kind == EVENT_COUNTER)
		add_value(out, &event->value);
	else if (event->kind == EVENT_SAMPLE)
		add_sample(run, part, *event);
	else if (event->kind == EVENT_SWITCH)
		add_switch(out, event);
	else if (event->kind == EVENT_WAKING)
		add_waking(out, event);
	else if (event->kind == EVENT_GAP)
		add_field(out, "a gap starts on CPU ", event->cpu);
	else if (event->kind == EVENT_FLOW)
		add_flow(out, event);
	else
		add_slice(out, event);
	buffer_add_text(out, "\n");
}

static int write_record(void *context, struct part *part, struct record *record)
{
	struct export_run *run = context;
	struct event event;

	if (part_get_marked(run->store, part, record, &event))
		return -1;
	write_event(run, part, record, &event);
	run->done++;
	return export_drain(run);
}

int export_listing(struct export_run *run)
{
	for (size_t i = 0; i < run->store->part_count; i++)
		part_trim(&run->store->parts[i], false);
	return store_each(run->store, PARTS_ALL, write_record, run);
}
