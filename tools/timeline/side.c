// SPDX-License-Identifier: MIT
/* Tie each side of a conversion to one of the host's clocks. */
#include "side.h"

/* How far apart a program may have read two clocks that it stores as a pair. */
#define GO_SKEW_NS 20000000
#define NSYS_SKEW_NS 100000

void side_init(struct side *side, const struct domain_spec *spec)
{
	*side = (struct side){ spec->axis, DOMAIN(spec->axis)->host_clock,
			       .start = spec->session.realtime };
}

/**
 * struct survey - a search through the spans for an offset and for a wall time
 * @realtime: the wall time to look for
 * @offset: the value of realtime minus monotonic to look for
 * @skew: a span's offset must be closer to @offset than this; each match narrows it
 * @agrees: some span has such an offset
 * @found: the closest such offset
 * @hits: how many spans show the wall time
 * @monotonic: monotonic at that wall time, in the last of those spans
 * @lead: monotonic's lead over raw at the same moment
 */
struct survey {
	wide_t realtime, offset, skew;
	bool agrees;
	wide_t found;
	int hits;
	wide_t monotonic, lead;
};

static wide_t lead_at(const wide_t *point)
{
	return point[RAWCLOCK_MONOTONIC] - point[RAWCLOCK_RAW];
}

static void survey_span(void *context, const struct span *span)
{
	wide_t from = span->start[RAWCLOCK_REALTIME];
	wide_t to = span->end[RAWCLOCK_REALTIME];
	wide_t offset = from - span->start[RAWCLOCK_MONOTONIC];
	struct survey *survey = context;

	if (!(span->axes & AXIS_BIT(RAWCLOCK_REALTIME)))
		return;
	if (wide_abs(offset - survey->offset) < survey->skew) {
		survey->agrees = true;
		survey->found = offset;
		survey->skew = wide_abs(offset - survey->offset);
	}
	if (survey->realtime < from || survey->realtime >= to)
		return;
	survey->hits++;
	survey->monotonic = survey->realtime - offset;
	survey->lead = lead_at(span->start) +
		       wide_share(lead_at(span->end) - lead_at(span->start),
				  survey->realtime - from, to - from);
}

static void run_survey(const struct history *log, struct survey *survey)
{
	history_walk(log, &(struct span_sink){ survey_span, survey });
}

/*
 * A Go trace is tied to monotonic, unless it was recorded with another monotonic
 * clock: in a time namespace, a sandbox or another boot. Its offset from realtime
 * then matches no span of @log, and it is tied to realtime instead.
 */
static void place_go(struct side *side, const struct history *trace,
		     const struct history *log, struct report *report)
{
	const struct go_partition *first = trace->go.partitions;
	struct survey survey = { .skew = GO_SKEW_NS };

	if (!(trace->axes & log->axes & AXIS_BIT(RAWCLOCK_REALTIME)))
		return;
	survey.offset = (wide_t)first->realtime - first->monotonic;
	run_survey(log, &survey);
	if (survey.agrees)
		return;
	report_warning(
		report,
		"warning: %s: its monotonic clock is not that of %s (another boot, a sandbox or a time namespace?); linking the two by realtime",
		trace->name, log->name);
	side->host_clock = RAWCLOCK_REALTIME;
}

/*
 * An export gives the session's start as a wall time, but the session's clock
 * does not follow later steps. So it is better tied to monotonic. That is certain
 * if the export's own clock proves to be monotonic. Otherwise a clock log can
 * still translate the start, but the session's clock may have been raw.
 */
static int place_nsys(struct side *side, const struct domain_spec *spec,
		      const struct history *log, struct report *report)
{
	const struct nsys_session *session = &spec->session;
	struct survey survey = { .realtime = session->realtime,
				 .offset = session->realtime - session->system,
				 .skew = session->system ? NSYS_SKEW_NS : 0 };

	run_survey(log, &survey);
	if (survey.agrees) {
		side->host_clock = RAWCLOCK_MONOTONIC;
		side->start = (int64_t)(session->realtime - survey.found);
		return 0;
	}
	if (log->kind != HISTORY_LOG)
		return 0;
	if (survey.hits > 1)
		return report_error(
			report,
			"%s: the session's start is ambiguous: the wall clock was set back, and showed it more than once",
			spec->path);
	if (!survey.hits) {
		report_warning(
			report,
			"warning: %s: the session began outside the log; assuming that the wall clock has not been stepped since",
			spec->path);
		return 0;
	}
	side->host_clock = RAWCLOCK_MONOTONIC;
	side->start = (int64_t)survey.monotonic;
	side->unsure = true;
	side->lead = survey.lead;
	return 0;
}

int side_place(struct side *side, const struct domain_spec *spec,
	       const struct history *log, struct report *report)
{
	if (spec->axis == AXIS_NSYS)
		return place_nsys(side, spec, log, report);
	if (spec->trace)
		place_go(side, spec->trace, log, report);
	return 0;
}

void side_add_nsys(const struct side *side, struct span *span)
{
	span->axes |= AXIS_BIT(AXIS_NSYS);
	span->start[AXIS_NSYS] = span->start[side->host_clock] - side->start;
	span->end[AXIS_NSYS] = span->end[side->host_clock] - side->start;
	if (!side->unsure)
		return;
	/* If the clock was raw, the error is what NTP has added since the start. */
	span->own[AXIS_NSYS] = (struct bound){
		wide_max(wide_abs(lead_at(span->start) - side->lead),
			 wide_abs(lead_at(span->end) - side->lead)),
		DOUBT_NSYS,
	};
}
