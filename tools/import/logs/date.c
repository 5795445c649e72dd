// SPDX-License-Identifier: MIT
/* Find the layout of a date, read it, and remember its minute. */
#include "common/macros.h"
#include "date-choice.h"
#include "date.h"

#define GLOG_LAYOUT 0

/* The longest match counts. AM, PM and a zone may follow any of these. */
static const char *const layouts[] = {
	[GLOG_LAYOUT] = "%m%d %T",
	"%FT%T", /* ISO 8601, RFC 3339, container runtimes */
	"%F %T", /* Python, log4j, logback */
	"%Y%m%dT%H%M%S",
	"%Y-%jT%T",
	"%Y%m%d %T", /* glog since 0.5 */
	"%Y/%m/%d %T", /* Go, nginx */
	"%Y/%m/%d - %T", /* Gin */
	"%Y.%m.%d %T",
	"%Y-%b-%d %T",
	"%a %F %T", /* journalctl -o short-full */
	"%m-%d %T", /* logcat */
	"%b %e %T", /* syslog, journalctl */
	"%b %e %Y %T",
	"%b %e, %Y %T", /* java.util.logging */
	"%a %b %e %T",
	"%a %b %e %T%o %Y", /* ctime(3), date(1), Apache's error log */
	"%a %b %e %Y %T", /* JavaScript */
	"%a %e %b %Y %T",
	"%a, %e %b %Y %T", /* RFC 5322, HTTP */
	"%d/%b/%Y:%T", /* Apache's access log */
	"%d/%b/%Y %T", /* Python's web servers */
	"%-d-%b-%Y %T", /* Tomcat */
	"%e %b %Y %T", /* Redis, log4j */
	"%-d.%-m.%Y %T",
	/* Only the clock log can tell the layouts of each line below apart. */
	/* clang-format off */
	"%y/%m/%d %T", "%-m/%-d/%y %T", "%-d/%-m/%y %T",
	"%y-%m-%d %T", "%m-%d-%y %T", "%d-%m-%y %T",
	"%-m/%-d/%Y %T", "%-d/%-m/%Y %T",
	"%m-%d-%Y %T", "%d-%m-%Y %T",
	"%m/%d %T", "%d/%m %T",
	/* clang-format on */
	"%H:%M:%S", /* strace -tt, logback's console */
};

_Static_assert(ARRAY_SIZE(layouts) <= 64, "a layout needs a bit of a mask");

/* Whether @text starts with a date in the layout @index, or in the user's. */
static bool match_layout(const struct import_options *options, size_t index,
			 int flags, struct slice text, struct date_match *m)
{
	const char *layout = layouts[index];
	bool numeric = !strchr("ab", layout[1]);

	if (options->input.time_format)
		return !index &&
		       date_match(options->input.time_format, flags, text, m);
	return text.start < text.end && numeric == is_digit(*text.start) &&
	       date_match(layout, flags | MATCH_STRICT, text, m);
}

/* Returns a bit for each layout that reads the most of @text, up to *@end. */
static uint64_t find_layouts(const struct import_options *options, int flags,
			     struct slice text, int place, const char **end)
{
	bool given = options->input.time_format;
	struct date_match m;
	uint64_t found = 0;

	*end = text.start;
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
		if (!given && i == GLOG_LAYOUT && !(place & DATE_AFTER_LEVEL))
			continue;
		if (!match_layout(options, i, flags, text, &m) ||
		    m.text.end < *end ||
		    (!given && !m.has_day && place & DATE_NEEDS_DAY))
			continue;
		found = (m.text.end == *end ? found : 0) | 1ULL << i;
		*end = m.text.end;
	}
	return found;
}

const char *date_find(const struct import_options *options, struct slice text,
		      int place)
{
	const char *end;

	return find_layouts(options, 0, text, place, &end) ? end : NULL;
}

static void remember(struct date_reader *dates, const struct date_choice *best)
{
	const struct date_match *m = &best->match;
	struct date_minute *minute = &dates->read;
	size_t length = slice_length(m->text);

	minute->start = best->minute * NS_PER_SECOND;
	minute->head = m->seconds.start - m->text.start;
	minute->tail = m->text.end - m->seconds.end;
	memcpy(mempcpy(minute->text, m->text.start, minute->head),
	       m->seconds.end, minute->tail);
	memcpy(dates->copy, m->text.start, length);
	dates->match = *m;
	dates->match.text = (struct slice){ dates->copy, dates->copy + length };
	dates->match.seconds =
		(struct slice){ dates->copy + minute->head,
				dates->copy + length - minute->tail };
	dates->offset = best->offset;
	dates->known |= best->layouts;
	dates->has_written = false;
}

/* Whether the date whose known text ends at @rest has more than that. */
static bool goes_on(const struct date_reader *dates, struct slice rest)
{
	struct zone zone;

	if (rest.start == rest.end)
		return false;
	if (!dates->match.zone.kind)
		return zone_read(rest, &zone) != rest.start;
	/* "+01" may be the start of "+01:30", and "UTC" that of "UTC+01". */
	return is_alnum(*rest.start) ||
	       (rest.end - rest.start > 2 && is_digit(rest.start[1]) &&
		(*rest.start == ':' || *rest.start == '+' ||
		 *rest.start == '-'));
}

bool date_read_again(struct date_reader *dates, struct slice text,
		     struct stamp *stamp)
{
	const struct date_minute *minute = &dates->read;
	struct slice rest = text;
	int64_t nanoseconds;

	if (!dates->known || slice_length(text) < minute->head ||
	    memcmp(text.start, minute->text, minute->head) != 0)
		return false;
	rest.start += minute->head;
	rest.start =
		date_read_seconds(rest, dates->match.separator, &nanoseconds);
	if (!rest.start || slice_length(rest) < minute->tail ||
	    (minute->tail && memcmp(rest.start, minute->text + minute->head,
				    minute->tail) != 0))
		return false;
	rest.start += minute->tail;
	if (goes_on(dates, rest))
		return false;
	*stamp = (struct stamp){ .text = { text.start, rest.start },
				 .value = minute->start + nanoseconds,
				 .scale = SCALE_SECONDS,
				 .dates = dates };
	return true;
}

/* Refuse the @date unless @best is its only reading, and one instant. */
static int check_choice(struct import *in, const struct date_choice *best,
			struct slice date, bool has_day)
{
	if (!import_may_be_wall(in))
		return import_refuse(in, date, NOT_A_WALL_CLOCK);
	if (!has_day && !best->scope->count)
		return import_refuse(
			in, date,
			"has no day; name a clock log of that day with --log");
	if (!best->layouts)
		return text_reject(in, date, "is not a day from 1678 to 2261");
	if (best->rival)
		return import_refuse(in, date, best->rival);
	return best->flaw ? text_reject(in, date, best->flaw) : 0;
}

int date_read(struct import *in, struct date_reader *dates, struct slice text,
	      int place, struct stamp *stamp)
{
	const struct import_options *options = &in->options;
	int flags = dates->no_comma ? MATCH_NO_COMMA : 0;
	struct slice date = text;
	struct date_match m;
	struct date_choice best;
	uint64_t found;

	if (date_read_again(dates, text, stamp))
		return 1;
	found = find_layouts(options, flags, text, place, &date.end);
	if (!found)
		return 0;
	/* A file that has shown its order of day and month keeps to it. */
	found = found & dates->latest ?: found;
	best = (struct date_choice){ .scope = &options->scope };
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++)
		if (found >> i & 1 && match_layout(options, i, flags, text, &m))
			date_weigh(&best, 1ULL << i, &m);
	if (dates->known && !(dates->known & found))
		place |= DATE_DOUBTFUL;
	if (place & DATE_DOUBTFUL &&
	    (!best.layouts || best.distance || best.rival))
		return 0;
	if (check_choice(in, &best, date, m.has_day))
		return -1;
	if (!m.has_year && !options->scope.count && !dates->warned_of_year) {
		dates->warned_of_year = true;
		import_warn_at(
			in, text.start,
			"warning: the date has no year, and there is no clock log; it is read as %d, the latest year that puts it in the past",
			best.year);
	}
	if (!in->suggested_clock)
		in->suggested_clock = DOMAIN(RAWCLOCK_REALTIME);
	remember(dates, &best);
	/* A date outside the clock log proves nothing about its layout. */
	dates->latest = best.distance ? found : best.layouts;
	*stamp = (struct stamp){
		.text = date,
		.value = dates->read.start + best.match.nanoseconds,
		.scale = SCALE_SECONDS,
		.dates = dates,
	};
	return 1;
}
