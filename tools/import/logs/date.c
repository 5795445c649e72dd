// SPDX-License-Identifier: MIT
/* Find the layout of a date, read it, and remember its minute. */
#include <stdio.h>

#include "common/macros.h"
#include "date-choice.h"
#include "date.h"

#define GLOG_LAYOUT 0

/* No text fits more of the layouts than this. */
#define RIVALS_MAX 4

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

bool date_parse(const struct import_options *options, struct slice text,
		int place, struct date_match *match)
{
	const char *end;
	uint64_t found = find_layouts(options, 0, text, place, &end);

	return found &&
	       match_layout(options, __builtin_ctzll(found), 0, text, match);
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
	dates->zone = best->zone;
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

static void set_stamp(struct stamp *stamp, struct date_reader *dates,
		      struct slice text, int64_t nanoseconds)
{
	stamp_set_number(stamp, text, SCALE_SECONDS);
	stamp->value = dates->read.start + nanoseconds;
	stamp->dates = dates;
	stamp->layout = __builtin_ctzll(dates->latest);
	stamp->seconds = (struct slice){ text.start + dates->read.head,
					 text.end - dates->read.tail };
}

static size_t count_colon_digits(struct slice seconds)
{
	const char *colon = memchr(seconds.start, ':', slice_length(seconds));

	return colon ? seconds.end - colon - 1 : 0;
}

/* After "30:250", "31:25" has no decimals, but milliseconds that are not padded. */
static int check_colon_digits(struct import *in, struct date_reader *dates,
			      struct stamp *stamp)
{
	size_t digits = count_colon_digits(stamp->seconds);
	int64_t fraction = (stamp->value - dates->read.start) % NS_PER_SECOND;

	dates->colon_digits = dates->colon_digits ?: digits;
	if (!digits || digits == dates->colon_digits)
		return 1;
	if (dates->colon_digits != 3 || digits > 3)
		return import_refuse(
			in, stamp->text,
			"has another number of digits after its seconds than the first date; pad them all to one width");
	stamp->value +=
		fraction / (int64_t)decimal_power(3 - (int)digits) - fraction;
	stamp->seconds = slice_of("00:001");
	return 1;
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
	set_stamp(stamp, dates, (struct slice){ text.start, rest.start },
		  nanoseconds);
	return dates->match.separator != ':' ||
	       count_colon_digits(stamp->seconds) == dates->colon_digits;
}

/* Refuse the @date unless @best is its only reading, and one instant. */
static int check_choice(struct import *in, const struct date_choice *best,
			struct slice date, bool has_day, bool is_doubtful)
{
	const char *why = best->rival;
	char advice[160];

	if (!import_may_be_wall(in))
		return import_refuse(in, date, NOT_A_WALL_CLOCK);
	if (!has_day &&
	    (!best->scope->count || (is_doubtful && best->distance)))
		why = "has no day; name a clock log of that day with --log";
	if (why)
		return is_doubtful ? text_lose(in, date, why) :
				     import_refuse(in, date, why);
	if (!best->layouts)
		return text_reject(in, date, "is not a day from 1678 to 2261");
	if (!best->flaw)
		return 0;
	snprintf(advice, sizeof(advice), "%s; give the offset with --zone",
		 best->flaw);
	return text_reject(in, date, advice);
}

/* One offset cannot stand for both CET and CEST. */
static bool changes_zone(const struct date_reader *dates,
			 const struct date_choice *best)
{
	const char *before = dates->match.zone.name;

	return best->zone.count && before && best->match.zone.name &&
	       before != best->match.zone.name;
}

/* The rows that told the first year may have been only the start of the input. */
static bool leaps_into_future(const struct import *in,
			      const struct date_choice *best)
{
	time_t before = in->text.latest / NS_PER_SECOND;
	time_t limit = time(NULL) + 3L * SECONDS_PER_DAY;

	return in->text.seen_stamp && before < limit && best->minute > limit &&
	       (!best->scope->count || best->distance);
}

int date_read(struct import *in, struct date_reader *dates, struct slice text,
	      int place, struct stamp *stamp)
{
	const struct import_options *options = &in->options;
	int flags = dates->no_comma ? MATCH_NO_COMMA : 0, count = 0;
	struct date_match m[RIVALS_MAX];
	uint64_t found, bits[RIVALS_MAX];
	struct slice date = text;
	struct date_choice best;
	bool is_inferred;

	if (date_read_again(dates, text, stamp))
		return 1;
	found = find_layouts(options, flags, text, place, &date.end);
	/* A file that has shown its order of day and month keeps to it. */
	found = found & dates->latest ?: found;
	for (size_t i = 0; i < ARRAY_SIZE(layouts) && count < RIVALS_MAX; i++)
		if (found >> i & 1 &&
		    match_layout(options, i, flags, text, &m[count]))
			bits[count++] = 1ULL << i;
	if (!count)
		return 0;
	/*
	 * convert follows streams, so it cannot look ahead. A log with a jump, as
	 * from 1970 to the present, tells the year better than the order does.
	 */
	is_inferred = count == 1 && m->has_day && !m->has_year &&
		      in->sink.event && options->scope.count <= 1;
	if (is_inferred) {
		m->tm.tm_year = date_infer_year(in, m);
		m->has_year = true;
	}
	if (in->window.failed)
		return -1;
	best = date_choose(in, m, bits, count);
	if (changes_zone(dates, &best))
		best.rival =
			"is in another zone than the dates before it; leave out --zone, and set TZ to the zone that has both";
	if (is_inferred && leaps_into_future(in, &best))
		best.rival =
			"has no year, and would be in the future by the order of the lines; give the file's years as separate files";
	if (dates->known && !(dates->known & found))
		place |= DATE_DOUBTFUL;
	if (place & DATE_DOUBTFUL && best.distance && best.layouts != found)
		best.rival = DATE_ORDER_UNCLEAR;
	if (check_choice(in, &best, date, m->has_day, place & DATE_DOUBTFUL))
		return -1;
	if (!in->suggested_clock)
		in->suggested_clock = DOMAIN(RAWCLOCK_REALTIME);
	if (!m->zone.kind && !input_has(&options->input, INPUT_ZONE))
		in->stamping.assumes_zone = true;
	remember(dates, &best);
	/* A date outside the clock log proves nothing about its layout. */
	dates->latest = best.distance ? found : best.layouts;
	set_stamp(stamp, dates, date, best.match.nanoseconds);
	return check_colon_digits(in, dates, stamp);
}
