// SPDX-License-Identifier: MIT
/*
 * A log whose rows have a date: at the start, or after a level, a host or another
 * label. A message may quote a date too, so the text before a date matters.
 */
#include "common/macros.h"
#include "date.h"
#include "heading.h"
#include "series.h"

/* A date starts within this many bytes of the start of its row. */
#define LABEL_MAX 256
/* The length of "Wednesday, 30 September 2026 12". */
#define CLOCK_REACH 31

/* What comes before a date, from the likeliest place of a timestamp on. */
enum label {
	LABEL_NONE, /* nothing, a bracket or quote, or glog's letter */
	LABEL_TAGS, /* capitals, numbers, and anything in brackets */
	LABEL_WORDS, /* other words, such as the name of a container */
	LABEL_PROSE, /* the start of a sentence */
};

/**
 * struct dated_state - what the events so far were like
 * @dates: reads their dates
 * @label: what comes before the date of the first one
 * @offset: where the date of the latest one starts in its row
 * @names_host: the first one names its host, as syslog does
 */
struct dated_state {
	struct date_reader dates;
	enum label label;
	size_t offset;
	bool names_host;
};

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

static enum label judge_label(struct slice text)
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
	if (slice_length(rest) > 8 && rest.start[8] == '.')
		p = skip_digits(p, label.end);
	for (; p < label.end; p++)
		if (is_digit(*p))
			return false;
	return true;
}

/* The flags for date_read() if a date can start at @p in @row, or else -1. */
static int judge_start(struct slice row, const char *p)
{
	long before = p - row.start;
	int place = 0;

	if (before && is_alnum(p[-1])) {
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

/* The colon of the first "1:23:4", or the T of the first "1T234567", or NULL. */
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

/* Find the first date of @row, and how to read it. Returns false if it has none. */
static bool find_date(const struct reader_options *options, struct slice row,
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

static enum likeness dated_recognise(const struct text_input *in,
				     struct slice row)
{
	const struct reader *reader = in->reader;
	struct slice date;
	enum label label;
	int place;

	if (!find_date(&reader->options, row, &date, &place))
		return LIKENESS_NONE;
	label = judge_label((struct slice){ row.start, date.start });
	if (reader->options.input.time_format ||
	    (date.start == row.start && is_digit(*row.start)))
		return label == LABEL_NONE ? LIKENESS_DATE_FIRST :
					     LIKENESS_DATE_INSIDE;
	/* It may be a title above another format, such as the output of date(1). */
	if (label == LABEL_PROSE || !reader_may_be_wall(reader) ||
	    (date.end == row.end && !is_digit(*row.start)))
		return LIKENESS_NONE;
	return label == LABEL_NONE ? LIKENESS_DATE_FIRST : LIKENESS_DATE_INSIDE;
}

static const char *dated_explain(const struct text_input *in, struct slice *row)
{
	struct slice date;
	int place;

	if (!find_date(&in->reader->options, *row, &date, &place))
		return NULL;
	*row = date;
	if (!reader_may_be_wall(in->reader))
		return NOT_A_WALL_CLOCK;
	return "is a date, but seems to be part of a remark; if it is the timestamp, give its layout with --time-format";
}

/* In "12:18:30,250,", the comma may be a decimal one or the end of a column. */
static int settle_comma(struct text_input *in, struct slice row,
			struct slice date)
{
	struct dated_state *state = in->state;
	struct slice whole = date;
	bool decimal;

	if (in->reader->options.input.time_format)
		return 0;
	drop_all(&whole, is_digit);
	decimal = drop_char(&whole, ',');
	if (decimal && heading_fits(in, row, ',')) {
		state->dates.no_comma = true;
	} else if (date.end < row.end && *date.end == ',') {
		state->dates.no_comma = true;
		if (decimal)
			return reader_refuse(
				in->reader, date,
				"may end in decimals or in another column; settle that with --time-format or --field");
	}
	return 0;
}

/* Libraries write to one stream in several ways, and some use Unix time. */
static int read_unix_time(struct text_input *in, struct slice row,
			  struct item *item)
{
	struct candidate c = { .named_scale = SCALE_UNKNOWN, .certain = true };
	struct series series = {};
	const char *after;

	if (!in->seen_stamp || !find_leading_number(row, &c.number) ||
	    number_is_short(&c.number) ||
	    !series_could_start(in->reader, &c.number, SCALE_UNKNOWN))
		return ROW_STAMPLESS;
	after = c.number.text.end;
	if (after < row.end && !is_blank(*after) && *after != ']')
		return ROW_STAMPLESS;
	if (series_read(in, &series, &c, item->stamps) < 0)
		return -1;
	item->count = !scope_distance(&in->reader->options.scope,
				      item->stamps->value);
	return item->count;
}

static int read_slowly(struct text_input *in, struct slice row,
		       struct item *item)
{
	const struct reader_options *options = &in->reader->options;
	struct dated_state *state = in->state;
	struct slice date;
	enum label label;
	int place;

	if (!find_date(options, row, &date, &place))
		return read_unix_time(in, row, item);
	label = judge_label((struct slice){ row.start, date.start });
	if (!in->seen_stamp) {
		if (label == LABEL_PROSE && !options->input.time_format)
			return ROW_STAMPLESS;
		if (settle_comma(in, row, date))
			return -1;
		heading_check_others(in, row);
		state->label = label;
		state->names_host =
			syslog_host((struct slice){ date.end, row.end }).start;
	}
	if (label > state->label && label > LABEL_TAGS)
		return read_unix_time(in, row, item);
	if (label > state->label)
		place |= DATE_DOUBTFUL;
	date.end = row.end;
	item->count =
		date_read(in->reader, &state->dates, date, place, item->stamps);
	return item->count;
}

static bool read_again_at(struct dated_state *state, struct slice row,
			  size_t offset, struct stamp *stamp)
{
	struct slice label = row;

	if (offset >= slice_length(row))
		return false;
	label.end = row.start + offset;
	return date_read_again(&state->dates,
			       (struct slice){ label.end, row.end }, stamp) &&
	       (!offset || (!is_digit(label.end[-1]) &&
			    judge_label(label) <= state->label));
}

/* Whether @row has a date of the latest minute, in a place that needs no doubt. */
static bool read_quickly(struct dated_state *state, struct slice row,
			 struct stamp *stamp)
{
	struct slice known = state->dates.match.text;
	const char *ours, *theirs;

	if (!state->dates.known)
		return false;
	if (read_again_at(state, row, state->offset, stamp))
		return true;
	/* The label may vary in length. The time of day shows where it ends. */
	ours = find_clock(known);
	theirs = ours ? find_clock(head_of(row)) : NULL;
	return theirs && theirs - row.start >= ours - known.start &&
	       read_again_at(state, row,
			     (theirs - row.start) - (ours - known.start),
			     stamp);
}

static int dated_read_row(struct text_input *in, struct slice row,
			  struct item *item)
{
	struct dated_state *state = in->state;
	struct stamp *stamp = item->stamps;

	if (read_quickly(state, row, stamp)) {
		item->count = 1;
	} else {
		int status = read_slowly(in, row, item);

		if (status <= 0)
			return status;
	}
	state->offset = stamp->text.start - row.start;
	if (state->names_host && *in->reader->options.scope.host)
		reader_note_host(in->reader,
				 syslog_host((struct slice){ stamp->text.end,
							     row.end }));
	return ROW_EVENT;
}

/* journalctl's notes, such as "-- Boot ID --", and logcat's. */
static bool dated_is_filler(struct slice row)
{
	return starts_with(row, "-- ") ||
	       starts_with(row, "--------- beginning of ");
}

static const struct text_format dated_text = {
	.recognise = dated_recognise,
	.read_row = dated_read_row,
	.state_size = sizeof(struct dated_state),
	.is_filler = dated_is_filler,
	.filler_may_lead = true,
	.explain = dated_explain,
	.advice = "as dates in a known layout; give theirs with --time-format",
};

const struct format dated_format = {
	.name = "dated",
	.aliases = { "syslog" },
	.summary = "a date at or near the start of each line",
	.takes = INPUT_BIT(INPUT_TIME_FORMAT),
	.text = &dated_text,
};
