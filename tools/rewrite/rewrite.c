// SPDX-License-Identifier: MIT
/* Pull the items of an input, and write them with their timestamps converted. */
#include <stdlib.h>

#include "formats/open.h"
#include "rewrite.h"

#define HINT_NANOSECONDS " (a number with no decimals is read as nanoseconds)"
#define HINT_END "; that is the end of this event"
#define WARNING_BASE \
	"warning: viewers ignore the base time, so they will show this trace years away from others in Unix time; use 'rawclock merge', or convert them all --to monotonic"

/* Put @value in place of @text, in units of 10^@scale. */
struct edit {
	struct slice text;
	int64_t value;
	int scale;
};

/**
 * struct rewriter - a rewrite in progress
 * @options: the caller's
 * @reader: the input
 * @from_ticks: the input counts ticks
 * @to_ticks: the output counts ticks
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

/*
 * Convert *@value, which comes from @text. If it lies outside the clock log,
 * @hint is added to the error.
 */
static inline int convert(struct rewriter *r, struct slice text,
			  const char *hint, int64_t *value)
{
	struct timeline *timeline = r->options.timeline;
	enum timeline_refusal refusal;

	refusal = timeline_convert(timeline, *value, value);
	if (refusal != TIMELINE_OK)
		return window_fail(&r->reader->window, text.start, "%s%s",
				   timeline_cause(timeline),
				   refusal == TIMELINE_OUTSIDE ? hint : "");
	if (r->options.coarse &&
	    !round_to(value, (int64_t)decimal_power(r->options.coarse)))
		return reader_refuse(r->reader, text,
				     "gives a result out of range");
	r->converted = true;
	return 0;
}

static void add_edit(struct rewriter *r, struct slice text, int64_t value,
		     int scale)
{
	struct edit *slot = &r->edits[r->count++];

	for (; slot > r->edits && slot[-1].text.start > text.start; slot--)
		slot[0] = slot[-1];
	*slot = (struct edit){ text, value, r->to_ticks ? 0 : scale };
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
	if (convert(r, text, HINT_END, &end))
		return -1;
	if (__builtin_sub_overflow(end, start, &length))
		return reader_refuse(r->reader, text, TIME_OUT_OF_RANGE);
	if (length < 0)
		return reader_refuse(
			r->reader, text,
			"would be negative: the clock was set back during this event");
	if (length != old_length || r->from_ticks != r->to_ticks)
		add_edit(r, text, length, stamp->scale);
	return 0;
}

static int plan_stamp(struct rewriter *r, const struct stamp *stamp)
{
	bool in_ns = stamp->scale == SCALE_NANOSECONDS && !r->from_ticks;
	int64_t value = stamp->value;

	if (convert(r, stamp->text, in_ns ? HINT_NANOSECONDS : "", &value))
		return -1;
	if (stamp->duration.start && plan_duration(r, stamp, value))
		return -1;
	if (__builtin_sub_overflow(value, r->base, &value))
		return reader_refuse(r->reader, stamp->text, TIME_OUT_OF_RANGE);
	add_edit(r, stamp->text, value, stamp->scale);
	return 0;
}

static int make_edit(struct rewriter *r, const struct edit *edit)
{
	int coarse = r->options.coarse;
	int dropped = coarse < edit->scale ? coarse : edit->scale;
	int64_t step;

	/*
	 * Leave out the decimals that rounding has made zero. If the base is
	 * not round, they are not zero in the distance from it, and they stay.
	 */
	step = dropped ? (int64_t)decimal_power(dropped) : 1;
	if (dropped && edit->value % step == 0)
		return splice_number(&r->out, edit->text, edit->value / step,
				     edit->scale - dropped);
	return splice_number(&r->out, edit->text, edit->value, edit->scale);
}

static int rewrite_event(struct rewriter *r, const struct item *item)
{
	r->count = 0;
	for (int i = 0; i < item->count; i++)
		if (plan_stamp(r, &item->stamps[i]))
			return -1;
	for (int i = 0; i < r->count; i++)
		if (make_edit(r, &r->edits[i]))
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
		if (item.kind == ITEM_BASE ?
			    rewrite_base(r, item.stamps) :
			    item.count && rewrite_event(r, &item)) {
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
	if (status || r->converted)
		return status;
	/* This often means that the program before us in a pipe has failed. */
	window_warn(&r->reader->window, NULL, "warning: nothing to convert");
	return splice_flush(&r->out);
}

/*
 * Viewers ignore the base, so with a base of 0 the output lines up with other
 * traces. But they read timestamps as doubles, in which Unix time would lose its
 * nanoseconds. For those domains the input's base is kept.
 */
static int64_t choose_base(const struct rewriter *r)
{
	const char *to = timeline_domain(r->options.timeline, TIMELINE_TO);

	if (!strcmp(to, "realtime") || !strcmp(to, "tai"))
		return r->reader->base;
	return 0;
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
