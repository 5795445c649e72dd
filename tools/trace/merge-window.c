// SPDX-License-Identifier: MIT
/* The stretches of time in a merge: the window, and what each input covers. */
#include <stdlib.h>
#include <time.h>

#include "common/domain.h"
#include "common/macros.h"
#include "input/date-layout.h"
#include "merge.h"
#include "timeline/steps.h"

/* No run lasts 31 years, so this many seconds are a time from the listing. */
#define ABSOLUTE_FROM (1000000000LL * NSEC_PER_SEC)

/* Zones differ by multiples of the first, and by no more than the second. */
#define ZONE_STEP_NS (15 * 60 * NSEC_PER_SEC)
#define ZONE_RANGE_NS (26 * 3600 * NSEC_PER_SEC)

/* Two inputs of one run may miss each other by this much. */
#define ZONE_SLACK_NS (60 * NSEC_PER_SEC)

/* Returns NULL, or the words that say why @text is not one instant. */
static const char *parse_date(const char *text, int64_t *ns)
{
	static const char *const layouts[] = { "%FT%T", "%F %T", "%FT%R%o",
					       "%F %R%o", "%F" };
	struct slice all = slice_of(text);

	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
		struct date_match date;
		const char *flaw;
		time_t minute;
		int day;

		if (!date_match(layouts[i], MATCH_STRICT, all, &date) ||
		    date.text.end != all.end)
			continue;
		day = date.tm.tm_mday;
		minute = timegm(&date.tm);
		if (day != date.tm.tm_mday)
			return "is not in the calendar";
		flaw = zone_to_unix(&date.zone, &minute);
		if (__builtin_mul_overflow(minute, NSEC_PER_SEC, ns) ||
		    __builtin_add_overflow(*ns, date.nanoseconds, ns))
			return TIME_OUT_OF_RANGE;
		return flaw;
	}
	return "is neither seconds from the first event, nor a date such as 2026-03-01T12:00:00.5Z";
}

int merge_parse_edge(struct merge_edge *edge, const struct domain_spec *to,
		     struct report *report)
{
	const char *text = edge->text, *flaw;

	if (!text)
		return 0;
	if (decimal_parse(text + (*text == '+'), strchr(text, '\0'),
			  SCALE_SECONDS, &edge->time) <= DECIMAL_ROUNDED) {
		edge->relative = edge->time < ABSOLUTE_FROM;
		return 0;
	}
	flaw = parse_date(text, &edge->time);
	if (flaw)
		return report_error(report, "'%s' %s", text, flaw);
	if (!DOMAIN(to->axis)->is_wall)
		return report_error(
			report,
			"'%s' is a date, but %s has no dates; give seconds from the first event",
			text, axis_name(to->axis));
	return 0;
}

static int64_t time_of(const struct merge_edge *edge, int64_t first,
		       int64_t otherwise)
{
	int64_t time = edge->time;

	if (!edge->text)
		return otherwise;
	if (edge->relative && __builtin_add_overflow(time, first, &time))
		return edge->time < 0 ? INT64_MIN : INT64_MAX;
	return time;
}

static double seconds_between(int64_t from, int64_t to)
{
	return (double)((uint64_t)to - from) / NSEC_PER_SEC;
}

int merge_cut_window(struct merge *merge)
{
	struct store *store = &merge->store;
	struct store_range all = store_range(store);
	int64_t first = all.first;
	struct scope_range range = { INT64_MIN, INT64_MAX };
	char date[64] = "";
	struct tm fields;

	if (merge->steps && merge_find_steps(merge, &range))
		return -1;
	merge->event_count = all.count;
	if (!all.count ||
	    (!merge->start.text && !merge->end.text && !merge->steps))
		return 0;
	for (size_t i = 0; i < store->part_count; i++)
		part_cut(&store->parts[i],
			 time_of(&merge->start, first, range.first),
			 time_of(&merge->end, first, range.last));
	merge->event_count = store_range(store).count;
	if (merge->event_count)
		return 0;

	if (DOMAIN(merge->to.axis)->is_wall &&
	    localtime_r(&(time_t){ first / NSEC_PER_SEC }, &fields))
		strftime(date, sizeof(date), " from %FT%T%z", &fields);
	report_warning(
		&merge->report,
		"warning: no event lies in the window; the events cover %.3f s%s",
		seconds_between(first, all.last), date);
	return 0;
}

/* Whether @own lies outside @known, and would reach into it in some other zone. */
static bool is_zone_apart(struct scope_range own, struct scope_range known)
{
	wide_t near = wide_max((wide_t)known.first - own.last,
			       (wide_t)own.first - known.last);
	wide_t far = wide_max((wide_t)known.last - own.first,
			      (wide_t)own.last - known.first);

	return near > ZONE_STEP_NS / 3 && near < ZONE_RANGE_NS &&
	       (far + ZONE_SLACK_NS) / ZONE_STEP_NS >
		       (near - ZONE_SLACK_NS) / ZONE_STEP_NS;
}

int merge_check_zones(struct merge *merge)
{
	struct scope_range others = { INT64_MAX, INT64_MIN };
	struct merge_input *input;

	for_each_timed(input, merge) {
		const struct part *part =
			&merge->store.parts[input - merge->inputs];

		if (input->stamping.assumes_zone || !part->count)
			continue;
		others.first = (int64_t)wide_min(others.first, part->first);
		others.last = (int64_t)wide_max(others.last, part->last);
	}
	for_each_timed(input, merge) {
		const struct steps *steps = history_steps(input->history);
		const struct part *part =
			&merge->store.parts[input - merge->inputs];
		bool by_others = others.first <= others.last;

		if (!input->stamping.assumes_zone || !part->count ||
		    input_has(&input->options, INPUT_OFFSET) ||
		    (!by_others && !steps->count) ||
		    !is_zone_apart(by_others ?
					   (struct scope_range){ part->first,
								 part->last } :
					   input->own,
				   by_others ? others : steps_range(steps)))
			continue;
		report_error(
			&merge->report,
			"%s: its dates have no zone. In the one that was taken they miss %s, and in another they would not; put --zone before it, such as --zone UTC or --zone +01:00",
			input->path,
			by_others ? "the other inputs" : "the clock log");
		if (merge_leave_out(merge, input, &merge->report))
			return -1;
	}
	return 0;
}

static int compare_starts(const void *first, const void *second)
{
	const struct part *const *a = first, *const *b = second;

	return ((*a)->first > (*b)->first) - ((*a)->first < (*b)->first);
}

/**
 * struct group - inputs that cover a stretch of time with no gap
 * @first: the one that starts first
 * @last: the one that ends last
 * @eldest: the one that was named first
 * @count: how many there are
 */
struct group {
	const struct part *first;
	const struct part *last;
	const struct part *eldest;
	size_t count;
};

/* The group of the most inputs, or in a tie that with the first-named input. */
static struct group main_group(const struct part **sorted, size_t count)
{
	struct group best = {}, group = {};

	for (size_t i = 0; i < count; i++) {
		const struct part *part = sorted[i];

		if (!group.count || part->first > group.last->last)
			group = (struct group){ part, part, part, 0 };
		if (part->last > group.last->last)
			group.last = part;
		if (part < group.eldest)
			group.eldest = part;
		if (++group.count > best.count ||
		    (group.count == best.count && group.eldest < best.eldest))
			best = group;
	}
	return best;
}

static void warn_if_apart(struct merge *merge, const struct part *part,
			  const struct group *others)
{
	bool early = part->last < others->first->first;

	if (!early && part->first <= others->last->last)
		return;
	report_warning(
		&merge->report,
		"warning: %s does not overlap the other inputs: it %s %.6f s %s %s %s",
		part->name, early ? "ends" : "starts",
		early ? seconds_between(part->last, others->first->first) :
			seconds_between(others->last->last, part->first),
		early ? "before" : "after",
		early ? others->first->name : others->last->name,
		early ? "starts" : "ends");
}

void merge_check_overlap(struct merge *merge)
{
	static const struct part *sorted[STORE_MAX_PARTS];
	const struct store *store = &merge->store;
	struct group group;
	size_t count = 0;

	for (size_t i = 0; i < store->part_count; i++)
		if (store->parts[i].first != END_NEVER)
			sorted[count++] = &store->parts[i];
	qsort(sorted, count, sizeof(void *), compare_starts);
	group = main_group(sorted, count);
	/* A rank may write a profile for each few steps, and its host has a line above. */
	for (size_t i = 0; i < count; i++)
		if (!merge->job.meeting_count ||
		    !merge->inputs[sorted[i]->number].calls.series_count)
			warn_if_apart(merge, sorted[i], &group);
}
