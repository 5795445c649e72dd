// SPDX-License-Identifier: MIT
/*
 * Decide which logs follow one reference, and give them all the same dates for its
 * clock. Then hold their exchanges against what their own time services said.
 */
#include "merge.h"
#include "timeline/service.h"

/* Two logs have the same reference if they share a key. */
static size_t key_count(const struct merge_log *log)
{
	return log->history->reference.epoch_count + 1;
}

static uint64_t key_of(const struct merge_log *log, size_t number)
{
	const struct history *history = log->history;

	if (number < history->reference.epoch_count)
		return history->reference.epochs[number];
	if (history->origin.serving_count)
		return hash_word(1, log->host);
	if (number)
		return history->reference.epochs[0];
	return hash_text(0, slice_of(history->origin.reference));
}

static int link_log(struct merge_log *log, struct id_map *keys)
{
	log->is_linked = true;
	for (size_t i = 0; i < key_count(log); i++)
		if (id_map_put(keys, key_of(log, i), 1))
			return -1;
	return 0;
}

static bool can_link(const struct merge_log *log, const struct id_map *keys)
{
	if (log->is_linked || !log->history->reference.is_used)
		return false;
	for (size_t i = 0; i < key_count(log); i++)
		if (id_map_get(keys, key_of(log, i)))
			return true;
	return false;
}

static int link_logs(struct merge *merge, struct merge_log *anchor)
{
	struct id_map keys = {};
	int status = link_log(anchor, &keys);

	for (bool has_grown = true; has_grown && !status;) {
		has_grown = false;
		for (size_t i = 0; i < merge->log_count; i++) {
			if (!can_link(&merge->logs[i], &keys))
				continue;
			status |= link_log(&merge->logs[i], &keys);
			has_grown = true;
		}
	}
	id_map_free(&keys);
	return status;
}

/* The log whose wall clock gives the dates is the reference's own, if that is there. */
static struct merge_log *find_anchor(const struct merge *merge)
{
	struct merge_log *anchor = NULL;

	for (size_t i = 0; i < merge->log_count; i++) {
		struct merge_log *log = &merge->logs[i];

		if (log->history->origin.serving_count)
			return log;
		if (!anchor && log->history->reference.is_used)
			anchor = log;
	}
	return anchor;
}

/* A straight line at the wall clock's mean rate to its end in @log, less any suspend. */
static struct reference_dates dates_by(const struct history *log)
{
	struct rawclock_snapshot first = log->samples.bases->snapshot;
	struct rawclock_snapshot last = sample_store_last(&log->samples);
	struct reference_dates dates = log->reference.dates;
	struct estimate from, to;
	wide_t date = last.ns[RAWCLOCK_REALTIME] -
		      offset_of(&last, RAWCLOCK_BOOTTIME, RAWCLOCK_MONOTONIC) +
		      offset_of(&first, RAWCLOCK_BOOTTIME, RAWCLOCK_MONOTONIC);
	double slope;

	if (!log->reference.epoch_count ||
	    !reference_time(log, last.generation, last.ns[RAWCLOCK_RAW], &to))
		return dates;
	if (service_has_bound(log))
		date += log->service[log->service_count - 1].offset;
	dates.time = (int64_t)to.value;
	dates.date = (int64_t)date;
	if (!reference_time(log, first.generation, first.ns[RAWCLOCK_RAW],
			    &from) ||
	    to.value <= from.value)
		return dates;
	slope = (double)((wide_t)last.ns[RAWCLOCK_MONOTONIC] -
			 first.ns[RAWCLOCK_MONOTONIC] - to.value + from.value) /
		(double)(to.value - from.value);
	/* A faster slew corrects an offset, and would distort every duration. */
	if (slope * PPM >= -TOLERANCE_PPM && slope * PPM <= TOLERANCE_PPM)
		dates.slope = slope;
	return dates;
}

/**
 * struct testimony - what a host's time service says of the reference's dates
 * @first: the first date that it tells of
 * @last: the last
 * @low: in between, UTC was never less far ahead of them than this
 * @high: and never further
 */
struct testimony {
	wide_t first, last, low, high;
};

static bool testify(const struct history *log, struct testimony *said)
{
	bool has_any = false;

	for (size_t i = 0; service_has_bound(log) && i < log->service_count;
	     i++) {
		const struct service_note *note = &log->service[i];
		struct estimate at;
		wide_t ahead;

		if (!reference_date(log, note->generation, note->raw, &at))
			continue;
		ahead = (wide_t)note->realtime + note->offset - at.value;
		if (!has_any)
			*said = (struct testimony){ at.value, 0, ahead, ahead };
		has_any = true;
		said->last = at.value;
		said->low = wide_min(said->low, ahead - at.error - note->error);
		said->high =
			wide_max(said->high, ahead + at.error + note->error);
	}
	return has_any;
}

static void hear_services(struct merge *merge)
{
	struct testimony all = { INT64_MIN, INT64_MAX, INT64_MIN, INT64_MAX };
	struct testimony said;
	wide_t widest = -1;

	for (size_t i = 0; i < merge->log_count; i++) {
		if (!merge->logs[i].is_linked ||
		    !testify(merge->logs[i].history, &said))
			continue;
		widest = wide_max(widest, wide_max(-said.low, said.high));
		all = (struct testimony){ wide_max(all.first, said.first),
					  wide_min(all.last, said.last),
					  wide_max(all.low, said.low),
					  wide_min(all.high, said.high) };
	}
	merge->reference_error = widest < 0 || widest > INT64_MAX ?
					 TIMELINE_UNBOUNDED :
					 (uint64_t)widest;
	merge->contradicts_services = all.first <= all.last &&
				      all.low > all.high;
}

/* A PTP clock on each host may well be closer than the exchanges. */
static bool are_services_better(const struct merge *merge)
{
	int64_t by_services = 0, by_exchanges = 0;

	for (size_t i = 0; i < merge->log_count; i++) {
		const struct history *log = merge->logs[i].history;

		if (!service_has_bound(log))
			return false;
		for (size_t j = 0; j < log->service_count; j++)
			if (log->service[j].error > by_services)
				by_services = log->service[j].error;
		for (size_t j = 0; j < log->reference.count; j++)
			if (log->reference.points[j].error > by_exchanges)
				by_exchanges = log->reference.points[j].error;
	}
	/* With no exchange at all, the services are the only evidence. */
	return !by_exchanges || by_services < by_exchanges / 2;
}

int merge_join_reference(struct merge *merge)
{
	struct merge_log *anchor = find_anchor(merge);
	struct reference_dates dates;

	if (!anchor)
		return 0;
	if (link_logs(merge, anchor))
		return report_no_memory(&merge->report);
	dates = dates_by(anchor->history);
	for (size_t i = 0; i < merge->log_count; i++)
		merge->logs[i].history->reference.dates = dates;
	hear_services(merge);
	merge->uses_reference = merge->contradicts_services ||
				!are_services_better(merge);
	for (size_t i = 0; i < merge->log_count; i++) {
		struct history *log = merge->logs[i].history;

		log->reference.is_used = merge->uses_reference &&
					 merge->logs[i].is_linked;
		if (!log->reference.is_used && !service_has_bound(log))
			log->axes &= ~AXIS_BIT(AXIS_UTC);
	}
	return 0;
}
