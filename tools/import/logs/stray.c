// SPDX-License-Identifier: MIT
/* Find the time of a row that is not in the format of its log. */
#include "date-label.h"
#include "stray.h"

#define EARLY_MARK "0000 00:00:"
/* The mark may follow a short label, such as "[rank3]:". */
#define EARLY_REACH 48
/* The most bytes that a day takes, as in "[Wednesday, 30 September 2026 ". */
#define DAY_REACH 32

static struct slice head_of(struct slice row, size_t length)
{
	if (slice_length(row) > length)
		row.end = row.start + length;
	return row;
}

static bool has_word(struct slice text, const char *word)
{
	return memmem(text.start, slice_length(text), word, strlen(word));
}

bool find_early_time(struct slice row, struct number *number)
{
	const char *mark = memmem(row.start,
				  slice_length(head_of(row, EARLY_REACH)),
				  EARLY_MARK, strlen(EARLY_MARK));

	return mark && mark > row.start && is_upper(mark[-1]) &&
	       find_leading_number((struct slice){ mark + strlen(EARLY_MARK),
						   row.end },
				   number) &&
	       number->point && number_is_unix_time(number);
}

bool find_unix_time(struct slice row, struct number *number)
{
	for (const char *p = row.start; p < row.end; p++) {
		if (!is_digit(*p) ||
		    (p > row.start && !strchr(" \t\"=:,;|[", p[-1])))
			continue;
		find_leading_number((struct slice){ p, row.end }, number);
		p = number->text.end;
		if (number_is_unix_time(number) &&
		    (p == row.end || !is_alpha(*p)))
			return true;
	}
	return false;
}

/* Whether @text starts like "1:2:3", with one or two digits in the first two. */
static bool is_clock(struct slice text)
{
	for (int i = 0; i < 2; i++) {
		const char *last = skip_digits(text.start, text.end);

		if (last == text.start || last - text.start > 2 ||
		    last == text.end || *last != ':')
			return false;
		text.start = last + 1;
	}
	return text.start < text.end && is_digit(*text.start);
}

bool starts_like_date(struct slice row)
{
	const char *end = head_of(row, DAY_REACH).end;
	int digits = 0, lowers = 0;

	for (const char *p = row.start; p < end; p++) {
		if ((p == row.start || !is_digit(p[-1])) &&
		    is_clock((struct slice){ p, row.end }))
			return digits >= 3 || (!digits && p - row.start <= 1);
		digits += is_digit(*p);
		/* Only the names of days and months, in short, have such letters. */
		lowers = is_lower(*p) ? lowers + 1 : 0;
		if (lowers > 3 || (!is_alnum(*p) && !strchr(" -/.,_[]()", *p)))
			return false;
	}
	return false;
}

/* Whether @label may be the name of a program or a worker, and not a message. */
static bool is_prefix(struct slice label)
{
	int words = 0, depth = 0;

	/* A progress bar has no newline, so the next message is joined to it. */
	if (has_word(label, "%|"))
		return true;
	if (is_blank(*label.start) || label_judge(label) == LABEL_PROSE ||
	    has_word(label, "rror") || has_word(label, "xception"))
		return false;
	for (const char *p = label.start; p < label.end; p++) {
		depth += (*p == '(' || *p == '[') - (*p == ')' || *p == ']');
		words += depth <= 0 && is_alpha(*p) &&
			 (p == label.start || is_blank(p[-1]));
	}
	return words <= 2;
}

/* Whether the times so far are those of a calendar, as a stray one must be. */
static bool is_wall(const struct import *in)
{
	return import_may_be_wall(in) && (in->text.latest >= UNIX_TIME_MIN ||
					  in->format == &dated_format);
}

static int refuse(struct import *in, struct slice time)
{
	return text_lose(
		in, time,
		is_wall(in) ?
			"is a time, but not where --field says; give such lines as a file of their own" :
			OTHER_CLOCK);
}

static int read_number(struct import *in, const struct number *number,
		       struct item *item)
{
	struct candidate c = { *number, SCALE_UNKNOWN, .certain = true };

	if (!is_wall(in) || in->options.input.fields)
		return refuse(in, number->text);
	item->count = 1;
	return series_read(in, &(struct series){ .unix_time = true }, &c,
			   item->stamps);
}

static int read_date(struct import *in, struct strays *strays, struct slice row,
		     struct item *item)
{
	struct slice label = row, date;
	bool follows_words;
	int place, status;

	if (!label_find_date(&in->options, row, &date, &place))
		return ROW_STAMPLESS;
	label.end = date.start;
	follows_words = label_judge(label) > LABEL_TAGS;
	if (follows_words &&
	    (!is_prefix(label) ||
	     !date_find(&in->options, date, place | DATE_NEEDS_DAY)))
		return ROW_STAMPLESS;
	if (!is_wall(in) || in->options.input.fields)
		return refuse(in, date);
	status = date_read(in, &strays->dates,
			   (struct slice){ date.start, row.end },
			   place | DATE_DOUBTFUL, item->stamps);
	if (status > 0 && follows_words &&
	    scope_distance(&in->options.scope, item->stamps->value) &&
	    time_distance(item->stamps->value, in->text.latest) > DAY_NS)
		return text_lose(
			in, date,
			"may be the time of its line or part of a message; if it is the time, give such lines as a file of their own");
	item->count = status > 0;
	return status;
}

int stray_read(struct import *in, struct strays *strays, struct slice row,
	       struct item *item)
{
	struct field_value value;
	struct number number;
	int status;

	item->count = 0;
	if (find_early_time(row, &number) &&
	    (in->text.seen_stamp || is_wall(in)))
		return read_number(in, &number, item);
	if (!in->text.seen_stamp ||
	    (is_blank(*row.start) && !has_word(row, "%|")))
		return ROW_STAMPLESS;
	if (is_wall(in) && !in->options.input.fields &&
	    keyed_find_time(in, row, &value))
		return field_read(in, &strays->keyed, &value, item);
	if (find_leading_number(row, &number) && number_is_unix_time(&number) &&
	    (number.text.end == row.end ||
	     strchr(" \t],;|:", *number.text.end)))
		return read_number(in, &number, item);
	if (dmesg_has_time(row))
		return text_lose(in, row, OTHER_CLOCK);
	status = read_date(in, strays, row, item);
	if (!status && starts_like_date(row))
		return text_lose(in, row, UNKNOWN_LAYOUT);
	return status;
}
