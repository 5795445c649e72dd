// SPDX-License-Identifier: MIT
/* A domain as the user names it, and the clock of the host that it hangs on. */
#include <string.h>
#include <strings.h>

#include "common/cli.h"
#include "interval.h"
#include "route.h"

/* How far apart a program may have read two clocks that it stores as a pair. */
#define GO_SKEW_NS 20000000
#define NSYS_SKEW_NS 100000

static bool parse_file(struct end *end, const char *text, int axis)
{
	size_t length = strlen(axis_name(axis));

	if (strncasecmp(text, axis_name(axis), length) != 0 ||
	    (text[length] && text[length] != '='))
		return false;
	end->axis = axis;
	end->path = text[length] && text[length + 1] ? text + length + 1 : NULL;
	return true;
}

int end_parse(struct end *end, const char *text)
{
	enum rawclock_domain domain;

	end->tsc_only = !strcasecmp(text, "x86-tsc") ||
			!strcasecmp(text, "tsc");
	if (!domain_parse(text, &domain)) {
		end->axis = domain;
		end->anchor = domain;
	} else if (end->tsc_only || !strcasecmp(text, "cycles")) {
		end->axis = AXIS_CYCLES;
		end->anchor = RAWCLOCK_RAW;
	} else if (parse_file(end, text, AXIS_GO)) {
		end->anchor = RAWCLOCK_MONOTONIC;
	} else if (parse_file(end, text, AXIS_NSYS) && end->path) {
		end->anchor = RAWCLOCK_REALTIME;
	} else {
		return cli_usage(
			"unknown domain '%s'; use cycles, " DOMAIN_NAMES
			", go=FILE or nsys=FILE.sqlite",
			text);
	}
	return 0;
}

int end_open(struct end *end, const struct source *main)
{
	if (end->axis == AXIS_NSYS)
		return nsys_read_start(end->path, &end->start, &end->system);
	if (end->axis != AXIS_GO || (!end->path && main->go.count))
		return 0;
	if (!end->path) {
		cli_warn(
			"the domain 'go' needs a trace: write go=FILE, or pass the trace as --log");
		return -1;
	}
	return source_open_go(&end->trace, end->path);
}

/**
 * struct survey - a search through the spans
 * @realtime: the time to find
 * @offset: the distance of realtime from monotonic to find
 * @skew: how closely
 * @agrees: some span has that distance
 * @found: exactly what distance
 * @hits: how many spans may have shown that time
 * @monotonic: monotonic at that time
 * @lead: its lead over raw then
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
		       share(lead_at(span->end) - lead_at(span->start),
			     survey->realtime - from, to - from);
}

static int run_survey(struct source *main, struct survey *survey)
{
	return source_walk(main, &(struct span_sink){ survey_span, survey });
}

/* In a time namespace or a sandbox, or elsewhere, monotonic is another clock. */
static int place_go(struct end *end, struct source *main)
{
	const struct go_generation *first = end->trace.go.generations;
	struct survey survey = { .skew = GO_SKEW_NS };

	if (!(end->trace.axes & main->axes & AXIS_BIT(RAWCLOCK_REALTIME)))
		return 0;
	survey.offset = (wide_t)first->realtime - first->monotonic;
	if (run_survey(main, &survey))
		return -1;
	if (survey.agrees)
		return 0;
	cli_warn(
		"warning: %s: its monotonic clock is not that of %s (another boot, a sandbox or a time namespace?); linking the two by realtime",
		end->path, main->path ? main->path : "the live page");
	end->anchor = RAWCLOCK_REALTIME;
	return 0;
}

/* A session's clock does not follow steps, so only its start is a wall time. */
static int place_nsys(struct end *end, struct source *main)
{
	struct survey survey = { .realtime = end->start,
				 .offset = end->start - end->system,
				 .skew = end->system ? NSYS_SKEW_NS : 0 };

	if (run_survey(main, &survey))
		return -1;
	if (survey.agrees) {
		end->anchor = RAWCLOCK_MONOTONIC;
		end->start = (int64_t)(end->start - survey.found);
		return 0;
	}
	if (!main->path || main->go.count)
		return 0;
	if (survey.hits > 1) {
		cli_warn(
			"%s: the session's start is ambiguous: the wall clock was set back, and showed it more than once",
			end->path);
		return -1;
	}
	if (!survey.hits) {
		cli_warn(
			"warning: %s: the session began outside the log; assuming that the wall clock has not been stepped since",
			end->path);
		return 0;
	}
	end->anchor = RAWCLOCK_MONOTONIC;
	end->start = (int64_t)survey.monotonic;
	end->unsure = true;
	end->lead = survey.lead;
	return 0;
}

int end_place(struct end *end, struct source *main)
{
	if (end->axis == AXIS_GO)
		return place_go(end, main);
	return end->axis == AXIS_NSYS ? place_nsys(end, main) : 0;
}

void end_extend(const struct end *end, struct span *span)
{
	span->axes |= AXIS_BIT(AXIS_NSYS);
	span->start[AXIS_NSYS] = span->start[end->anchor] - end->start;
	span->end[AXIS_NSYS] = span->end[end->anchor] - end->start;
	if (!end->unsure)
		return;
	span->own[AXIS_NSYS] = (struct bound){
		wide_max(wide_abs(lead_at(span->start) - end->lead),
			 wide_abs(lead_at(span->end) - end->lead)),
		DOUBT_NSYS,
	};
}
