// SPDX-License-Identifier: MIT
/*
 * The text of perf script, where -F can leave out any field but the time:
 *
 *	TASK PID/TID [CPU] MISC DATE TIME-OF-DAY TIME: EVENT
 */
#include <ctype.h>
#include <time.h>

#include "common/domain.h"
#include "text.h"

#define ADDRESS_COLUMNS 16
#define SECONDS_COLUMNS 5

static bool is_date_part(char c)
{
	return is_digit(c) || c == '-' || c == ':' || c == '.';
}

static bool is_misc(char c)
{
	return c && strchr("KUHGgMESp", c);
}

/* "2026-12-25 12:19:45.709709 " */
static void drop_time_of_day(struct span *rest)
{
	struct span trial = *rest;

	if (rest->end == rest->start || !is_digit(rest->end[-1]) ||
	    !drop_all(&trial, is_date_part) || rest->end - trial.end < 15 ||
	    trial.end[2] != ':' || !drop_char(&trial, ' ') ||
	    !drop_all(&trial, is_date_part))
		return;
	drop_all(&trial, is_blank);
	*rest = trial;
}

static void drop_misc(struct span *rest)
{
	struct span trial = *rest;

	if (drop_all(&trial, is_misc) && drop_all(&trial, is_blank))
		*rest = trial;
}

/* A task that is gone has the id -1. */
static bool drop_id(struct span *rest)
{
	const char *end = rest->end;

	if (!drop_all(rest, is_digit))
		return false;
	if (end - rest->end == 1 && *rest->end == '1')
		drop_char(rest, '-');
	return true;
}

static bool drop_ids(struct span *rest)
{
	struct span trial = *rest;

	if (!drop_id(&trial) || (drop_char(&trial, '/') && !drop_id(&trial)))
		return false;
	if (!drop_all(&trial, is_blank) && trial.end > trial.start)
		return false;
	*rest = trial;
	return true;
}

static bool follows_header(struct span line, struct match *match)
{
	struct span rest = { line.start, match->text.start };

	drop_all(&rest, is_blank);
	drop_time_of_day(&rest);
	drop_misc(&rest);
	drop_cpu(&rest);
	match->task_end = NULL;
	/* Digits that end a padded name are no pid. */
	if (*line.start == ' ' && rest.end - line.start == TASK_COLUMNS)
		return true;
	if (drop_ids(&rest))
		match->task_end = rest.end;
	return can_be_task(rest);
}

bool perf_is_usual(const struct match *match)
{
	return count_decimals(match) % 3 == 0;
}

/* perf pads the seconds, and puts one more blank after the field before. */
static bool is_padded(struct span line, const struct match *match)
{
	struct span rest = { line.start, match->text.start };

	drop_all(&rest, is_blank);
	return skip_digits(match->text.start, match->text.end) - rest.end >
	       SECONDS_COLUMNS;
}

/* Whether @later is the time and @first part of a task's name, not payload. */
static bool overrules(struct span line, const struct match *first,
		      const struct match *later)
{
	return !perf_is_usual(first) ||
	       (perf_is_usual(later) &&
		(later->task_end || is_padded(line, later)));
}

bool perf_match(struct span line, bool ticks, struct match *match)
{
	struct match word = { .text.end = line.start };
	bool found = false;

	while (next_stamp_word(line, &word)) {
		if ((!word.point && !ticks) || !follows_header(line, &word))
			continue;
		if (found && !overrules(line, match, &word))
			continue;
		*match = word;
		found = true;
		/* Before this column it may be part of the task's name. */
		if (word.text.end - line.start >= TASK_COLUMNS)
			break;
	}
	return found;
}

/* A tab, and an address that is aligned to the right. */
bool perf_is_frame(struct span line)
{
	const char *end = skip_blanks(line.start, line.end);

	if (!starts_with(line, "\t"))
		return false;
	while (end < line.end && isxdigit((unsigned char)*end))
		end++;
	return end - line.start == 1 + ADDRESS_COLUMNS;
}

/* Call chains, source lines and records without a time. */
bool perf_is_filler(struct span line)
{
	return starts_with(line, "\t") ||
	       (starts_with(line, "  ") && !starts_with(line, "   ")) ||
	       starts_with(line, "|") || starts_with(line, "PERF_RECORD_");
}

static const char *find_after(struct span line, const char *text)
{
	const char *p =
		memmem(line.start, line.end - line.start, text, strlen(text));

	return p ? p + strlen(text) : NULL;
}

/* --header lists each event's attributes, and leaves out those that are 0. */
const char *perf_header_clock(struct span line)
{
	const char *id;
	int64_t clock = CLOCK_REALTIME;

	if (!starts_with(line, "# event : name = "))
		return NULL;
	if (!find_after(line, ", use_clockid = 1"))
		return domain_name(RAWCLOCK_PERF);
	id = find_after(line, ", clockid = ");
	if (id && decimal_parse(id, skip_digits(id, line.end), 0, &clock))
		return NULL;
	switch (clock) {
	case CLOCK_REALTIME:
		return domain_name(RAWCLOCK_REALTIME);
	case CLOCK_MONOTONIC:
		return domain_name(RAWCLOCK_MONOTONIC);
	case CLOCK_MONOTONIC_RAW:
		return domain_name(RAWCLOCK_RAW);
	case CLOCK_BOOTTIME:
		return domain_name(RAWCLOCK_BOOTTIME);
	case CLOCK_TAI:
		return domain_name(RAWCLOCK_TAI);
	default:
		return NULL;
	}
}
