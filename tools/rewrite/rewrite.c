// SPDX-License-Identifier: MIT
/* Pull the items of an input, and write them with their timestamps converted. */
#include <stdlib.h>

#include "formats/date.h"
#include "formats/open.h"
#include "rewrite.h"
#include "skip.h"

#define HINT_NANOSECONDS \
	" (a number with no decimals is read as nanoseconds; see --unit)"
#define HINT_ZONE " (a date with no zone is read in TZ)"
#define HINT_END "; that is the end of this event"
#define NEGATIVE "would be negative: the clock was set back during this event"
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
 * @options: the caller's
 * @reader: the input
 * @from_ticks: the input counts ticks
 * @to_ticks: the output counts ticks
 * @to_wall: the output is in a wall clock, so dates stay dates
 * @skips: --skip was given
 * @cause: with --skip, why the current event cannot be converted, or NULL
 * @skipper: leaves such events out
 * @converted: at least one value was converted
 * @base: the time that the output's timestamps count from
 * @count: the number of @edits
 * @edits: the changes to the current item, in the order of its text. They are
 *	made only when all of them are known, so a refused item leaves no trace.
 * @out: the output
 */
struct rewriter {
	struct rewrite_options options;
	struct reader *reader;
	bool from_ticks;
	bool to_ticks;
	bool to_wall;
	bool skips;
	const char *cause;
	struct skipper skipper;
	bool converted;
	int64_t base;
	int count;
	struct edit edits[2 * ITEM_MAX_STAMPS];
	struct splicer out;
};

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
	if (stamp->scale == SCALE_NANOSECONDS && !r->from_ticks &&
	    !input_has(&r->options.input, INPUT_UNIT))
		return HINT_NANOSECONDS;
	return "";
}

/* The timeline has refused the time at @text, which is a part of @stamp. */
static int refuse(struct rewriter *r, const struct stamp *stamp,
		  struct slice text, enum timeline_refusal refusal)
{
	const char *cause = timeline_cause(r->options.timeline), *hint = "";

	if (r->skips && refusal != TIMELINE_FAILED) {
		r->cause = cause;
		return -1;
	}
	if (refusal == TIMELINE_OUTSIDE)
		hint = text.start == stamp->text.start ? hint_for(r, stamp) :
							 HINT_END;
	return window_fail(&r->reader->window, text.start, "%s%s", cause, hint);
}

/* Convert *@value, which comes from @text, the time or duration of @stamp. */
static inline int convert(struct rewriter *r, const struct stamp *stamp,
			  struct slice text, int64_t *value)
{
	enum timeline_refusal refusal;

	refusal = timeline_convert(r->options.timeline, *value, value);
	if (refusal != TIMELINE_OK)
		return refuse(r, stamp, text, refusal);
	if (r->options.coarse &&
	    !round_to(value, (int64_t)decimal_power(r->options.coarse)))
		return reader_refuse(r->reader, text,
				     "gives a result out of range");
	r->converted = true;
	return 0;
}

static inline void add_edit(struct rewriter *r, const struct stamp *stamp,
			    struct slice text, int64_t value)
{
	struct edit *slot = &r->edits[r->count++];

	for (; slot > r->edits && slot[-1].text.start > text.start; slot--)
		slot[0] = slot[-1];
	*slot = (struct edit){ text, value, r->to_ticks ? 0 : stamp->scale,
			       stamp };
}

/*
 * The new duration is the distance from the converted @start to the converted
 * end, so that events that nested or touched still do.
 */
static int plan_duration(struct rewriter *r, const struct stamp *stamp,
			 int64_t start)
{
	struct slice text = stamp->duration;
	int64_t end, old_length, length;
	int status = reader_read_end(r->reader, stamp, &end);

	if (status <= 0)
		return status;
	old_length = end - stamp->value;
	if (convert(r, stamp, text, &end))
		return -1;
	if (__builtin_sub_overflow(end, start, &length))
		return reader_refuse(r->reader, text, TIME_OUT_OF_RANGE);
	if (length < 0 && r->skips) {
		r->cause = "its duration " NEGATIVE;
		return -1;
	}
	if (length < 0)
		return reader_refuse(r->reader, text, NEGATIVE);
	if (length != old_length || r->from_ticks != r->to_ticks)
		add_edit(r, stamp, text, length);
	return 0;
}

static inline int plan_stamp(struct rewriter *r, const struct stamp *stamp)
{
	int64_t value = stamp->value;

	if (convert(r, stamp, stamp->text, &value))
		return -1;
	if (stamp->duration.start && plan_duration(r, stamp, value))
		return -1;
	if (__builtin_sub_overflow(value, r->base, &value))
		return reader_refuse(r->reader, stamp->text, TIME_OUT_OF_RANGE);
	add_edit(r, stamp, stamp->text, value);
	return 0;
}

/* Write a date, or a number with a decimal comma. */
static int make_rare_edit(struct rewriter *r, const struct edit *edit,
			  int64_t digits, int decimals)
{
	char text[DATE_PRINT_MAX];
	size_t length;

	if (edit->stamp->dates) {
		length = date_print(text, edit->stamp, edit->value);
	} else {
		length = decimal_print(text, digits, decimals);
		if (decimals)
			text[length - decimals - 1] = ',';
	}
	return splice_text(&r->out, edit->text, text, length);
}

static int make_edit(struct rewriter *r, const struct edit *edit)
{
	int coarse = r->options.coarse, decimals = edit->scale;
	int64_t digits = edit->value;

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
	if (edit->stamp->dates ? r->to_wall : edit->stamp->comma)
		return make_rare_edit(r, edit, digits, decimals);
	return splice_number(&r->out, edit->text, digits, decimals);
}

static inline int plan_item(struct rewriter *r, const struct item *item)
{
	r->count = 0;
	for (int i = 0; i < item->count; i++)
		if (plan_stamp(r, &item->stamps[i]))
			return -1;
	return 0;
}

static int rewrite_base(struct rewriter *r, const struct stamp *stamp)
{
	if (r->base)
		window_warn(&r->reader->window, NULL, "%s", WARNING_BASE);
	if (stamp->value == r->base)
		return 0;
	return splice_number(&r->out, stamp->text, r->base, 0);
}

/* With --skip: plan @item, or leave it out. Returns 1 if it stays, 0 or -1. */
static int plan_or_skip(struct rewriter *r, const struct item *item)
{
	r->cause = item->kind == ITEM_REJECTED ? r->reader->rejection : NULL;
	if (!r->cause && !plan_item(r, item))
		return skip_before(&r->skipper, &r->out, r->reader, item) ?: 1;
	if (!r->cause)
		return -1;
	if (item->kind == ITEM_TIME)
		return window_fail(&r->reader->window, item->text.start, "%s",
				   r->cause);
	return skip_event(&r->skipper, &r->out, r->reader, item, r->cause);
}

static inline int rewrite_item(struct rewriter *r, const struct item *item)
{
	if (!item->count && !r->skips)
		return 0;
	if (item->kind == ITEM_BASE)
		return rewrite_base(r, item->stamps);
	if (r->skips) {
		int status = plan_or_skip(r, item);

		if (status <= 0)
			return status;
	} else if (plan_item(r, item)) {
		return -1;
	}
	for (int i = 0; i < r->count; i++)
		if (make_edit(r, &r->edits[i]))
			return -1;
	return 0;
}

/*
 * Rewrite the items up to the next pause. Returns 1 at a pause, 0 when the input
 * is over, or -1. Unchanged bytes are copied late, so that the runs are long.
 */
static int rewrite_until_pause(struct rewriter *r)
{
	struct item item;
	int status = reader_next(r->reader, &item);
	const char *done;

	if (status <= 0)
		return status;
	done = item.text.start;
	r->out.next = done;
	while (status > 0 && item.kind != ITEM_PAUSE) {
		if (rewrite_item(r, &item)) {
			status = -1;
			break;
		}
		done = item.text.end;
		status = reader_next(r->reader, &item);
	}
	return r->out.failed || splice_copy(&r->out, done) ? -1 : status;
}

static int rewrite_all(struct rewriter *r)
{
	int status;

	/*
	 * The reader may block after a pause, and someone who follows a live
	 * trace wants the results now. But until something is converted, the
	 * input may still be refused as a whole, so its text is held back.
	 */
	do {
		status = rewrite_until_pause(r);
		if (r->converted && splice_flush(&r->out))
			return -1;
	} while (status > 0);
	if (status || skip_finish(&r->skipper, &r->out, r->reader))
		return -1;
	/* This often means that the program before us in a pipe has failed. */
	if (!r->converted)
		window_warn(&r->reader->window, NULL,
			    "warning: nothing to convert");
	return splice_flush(&r->out);
}

/*
 * Viewers ignore the base, so with a base of 0 the output lines up with other
 * traces. But they read timestamps as doubles, in which Unix time would lose its
 * nanoseconds. For those domains the input's base is kept.
 */
static int64_t choose_base(const struct rewriter *r)
{
	return r->to_wall ? r->reader->base : 0;
}

int rewrite(const struct byte_stream *input, const struct byte_sink *output,
	    const struct rewrite_options *options, struct report *report)
{
	const struct timeline *timeline = options->timeline;
	const struct reader_options reader_options = {
		.input = options->input,
		.clock = timeline_domain(timeline, TIMELINE_FROM),
		.ticks = timeline_counts_ticks(timeline, TIMELINE_FROM),
		.scope = timeline_scope(timeline),
	};
	struct rewriter *r = calloc(1, sizeof(*r));
	int status = -1;

	if (!r)
		return report_error(report, "%s: out of memory", input->name);
	r->options = *options;
	r->from_ticks = reader_options.ticks;
	r->to_ticks = timeline_counts_ticks(timeline, TIMELINE_TO);
	r->to_wall = is_wall_clock(timeline_domain(timeline, TIMELINE_TO));
	r->skips = input_has(&options->input, INPUT_SKIP);
	r->out.sink = *output;
	r->reader = reader_open(input, &reader_options, report);
	if (r->reader) {
		r->base = choose_base(r);
		status = rewrite_all(r);
	}
	reader_close(r->reader);
	free(r);
	return status;
}
