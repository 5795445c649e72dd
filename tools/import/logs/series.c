// SPDX-License-Identifier: MIT
/* Choose the unit of a number, and tell a timestamp from a stray number. */
#include "series.h"

#define YEAR_NS (365 * DAY_NS)

/* If the clock is not known, only the years 2017 to 2039 suggest Unix time. */
#define RECENT_FIRST 1500000000000000000
#define RECENT_LAST 2200000000000000000

#define MEBIBYTE (1 << 20)

/* With this many decimals a number is a measured time, and with half a figure. */
#define MEASURED_DECIMALS 6

static bool parse(const struct number *number, int scale, int64_t *value)
{
	return number_parse(number, scale, value) <= DECIMAL_ROUNDED;
}

/* No two units overlap in the range of Unix times. */
static bool is_unix_time(const struct import *in, int64_t value)
{
	if (in->options.clock)
		return value >= UNIX_TIME_MIN;
	return value >= RECENT_FIRST && value <= RECENT_LAST;
}

bool number_is_unix_time(const struct number *number)
{
	int64_t value;

	if (!number->point &&
	    (!parse(number, 0, &value) ||
	     (slice_length(number->text) < 16 && value % MEBIBYTE == 0)))
		return false;
	for (int scale = 0; scale <= SCALE_SECONDS; scale += 3)
		if (parse(number, scale, &value) && value >= UNIX_TIME_MIN &&
		    value <= RECENT_LAST)
			return true;
	return false;
}

static bool is_covered(const struct import *in, const struct number *number,
		       int scale)
{
	int64_t value;

	return parse(number, scale, &value) &&
	       !scope_distance(&in->options.scope, value);
}

/*
 * The unit in which @number counts, or SCALE_UNKNOWN if several are possible.
 * @is_unix says that the numbers before it were Unix times.
 */
static int choose_scale(const struct import *in, const struct number *number,
			int named_scale, bool is_unix)
{
	int usual = number->point ? SCALE_SECONDS : SCALE_NANOSECONDS;
	int by_size = usual, covered = 0, count = 0;
	int64_t value;

	if (in->options.ticks)
		return 0;
	if (input_has(&in->options.input, INPUT_UNIT))
		return in->options.input.unit;
	if (named_scale != SCALE_UNKNOWN)
		return named_scale;
	if (!import_may_be_wall(in) || is_covered(in, number, usual))
		return usual;
	for (int scale = 0; scale <= SCALE_SECONDS; scale += 3) {
		if (is_covered(in, number, scale)) {
			covered = scale;
			count++;
		}
		if (parse(number, scale, &value) &&
		    (is_unix ? value >= UNIX_TIME_MIN :
			       is_unix_time(in, value)))
			by_size = scale;
	}
	if (count > 1)
		return SCALE_UNKNOWN;
	return count ? covered : by_size;
}

bool series_could_start(const struct import *in, const struct number *number,
			int named_scale)
{
	const struct clock_scope *scope = &in->options.scope;
	int scale = choose_scale(in, number, named_scale, false);
	int64_t value;

	if (scale == SCALE_UNKNOWN)
		return true;
	if (!parse(number, scale, &value))
		return false;
	if (!import_may_be_wall(in))
		return scope_allows(scope, value);
	return is_unix_time(in, value) || !scope_distance(scope, value);
}

const char *series_doubt(const struct import *in)
{
	if (!in->options.clock)
		return "is no Unix time; if it is a timestamp, name its clock with --from, or else the place of the time with --field";
	if (import_may_be_wall(in))
		return "is no Unix time, and is outside the log; name the place of the time with --field, or its layout with --time-format";
	return "is outside the log (a number with no decimals is read as nanoseconds); name its unit with --unit, or the place of the time with --field";
}

/*
 * Whether the number, which reads as @value, is a timestamp after all. A mistake
 * one way makes an event part of the message before it. The other way it changes a
 * message, or stops the conversion.
 */
static bool belongs(const struct import *in, const struct series *s,
		    const struct candidate *c, int scale, int64_t value)
{
	const struct clock_scope *scope = &in->options.scope;
	bool alike = c->number.point == s->point && scale == s->scale &&
		     !c->moved;
	long decimals = number_decimals(&c->number);

	if (alike && c->alone)
		return true;
	if (s->unix_time)
		return !scope_distance(scope, value) ||
		       time_distance(value, s->value) <
			       (alike ? YEAR_NS : DAY_NS) ||
		       (!c->moved && number_is_unix_time(&c->number));
	/* A clock that counts from boot may have jumped ahead by any factor. */
	if (s->value <= 0 || value >= s->value / 2)
		return alike || scope_allows(scope, value) ||
		       (scale == s->scale && value / 2 <= s->value);
	if (!alike)
		return false;
	/* It is far earlier, so either the input is not sorted or it is a count. */
	if (!s->point)
		return !number_is_short(&c->number) || s->scale ||
		       s->value < (int64_t)decimal_power(PID_DIGITS);
	if (s->decimals >= MEASURED_DECIMALS &&
	    decimals <= MEASURED_DECIMALS / 2)
		return false;
	return true;
}

static void remember(struct series *s, const struct number *number,
		     const struct stamp *stamp)
{
	int64_t reach = s->unix_time ? (int64_t)DAY_NS : stamp->value / 2;

	s->started = true;
	s->point = number->point;
	s->decimals = number_decimals(number);
	s->scale = stamp->scale;
	s->value = stamp->value;
	s->low = stamp->value > 0 ? stamp->value - reach : 0;
	s->width = stamp->value > 0 ? 2 * (uint64_t)reach : 0;
}

/* A program may print 2.0 as 2. */
static bool may_be_whole(const struct series *s, const struct candidate *c)
{
	int64_t value;

	return !c->moved && !c->number.point && s->point && !s->unix_time &&
	       s->decimals < MEASURED_DECIMALS &&
	       parse(&c->number, s->scale, &value) &&
	       (uint64_t)value - (uint64_t)s->low <= s->width;
}

/* A number among Unix times that is written as they are, but is far from them. */
static bool is_stray_time(const struct series *s, const struct candidate *c)
{
	return s->unix_time && !c->moved && c->number.point &&
	       s->decimals >= MEASURED_DECIMALS / 2 &&
	       number_decimals(&c->number) == s->decimals;
}

/* The unit of a number that can only be a timestamp, or -1 after a refusal. */
static int keep_scale(struct import *in, const struct series *s,
		      const struct number *number, int scale)
{
	if (!s->started || s->unix_time || scale == s->scale)
		return scale;
	/* Spreadsheets and JSON writers drop a fraction that is zero. */
	if (!number->point)
		return s->scale;
	return import_refuse(
		in, number->text,
		"has decimals, but the numbers before it were read as nanoseconds; name their unit with --unit");
}

static void start_series(struct import *in, struct series *s,
			 const struct stamp *stamp)
{
	static const struct clock_clue unix_time = {
		"a Unix time suggests", .clock = DOMAIN(RAWCLOCK_REALTIME)
	};

	if (in->options.ticks || !is_unix_time(in, stamp->value))
		return;
	s->unix_time = import_may_be_wall(in);
	if (!s->unix_time && scope_distance(&in->options.scope, stamp->value))
		import_suggest_clock(in, stamp->text.start, &unix_time);
}

int series_read(struct import *in, struct series *s, const struct candidate *c,
		struct stamp *stamp)
{
	const struct number *number = &c->number;
	int scale = choose_scale(in, number, c->named_scale, s->unix_time);
	bool judged = s->started && !c->certain;
	enum decimal_status status;
	int64_t value = 0;

	if (scale == SCALE_UNKNOWN && !s->started)
		return import_refuse(
			in, number->text,
			"lies inside the clock log in more than one unit; name its unit with --unit");
	if (scale == SCALE_UNKNOWN)
		scale = s->scale;
	if (judged && scale != s->scale && may_be_whole(s, c)) {
		if (!c->alone)
			return text_lose(
				in, number->text,
				"may be a count, or a time that lacks its decimals; if it is a time, use --unit s");
		scale = s->scale;
	} else if (judged && (!parse(number, scale, &value) ||
			      !belongs(in, s, c, scale, value))) {
		return is_stray_time(s, c) ?
			       text_lose(in, number->text, OTHER_CLOCK) :
			       0;
	}
	if (number->point && in->options.ticks)
		return import_refuse(in, number->text, NOT_TICKS);
	/* Seconds and nanoseconds may alternate, if they are near each other. */
	if (judged && scale != s->scale && !s->unix_time &&
	    (uint64_t)value - (uint64_t)s->low >= s->width && !number->point)
		return text_lose(
			in, number->text,
			"may be a count, or a time in another unit than those before it; name their unit with --unit");
	if (!judged || (scale != s->scale &&
			(uint64_t)value - (uint64_t)s->low >= s->width))
		scale = keep_scale(in, s, number, scale);
	if (scale < 0)
		return -1;
	status = number_parse(number, scale, &stamp->value);
	if (status && import_judge_number(in, number->text, status))
		return -1;
	stamp_set_number(stamp, number->text, scale);
	if (!s->unix_time)
		start_series(in, s, stamp);
	remember(s, number, stamp);
	return 1;
}
