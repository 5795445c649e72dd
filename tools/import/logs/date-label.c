// SPDX-License-Identifier: MIT
/* Find the date of a row, and judge the text before it. */
#include "common/macros.h"
#include "date-label.h"

/* A date starts within this many bytes of the start of its row. */
#define LABEL_MAX 256
/* The length of "Wednesday, 30 September 2026 12". */
#define CLOCK_REACH 31

/* Whether @text is like "Started" or like "-- Logs begin at". */
static bool is_prose(struct slice text)
{
	static const char *const links[] = { "at",    "on",    "of", "from",
					     "since", "until", "to", "is",
					     "was",   "for",   "by", "date" };
	static const char *const levels[] = { "Trace", "Debug",	  "Info",
					      "Warn",  "Warning", "Error",
					      "Fatal" };
	struct slice first = { .start = skip_blanks(text.start, text.end) },
		     last = text;

	drop_all(&last, is_not_alpha);
	text.end = last.end;
	drop_all(&text, is_alpha);
	last.start = text.end;
	if (slice_is_any(last, links, ARRAY_SIZE(links)))
		return true;
	for (first.end = first.start; first.end < last.end; first.end++)
		if (!is_alpha(*first.end))
			break;
	return slice_length(first) > 1 && is_upper(*first.start) &&
	       is_lower(first.start[1]) &&
	       (is_blank(*first.end) || *first.end == ':') &&
	       !slice_is_any(first, levels, ARRAY_SIZE(levels));
}

enum label label_judge(struct slice text)
{
	int depth = 0;

	if (text.start == text.end)
		return LABEL_NONE;
	if (is_blank(*text.start))
		return is_prose(text) ? LABEL_PROSE : LABEL_WORDS;
	if (slice_length(text) == 1)
		return LABEL_NONE;
	for (const char *p = text.start; p < text.end; p++) {
		depth += (*p == '[') - (*p == ']');
		if (depth > 0 || !is_lower(*p))
			continue;
		if (is_prose(text))
			return LABEL_PROSE;
		/* Apache's access log has the client and the user first. */
		return text.end[-1] == '[' ? LABEL_TAGS : LABEL_WORDS;
	}
	return LABEL_TAGS;
}

/* Whether the text before a time of day is strace's pid, or has no digit. */
static bool allows_bare_time(struct slice label, struct slice rest)
{
	const char *p = label.start;

	if (starts_with(label, "[pid "))
		return true;
	/* Six digits and one blank may also be a day, as in "261225 12:18:30". */
	if (slice_length(label) != 7 || is_blank(label.start[5]) ||
	    (slice_length(rest) > 8 && rest.start[8] == '.'))
		p = skip_digits(p, label.end);
	if (p > label.start && skip_blanks(p, label.end) < label.end)
		return false;
	for (; p < label.end; p++)
		if (is_digit(*p))
			return false;
	return true;
}

static bool ends_in_colour(struct slice text)
{
	const char *escape = memrchr(text.start, '\033', slice_length(text));

	return escape && skip_colours(escape, text.end) == text.end;
}

/* The flags for date_read() if a date can start at @p in @row, or else -1. */
static int judge_start(struct slice row, const char *p)
{
	long before = p - row.start;
	int place = 0;

	if (before && is_alnum(p[-1]) &&
	    !ends_in_colour((struct slice){ row.start, p })) {
		if (!is_digit(*p) || !strchr("IWEFDV", p[-1]) ||
		    (before > 1 && is_alnum(p[-2])))
			return -1;
		place = DATE_AFTER_LEVEL;
	}
	/* Do not take the end of a date in an unknown layout for a whole one. */
	if (before > 1 && is_digit(p[-2]) && p[-1] && strchr("-/.:", p[-1]) &&
	    is_digit(*p) && skip_digits(p, row.end) - p < 4)
		return -1;
	if (!allows_bare_time((struct slice){ row.start, p },
			      (struct slice){ p, row.end }))
		place |= DATE_NEEDS_DAY;
	return place;
}

static const char *find_clock(struct slice row)
{
	for (const char *p = row.start + 1; row.end - p > 4; p++)
		if ((*p == ':' || *p == 'T') && is_digit(p[-1]) &&
		    is_digit(p[1]) && is_digit(p[2]) &&
		    (*p == 'T' || p[3] == ':') && is_digit(p[4]))
			return p;
	return NULL;
}

static struct slice head_of(struct slice row)
{
	if (slice_length(row) > LABEL_MAX)
		row.end = row.start + LABEL_MAX;
	return row;
}

const char *label_find_clock(struct slice row)
{
	return find_clock(head_of(row));
}

bool label_find_date(const struct import_options *options, struct slice row,
		     struct slice *date, int *place)
{
	bool given = options->input.time_format;
	struct slice head = head_of(row);
	const char *clock = NULL;

	for (const char *p = row.start; p < head.end; p++) {
		/* Each known layout has a time of day, soon after its start. */
		if (!given && (!clock || p >= clock)) {
			clock = find_clock((struct slice){ p, head.end });
			if (!clock)
				return false;
			if (clock - p > CLOCK_REACH)
				p = clock - CLOCK_REACH;
		}
		*place = is_alnum(*p) || given ? judge_start(row, p) : -1;
		if (*place < 0)
			continue;
		date->start = p;
		date->end = date_find(options, (struct slice){ p, row.end },
				      *place);
		if (date->end)
			return true;
	}
	return false;
}
