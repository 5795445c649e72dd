// SPDX-License-Identifier: MIT
/*
 * The times in the args of a Chrome event. What a member means depends on the
 * event's name, which may come last. Few events have such times, so parse.c only
 * marks those that might, and their tokens are gone through once more here.
 */
#include "chrome.h"

/* A number counts as a time if it is within a second of its event. */
#define NEAR_NS 1000000000

static bool is_near(int64_t time, struct slice text, int scale)
{
	int64_t value, distance;

	return decimal_parse(text.start, text.end, scale, &value) <=
		       DECIMAL_ROUNDED &&
	       !__builtin_sub_overflow(value, time, &distance) &&
	       distance > -NEAR_NS && distance < NEAR_NS;
}

static int take_number(struct import *in, struct item *item, const char *path,
		       struct slice text)
{
	struct chrome *c = in->state;
	const struct chrome_member *member = member_of_event(
		path, c->raw.fields[FIELD_NAME], c->raw.fields[FIELD_CAT]);
	int64_t time = item->stamps[0].value;

	if (member && item->count == ITEM_MAX_STAMPS)
		return import_refuse(in, text,
				     "is one time too many for an event");
	if (member)
		return chrome_add_stamp(in, item, text, member->scale, true);

	if (c->warned_of_args || !is_long_number(text) ||
	    (!is_near(time, text, SCALE_MICROSECONDS) &&
	     !is_near(time, text, SCALE_NANOSECONDS)))
		return 0;
	import_warn_at(
		in, text.start,
		"warning: %s looks like a time, but its meaning is not known, so it and others like it are copied unchanged",
		path);
	c->warned_of_args = true;
	return 0;
}

int chrome_find_times(struct import *in, struct item *item)
{
	struct json json = json_start(item->text, true);
	struct json_path paths = {};
	struct json_token token;
	enum json_type type;

	while ((type = json_next(&json, &token)) != JSON_END) {
		const char *path =
			json_path_follow(&paths, &json, type, &token);

		if (type == JSON_NUMBER && json.depth > 1 &&
		    take_number(in, item, path, token.text))
			return -1;
	}
	return 0;
}

/* Viewers read a number with decimals as a double, which would round a Unix time. */
static void add_time(struct buffer *out, int64_t time,
		     const struct stamp *stamp)
{
	char text[DECIMAL_MAX];
	int length = (int)decimal_print_short(text, time, stamp->scale);
	const char *quote = "";

	if (length > EXACT_DIGITS + 1 && memchr(text, '.', length))
		quote = "\"";
	buffer_printf(out, "%s%.*s%s", quote, length, text, quote);
}

int chrome_move_times(struct import *in, const struct item *item)
{
	struct chrome *c = in->state;
	const char *done = item->text.start;
	struct json_token token;
	struct json json;

	c->moved.length = 0;
	/* The sink sees ts first, since its first time may choose the clock log. */
	for (int i = 0; i < item->count; i++) {
		const struct stamp *stamp = &item->stamps[i];
		int64_t time = stamp->value;
		int status = in->sink.move(in, &time);

		if (status < 0)
			return -1;
		if (!i || (status && time == stamp->value - in->base))
			continue;
		buffer_add(&c->moved, done, stamp->text.start - done);
		if (status)
			add_time(&c->moved, time, stamp);
		else
			buffer_add_text(&c->moved, "null");
		import_skip(in, "times in args that cannot be converted",
			    !status);
		done = stamp->text.end;
	}
	buffer_add(&c->moved, done, item->text.end - done);
	json = json_start(buffer_slice(&c->moved), true);
	if (c->moved.failed || json_next(&json, &token) != JSON_OBJECT ||
	    !chrome_parse(&c->raw, &json, &token) || json.break_at)
		return import_fail(in, "out of memory");
	return 0;
}
