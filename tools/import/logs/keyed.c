// SPDX-License-Identifier: MIT
/*
 * JSON Lines and logfmt, whose rows give each value a key. The timestamp is the
 * value of a usual key, or of the keys that --field names.
 */
#include "common/macros.h"
#include "date-label.h"
#include "pairs.h"
#include "stray.h"

/* How far a first row is searched for the signs of a Chrome trace. */
#define FIRST_ROW_MAX (WINDOW_MAX / 8)

/* The journal notes when it received a message, and often when that was sent. */
#define RECEIVED_KEY "__REALTIME_TIMESTAMP"
#define SENT_KEY "_SOURCE_REALTIME_TIMESTAMP"

#define OTHER_KEY \
	"has a time under another key; name all the keys of times with --field"

/* Letter case does not matter. A dot may lead into a nested object. */
static const char *const usual_keys[] = {
	"ts",
	"time",
	"timestamp",
	"@timestamp",
	"t",
	"@t",
	"_time",
	"date",
	"datetime",
	"asctime",
	"time_local",
	"time_iso8601",
	"time_ns",
	"time_us",
	"time_ms",
	"ts_ns",
	"ts_us",
	"ts_ms",
	"timestamp_ns",
	"timestamp_us",
	"timestamp_ms",
	"timeMillis",
	"t.$date",
	RECEIVED_KEY,
};

/**
 * struct keyed_state - the state of either format
 * @count: the number of @keys, or 0 until the first event
 * @keys: the keys of --field, or the usual key that the latest event had
 * @fields: one for each key
 * @is_journal: that usual key is the journal's
 */
struct keyed_state {
	int count;
	struct slice keys[INPUT_MAX_FIELDS];
	struct field fields[INPUT_MAX_FIELDS];
	bool is_journal;
};

static bool is_json(struct slice row)
{
	row.start = skip_blanks(row.start, row.end);
	if (!starts_with(row, "{"))
		return false;
	row.start = skip_blanks(row.start + 1, row.end);
	return starts_with(row, "\"");
}

/* A row of logfmt starts with a pair, or perhaps with a level in capitals. */
static bool is_logfmt(const struct import *in, struct slice row)
{
	const char *p = row.start;
	bool lower = false;

	if (is_json(row))
		return false;
	if (in->options.input.fields)
		return true;
	for (; p < row.end && *p != '=' && !is_blank(*p); p++)
		lower |= is_lower(*p);
	return p > row.start && p < row.end && (*p == '=' || !lower);
}

static bool find_value(struct slice row, struct slice key,
		       struct field_value *value)
{
	bool json = is_json(row);

	if (!(json ? json_find : logfmt_find)(row, key, &value->text))
		return false;
	value->title = key;
	value->doubtful = false;
	value->limit = json || value->text.start[-1] == '"' ? value->text.end :
							      row.end;
	return true;
}

/*
 * Count the usual keys of @row whose values could be times of the input's clock,
 * and put the first two in @keys. "time" may well hold a duration.
 */
static int find_likely_keys(const struct import *in, struct slice row,
			    struct slice keys[2])
{
	struct field_value value;
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(usual_keys) && count < 2; i++)
		if (find_value(row, slice_of(usual_keys[i]), &value) &&
		    field_is_likely(in, &value))
			keys[count++] = value.title;
	return count;
}

/* Whether @row has a key of --field, or else a likely one. */
static bool has_key(const struct import *in, struct slice row)
{
	struct slice keys[INPUT_MAX_FIELDS];
	int count = field_names(in, keys);
	struct field_value value;

	for (int i = 0; i < count; i++)
		if (find_value(row, keys[i], &value))
			return true;
	return !count && find_likely_keys(in, row, keys);
}

bool keyed_find_time(const struct import *in, struct slice row,
		     struct field_value *value)
{
	struct slice keys[2];

	return (is_json(row) || (is_logfmt(in, row) &&
				 memchr(row.start, '=', slice_length(row)))) &&
	       find_likely_keys(in, row, keys) == 1 &&
	       find_value(row, keys[0], value);
}

/* Whether anything in @row looks like a date or a Unix time. */
static bool has_some_time(struct slice row)
{
	struct number number;

	return find_unix_time(row, &number) || label_find_clock(row);
}

static bool is_cut(const struct import *in, struct slice row)
{
	return in->text.is_unended && starts_with(row, "{") &&
	       !json_is_whole(row);
}

/* A row of JSON or of several pairs is a record, and continues no other. */
static int pass_untimed(struct import *in, struct slice row)
{
	const char *equals = memchr(row.start, '=', slice_length(row));
	struct slice keys[2];

	if (!in->text.seen_stamp)
		return ROW_STAMPLESS;
	if (!is_json(row) && (!equals || !is_lower(*row.start) ||
			      memchr(row.start, ' ', equals - row.start) ||
			      !memchr(equals + 1, '=', row.end - equals - 1)))
		return ROW_STAMPLESS;
	if (has_some_time(row) || find_likely_keys(in, row, keys))
		return text_lose(in, row,
				 is_cut(in, row) ? "is cut off" : OTHER_KEY);
	return text_omit(in, "rows with no time");
}

/* Read the usual key of @row, which is not the key of the event before. */
static int read_new_key(struct import *in, struct slice row, struct item *item)
{
	struct keyed_state *state = log_state(in);
	struct slice keys[2];
	int count = find_likely_keys(in, row, keys);
	struct field_value value;

	if (count > 1)
		return import_fail_at(
			in, row.start,
			"both \"%s\" and \"%s\" could hold the time; name one or both with --field",
			keys[0].start, keys[1].start);
	/* Only Unix times and dates are sure to be of one clock under two keys. */
	if (!count || (state->count && !import_may_be_wall(in)) ||
	    !find_value(row, keys[0], &value))
		return 0;
	state->count = 1;
	state->keys[0] = keys[0];
	state->is_journal = is_text(keys[0], RECEIVED_KEY) && is_json(row);
	return field_read(in, state->fields, &value, item);
}

static void note_origin(struct import *in, struct slice row)
{
	struct field_value host;

	if (find_value(row, slice_of("_HOSTNAME"), &host) ||
	    find_value(row, slice_of("hostname"), &host))
		import_note_host(in, host.text);
	if (find_value(row, slice_of("_BOOT_ID"), &host))
		import_note_boot(in, host.text);
}

/* Add the time at which the journal's message was sent, as the first of @item. */
static int read_sent_time(struct import *in, struct slice row,
			  struct item *item)
{
	struct keyed_state *state = log_state(in);
	struct stamp received = item->stamps[0];
	struct field_value value;

	if (find_value(row, slice_of(SENT_KEY), &value) &&
	    field_read(in, &state->fields[1], &value, item) < 0)
		return -1;
	item->stamps[0] = item->stamps[item->count - 1];
	item->stamps[item->count - 1] = received;
	return ROW_EVENT;
}

static int read_keys(struct import *in, struct slice row, struct item *item)
{
	struct keyed_state *state = log_state(in);
	struct field_value value;

	if (!in->text.seen_stamp)
		note_origin(in, row);
	if (!state->count)
		state->count = field_names(in, state->keys);
	for (int i = 0; i < state->count; i++)
		if (find_value(row, state->keys[i], &value) &&
		    field_read(in, &state->fields[i], &value, item) < 0)
			return -1;
	if (!item->count && !in->options.input.fields &&
	    read_new_key(in, row, item) < 0)
		return -1;
	if (!item->count)
		return pass_untimed(in, row);
	return state->is_journal ? read_sent_time(in, row, item) : ROW_EVENT;
}

static const char *explain_keys(const struct import *in, struct slice *row)
{
	struct field_value value;

	for (size_t i = 0; i < ARRAY_SIZE(usual_keys); i++) {
		if (in->options.input.fields ||
		    !find_value(*row, slice_of(usual_keys[i]), &value))
			continue;
		*row = value.text;
		if (!field_is_time(in, &value))
			return "is neither a number nor a date in a known layout; give its layout with --time-format, or another key with --field";
		if (date_find(&in->options, value.text, 0))
			return NOT_A_WALL_CLOCK;
		return series_doubt(in);
	}
	return NULL;
}

static void jsonl_recognise(struct import *in, struct slice row,
			    struct guess *guess)
{
	if (!is_json(row))
		return;
	if (has_key(in, row))
		guess->likeness = LIKENESS_EXACT;
	guess->why = explain_keys(in, &guess->quote);
	if (guess->why || !has_some_time(row))
		return;
	guess->why = "has a time under no usual key; name the key with --field";
	guess->is_time = in->format == &jsonl_format;
}

static int jsonl_read_row(struct import *in, struct slice row,
			  struct item *item)
{
	if (in->sink.event && is_cut(in, row))
		return text_omit(in, CUT_ROWS);
	return is_json(row) ? read_keys(in, row, item) : ROW_STAMPLESS;
}

static int jsonl_read(struct import *in)
{
	struct keyed_state state = {};

	return log_read(in, &state, jsonl_read_row, NULL);
}

/* A Chrome trace may be one row too, but then it has keys of its own. */
static bool jsonl_recognise_start(struct window *w, size_t start)
{
	struct slice row, value;
	size_t end = start;
	int c;

	if (!window_has(w, start, "{"))
		return false;
	for (; (c = window_peek(w, end)) >= 0 && c != '\n'; end++)
		if (end - start > FIRST_ROW_MAX ||
		    (c == '"' && window_has(w, end, "\"traceEvents\"")))
			return false;
	row = (struct slice){ w->next + start, w->next + end };
	if (!is_json(row) || !json_is_whole(row) ||
	    json_find(row, slice_of("ph"), &value))
		return false;
	/* An object that is alone and has no likely time is just some JSON. */
	for (size_t i = 0; i < ARRAY_SIZE(usual_keys); i++)
		if (json_find(row, slice_of(usual_keys[i]), &value) &&
		    (slice_length(value) > PID_DIGITS ||
		     skip_digits(value.start, value.end) < value.end))
			return true;
	return window_peek(w, window_skip_space(w, end)) >= 0;
}

static void logfmt_recognise(struct import *in, struct slice row,
			     struct guess *guess)
{
	if (!is_logfmt(in, row))
		return;
	if (has_key(in, row))
		guess->likeness = LIKENESS_KEY;
	guess->why = explain_keys(in, &guess->quote);
}

static int logfmt_read_row(struct import *in, struct slice row,
			   struct item *item)
{
	return is_logfmt(in, row) ? read_keys(in, row, item) : ROW_STAMPLESS;
}

static int logfmt_read(struct import *in)
{
	struct keyed_state state = {};

	return log_read(in, &state, logfmt_read_row, NULL);
}

#define KEY_ADVICE "under any usual key; name the key with --field"

const struct format jsonl_format = {
	.name = "jsonl",
	.aliases = { "ndjson" },
	.summary = "JSON Lines: one object in each line",
	.takes = INPUT_FIELD_OPTIONS,
	.advice = KEY_ADVICE,
	.recognise_start = jsonl_recognise_start,
	.recognise_row = jsonl_recognise,
	.read = jsonl_read,
};

const struct format logfmt_format = {
	.name = "logfmt",
	.summary = "KEY=VALUE pairs",
	.takes = INPUT_FIELD_OPTIONS,
	.advice = KEY_ADVICE,
	.recognise_row = logfmt_recognise,
	.read = logfmt_read,
};
