// SPDX-License-Identifier: MIT
/* A log whose rows have a date, at the start or after a label. */
#include "date-label.h"
#include "heading.h"
#include "stray.h"

/* The length of "2026-12-25 12". */
#define SHAPE_LENGTH 13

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

/* journalctl's notes, such as "-- Boot ID --", and logcat's. */
static bool dated_is_filler(struct slice row)
{
	return starts_with(row, "-- ") ||
	       starts_with(row, "--------- beginning of ");
}

/* A row with no known date may have a time all the same. */
static void judge_undated(const struct import *in, struct slice row,
			  struct guess *guess)
{
	struct number number;

	if (find_early_time(row, &number) && import_may_be_wall(in)) {
		guess->likeness = LIKENESS_TIME_FIRST;
	} else if (starts_like_date(row) && !is_blank(*row.start)) {
		guess->why = UNKNOWN_LAYOUT;
		guess->is_time = true;
	} else if (find_unix_time(row, &number) &&
		   number.text.start > row.start + 1) {
		guess->quote = number.text;
		guess->why =
			"may be a Unix time; if so, name its key or column with --field";
	} else if (label_find_clock(row)) {
		guess->why =
			"may have a time; if so, give its layout with --time-format";
	}
}

static void dated_recognise(struct import *in, struct slice row,
			    struct guess *guess)
{
	struct slice date;
	enum label label;
	bool may_be_title;
	int place;

	guess->is_filler = dated_is_filler(row);
	if (!label_find_date(&in->options, row, &date, &place)) {
		judge_undated(in, row, guess);
		return;
	}
	guess->quote = date;
	guess->why =
		!import_may_be_wall(in) ?
			NOT_A_WALL_CLOCK :
			"is a date, but seems to be part of a remark; if it is the timestamp, give its layout with --time-format";

	label = label_judge((struct slice){ row.start, date.start });
	/* A title may stand above another format, such as the output of date(1). */
	may_be_title = label == LABEL_PROSE || !import_may_be_wall(in) ||
		       (date.end == row.end && !is_digit(*row.start));
	if (!may_be_title || in->options.input.time_format ||
	    (date.start == row.start && is_digit(*row.start)))
		guess->likeness = label == LABEL_NONE ? LIKENESS_DATE_FIRST :
							LIKENESS_DATE_INSIDE;
}

/* In "12:18:30,250,", the comma may be a decimal one or the end of a column. */
static int settle_comma(struct import *in, struct slice row, struct slice date)
{
	struct dated_state *state = log_state(in);
	struct slice whole = date;
	bool decimal;

	if (in->options.input.time_format)
		return 0;
	drop_all(&whole, is_digit);
	decimal = drop_char(&whole, ',');
	if (decimal && heading_fits(in, row, ',')) {
		state->dates.no_comma = true;
	} else if (date.end < row.end && *date.end == ',') {
		state->dates.no_comma = true;
		if (decimal)
			return import_refuse(
				in, date,
				"may end in decimals or in another column; settle that with --time-format or --field");
	}
	return 0;
}

/* A Unix time before the @date knows better than any guess at a missing year. */
static int check_label(struct import *in, struct slice row, struct slice date,
		       int place)
{
	struct number number;
	struct date_match m;

	if (in->options.input.time_format ||
	    !find_unix_time((struct slice){ row.start, date.start }, &number) ||
	    !date_parse(&in->options, date, place, &m) || m.has_year)
		return 0;
	return import_refuse(
		in, number.text,
		"may be a Unix time, and a date follows; choose one, with --field or --time-format");
}

/* Whether @row starts as the latest date does, so that it has a damaged one. */
static bool has_usual_shape(const struct dated_state *state, struct slice row)
{
	struct slice known = state->dates.match.text;
	size_t length = slice_length(known);

	length = length < SHAPE_LENGTH ? length : SHAPE_LENGTH;
	if (!length || state->offset + length > slice_length(row) ||
	    label_judge((struct slice){
		    row.start, row.start + state->offset }) > state->label)
		return false;
	for (size_t i = 0; i < length; i++) {
		char c = row.start[state->offset + i];

		if (c != known.start[i] &&
		    !(is_digit(c) && is_digit(known.start[i])))
			return false;
	}
	return true;
}

static int read_slowly(struct import *in, struct slice row, struct item *item)
{
	const struct import_options *options = &in->options;
	struct dated_state *state = log_state(in);
	struct slice date;
	enum label label;
	int place;

	if (!label_find_date(options, row, &date, &place))
		return has_usual_shape(state, row) &&
				       !find_early_time(row,
							&(struct number){}) ?
			       text_lose(in, row, UNKNOWN_LAYOUT) :
			       ROW_STAMPLESS;
	label = label_judge((struct slice){ row.start, date.start });
	if (!in->text.seen_stamp) {
		if (label == LABEL_PROSE && !options->input.time_format)
			return ROW_STAMPLESS;
		if (check_label(in, row, date, place) ||
		    settle_comma(in, row, date) ||
		    heading_check_others(in, row))
			return -1;
		state->label = label;
		state->names_host =
			syslog_host((struct slice){ date.end, row.end }).start;
	}
	if (label > state->label)
		return ROW_STAMPLESS;
	date.end = row.end;
	item->count = date_read(in, &state->dates, date, place, item->stamps);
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
			    label_judge(label) <= state->label));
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
	ours = label_find_clock(known);
	theirs = ours ? label_find_clock(row) : NULL;
	return theirs && theirs - row.start >= ours - known.start &&
	       read_again_at(state, row,
			     (theirs - row.start) - (ours - known.start),
			     stamp);
}

/* Most rows name the host of the row before, and that is quick to see. */
static void note_host(struct import *in, struct slice rest)
{
	size_t length = strlen(in->latest_host);

	if (!length || slice_length(rest) < length + 2 ||
	    rest.start[length + 1] != ' ' ||
	    memcmp(rest.start + 1, in->latest_host, length) != 0)
		import_note_host(in, syslog_host(rest));
}

static int dated_read_row(struct import *in, struct slice row,
			  struct item *item)
{
	struct dated_state *state = log_state(in);
	struct stamp *stamp = item->stamps;

	if (read_quickly(state, row, stamp)) {
		item->count = 1;
	} else {
		int status = read_slowly(in, row, item);

		if (status <= 0)
			return status;
	}
	state->offset = stamp->text.start - row.start;
	if (state->names_host)
		note_host(in, (struct slice){ stamp->text.end, row.end });
	return ROW_EVENT;
}

static int dated_read(struct import *in)
{
	struct dated_state state = {};

	return log_read(in, &state, dated_read_row, dated_is_filler);
}

const struct format dated_format = {
	.name = "dated",
	.aliases = { "syslog" },
	.summary = "a date at or near the start of each line",
	.takes = INPUT_BIT(INPUT_TIME_FORMAT),
	.advice = "as dates in a known layout; give theirs with --time-format",
	.recognise_row = dated_recognise,
	.read = dated_read,
};
