// SPDX-License-Identifier: MIT
/* Take the items of an input, and write them with their timestamps converted. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "import/logs/date.h"
#include "rewrite.h"

#define HINT_NANOSECONDS \
	" (a number with no decimals is read as nanoseconds; see --unit)"
#define HINT_ZONE " (the date has no zone; see --zone)"

/* Until something is converted, the input may still be refused as a whole. */
#define HELD_BACK_MAX (2 * WINDOW_BLOCK)

#define WARNING_BASE \
	"warning: viewers ignore the base time, so they will show this trace years away from others in Unix time; use 'rawclock merge', or convert them all --to monotonic"

/* Put @value in place of @text, in units of 10^@scale, and spelled as @stamp is. */
struct edit {
	struct slice text;
	int64_t value;
	int scale;
	const struct stamp *stamp;
};

/**
 * struct rewriter - a rewrite in progress
 * @in: the input
 * @conversion: converts its times
 * @to: the domain of the output
 * @coarse: see struct rewrite_options
 * @converted: at least one value was converted
 * @count: the number of @edits
 * @edits: the changes to the current item, in the order of its text. They are
 *	made only when all of them are known, so a refused item leaves no trace.
 * @skipped: the number of events that --skip has left out
 * @first_skipped: the place of the first of them, and the cause
 * @dropping: the latest event was left out, so the lines that continue it go too
 * @list_is_empty: all events of the present JSON list so far were left out
 * @next: the first byte in the window that is neither copied nor replaced
 * @out: output that waits to be written
 * @sink: takes it
 */
struct rewriter {
	struct import in;
	struct conversion conversion;
	const struct domain *to;
	int coarse;
	bool converted;
	int count;
	struct edit edits[2 * ITEM_MAX_STAMPS];
	uint64_t skipped;
	char first_skipped[1024];
	bool dropping;
	bool list_is_empty;
	const char *next;
	struct buffer out;
	struct byte_sink sink;
};

/*
 * The time that the output's timestamps count from. Viewers ignore the base, so with
 * a base of 0 the output lines up with other traces. But they read timestamps as
 * doubles, in which Unix time would lose its nanoseconds.
 */
static int64_t new_base(const struct rewriter *r)
{
	return r->to->is_wall ? r->in.base : 0;
}

/* Round to the nearest multiple of @step. Returns false if that overflows. */
static bool round_to(int64_t *value, int64_t step)
{
	int64_t rest = *value % step;

	*value -= rest;
	if (2 * rest >= step)
		return !__builtin_add_overflow(*value, step, value);
	if (2 * rest < -step)
		return !__builtin_sub_overflow(*value, step, value);
	return true;
}

/* What may have led to a value of @stamp that lies outside the clock log. */
static const char *hint_for(const struct rewriter *r, const struct stamp *stamp)
{
	if (stamp->dates)
		return stamp->dates->match.zone.kind ? "" : HINT_ZONE;
	if (stamp->scale == SCALE_NANOSECONDS && !r->in.options.ticks &&
	    !input_has(&r->in.options.input, INPUT_UNIT))
		return HINT_NANOSECONDS;
	return "";
}

/* Returns 0 if --skip is to leave out the @item whose @stamp was refused, or -1. */
static int refuse(struct rewriter *r, const struct item *item,
		  const struct stamp *stamp)
{
	const struct conversion *c = &r->conversion;

	if (input_has(&r->in.options.input, INPUT_SKIP) &&
	    conversion_can_skip(c) && item->kind == ITEM_EVENT)
		return 0;
	if (c->at_end)
		return import_fail_at(&r->in, stamp->duration.start, "%s",
				      c->cause);
	return import_fail_at(
		&r->in, stamp->text.start, "%s%s", c->cause,
		c->refusal == TIMELINE_OUTSIDE ? hint_for(r, stamp) : "");
}

static inline void add_edit(struct rewriter *r, const struct stamp *stamp,
			    struct slice text, int64_t value)
{
	struct edit *slot = &r->edits[r->count++];

	for (; slot > r->edits && slot[-1].text.start > text.start; slot--)
		slot[0] = slot[-1];
	*slot = (struct edit){ text, value,
			       r->to->counts_ticks ? 0 : stamp->scale, stamp };
}

/*
 * A new duration is the distance from the converted start to the converted end, so
 * that events that nested or touched still do. Returns 1, or as refuse() does.
 */
static inline int plan_stamp(struct rewriter *r, const struct item *item,
			     const struct stamp *stamp)
{
	int64_t time = stamp->value, step, length;
	int64_t end = stamp->duration.start ? stamp->end : time;
	int64_t old_length = end - time;

	if (!convert_event(&r->conversion, &time, &end))
		return refuse(r, item, stamp);
	r->converted = true;
	step = r->coarse ? (int64_t)decimal_power(r->coarse) : 0;
	if (step && (!round_to(&time, step) || !round_to(&end, step)))
		return import_refuse(&r->in, stamp->text,
				     "gives a result out of range");
	if (__builtin_sub_overflow(end, time, &length) ||
	    __builtin_sub_overflow(time, new_base(r), &time))
		return import_refuse(&r->in, stamp->text, TIME_OUT_OF_RANGE);

	if (old_length && (length != old_length ||
			   r->in.options.ticks != r->to->counts_ticks))
		add_edit(r, stamp, stamp->duration, length);
	add_edit(r, stamp, stamp->text, time);
	return 1;
}

/* Copy the input up to @old, and leave @old out. */
static inline void cut_out(struct rewriter *r, struct slice old)
{
	buffer_add(&r->out, r->next, old.start - r->next);
	r->next = old.end;
}

static void make_edit(struct rewriter *r, const struct edit *edit)
{
	int coarse = r->coarse, decimals = edit->scale;
	int64_t digits = edit->value;
	size_t length;
	char *text;

	/*
	 * Leave out the decimals that rounding has made zero. If the base is
	 * not round, they are not zero in the distance from it, and they stay.
	 */
	if (coarse) {
		int dropped = coarse < decimals ? coarse : decimals;
		int64_t step = (int64_t)decimal_power(dropped);

		if (digits % step == 0) {
			digits /= step;
			decimals -= dropped;
		}
	}
	cut_out(r, edit->text);
	if (!buffer_reserve(&r->out, DATE_PRINT_MAX + DECIMAL_MAX))
		return;
	text = r->out.data + r->out.length;
	if (edit->stamp->dates && r->to->is_wall)
		length = date_print(text, edit->stamp, edit->value);
	else
		length = decimal_print(text, digits, decimals);
	if (edit->stamp->comma && !edit->stamp->dates && decimals)
		text[length - decimals - 1] = ',';
	r->out.length += length;
}

static void rewrite_base(struct rewriter *r, const struct stamp *stamp)
{
	if (new_base(r))
		import_warn_at(&r->in, NULL, "%s", WARNING_BASE);
	if (stamp->value != new_base(r))
		make_edit(r,
			  &(struct edit){ stamp->text, new_base(r), 0, stamp });
}

/* In a JSON list, an event takes the comma before it along, or else the next. */
static int skip_event(struct rewriter *r, const struct item *item,
		      const char *cause)
{
	struct slice text = item->text;

	if (!r->skipped++)
		snprintf(r->first_skipped, sizeof(r->first_skipped),
			 "line %" PRIu64 ": %s",
			 window_row(&r->in.window, text.start), cause);
	r->dropping = true;
	if (item->comma)
		text.start = r->in.window.next;
	else
		r->list_is_empty = true;
	cut_out(r, text);
	return 0;
}

static int take_item(struct import *in, const struct item *item)
{
	struct rewriter *r = in->sink.context;

	if (item->kind == ITEM_REJECTED)
		return skip_event(r, item, in->rejection);
	if (item->kind == ITEM_SEQUEL && r->dropping)
		cut_out(r, item->text);
	if (item->kind == ITEM_BASE)
		rewrite_base(r, item->stamps);
	if (item->kind == ITEM_SEQUEL || item->kind == ITEM_BASE)
		return 0;

	if (item->count && conversion_is_stale(&r->conversion, in) &&
	    conversion_adapt(&r->conversion, in, item->stamps->value, 0))
		return -1;
	r->count = 0;
	for (int i = 0; i < item->count; i++) {
		int status = plan_stamp(r, item, &item->stamps[i]);

		if (status <= 0)
			return status ?:
					skip_event(r, item, r->conversion.cause);
	}
	if (r->list_is_empty && item->comma)
		cut_out(r, (struct slice){ item->comma, item->comma + 1 });
	r->list_is_empty = false;
	r->dropping = false;
	for (int i = 0; i < r->count; i++)
		make_edit(r, &r->edits[i]);
	return 0;
}

static int flush(struct rewriter *r)
{
	size_t size = r->out.length;

	if (r->out.failed)
		return report_no_memory(r->in.report);
	r->out.length = 0;
	/* If this fails, there is no second try. */
	r->out.failed = size &&
			r->sink.write(r->sink.context, r->out.data, size);
	return -r->out.failed;
}

/* The importer may block now, and someone who follows a live trace wants the results. */
static int take_pause(struct import *in)
{
	struct rewriter *r = in->sink.context;

	cut_out(r, (struct slice){ in->window.next, in->window.next });
	r->next = in->window.data;
	return r->converted || r->out.length > HELD_BACK_MAX ? flush(r) : 0;
}

static int rewrite_all(struct rewriter *r)
{
	struct import *in = &r->in;
	uint64_t bound;
	int status;

	r->next = in->window.data;
	status = import_read(in);
	status |= conversion_end(&r->conversion, status ? NULL : in, &bound);
	/* After a failure, what came before it is still written. */
	if (((!status || r->converted) && take_pause(in)) || status)
		return -1;

	if (r->skipped)
		import_warn_at(
			in, NULL,
			"warning: skipped %" PRIu64
			" %s that cannot be converted; the first is in %s",
			r->skipped, r->skipped == 1 ? "event" : "events",
			r->first_skipped);
	/* This often means that the program before us in a pipe has failed. */
	if (!r->converted)
		import_warn_at(in, NULL, "warning: nothing to convert");
	return flush(r);
}

int rewrite(const struct byte_stream *input, const struct byte_sink *output,
	    const struct rewrite_options *options, struct report *report)
{
	struct timeline *timeline = options->conversion.timeline;
	struct rewriter *r = calloc(1, sizeof(*r));
	int status;

	if (!r)
		return report_error(report, "%s: out of memory", input->name);
	r->in.stream = *input;
	r->in.options = rules_for_importer(
		&options->input, timeline_domain(timeline, TIMELINE_FROM),
		timeline, options->conversion.log);
	r->in.sink = (struct import_sink){ r, take_item, .pause = take_pause };
	r->in.report = report;
	r->conversion = options->conversion;
	r->conversion.offset = options->input.offset;
	r->to = timeline_domain(timeline, TIMELINE_TO);
	r->coarse = options->coarse;
	r->sink = *output;

	status = import_open(&r->in) ?: rewrite_all(r);
	import_close(&r->in);
	buffer_free(&r->out);
	free(r);
	return status;
}
