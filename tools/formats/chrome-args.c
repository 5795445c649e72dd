// SPDX-License-Identifier: MIT
/*
 * Find the times in the args of a Chrome event. Few events have any, so the
 * scanner only marks those that might, and they are parsed again here.
 */
#include "chrome.h"

/* A number counts as a time if it is within a second of its event. */
#define NEAR_NS 1000000000

/**
 * struct args_walk - a pass over one event
 * @reader: the input
 * @item: the event
 * @name: its name
 * @category: its category
 * @warned: see chrome_read_args()
 * @depth: the number of arrays and objects that are open
 * @path: the place in the event
 */
struct args_walk {
	struct reader *reader;
	struct item *item;
	struct slice name;
	struct slice category;
	bool *warned;
	int depth;
	struct json_path path;
};

static bool is_near_event(const struct args_walk *walk, struct slice text,
			  int scale)
{
	int64_t value, distance;

	return decimal_parse(text.start, text.end, scale, &value) <=
		       DECIMAL_ROUNDED &&
	       !__builtin_sub_overflow(value, walk->item->stamps[0].value,
				       &distance) &&
	       distance > -NEAR_NS && distance < NEAR_NS;
}

static void warn_if_time(struct args_walk *walk, struct slice text)
{
	if (*walk->warned ||
	    skip_digits(text.start, text.end) - text.start < LONG_NUMBER_DIGITS)
		return;
	if (!is_near_event(walk, text, SCALE_MICROSECONDS) &&
	    !is_near_event(walk, text, SCALE_NANOSECONDS))
		return;
	window_warn(
		&walk->reader->window, text.start,
		"warning: %s looks like a time, but its meaning is not known, so it and others like it are copied unchanged",
		walk->path.text);
	*walk->warned = true;
}

/* The event is parsed in one piece, so @digits points into the window. */
static int on_number(void *context, const char *digits, size_t length)
{
	struct args_walk *walk = context;
	struct slice text = { digits, digits + length };
	const struct member *member = NULL;
	char *path = walk->path.text;
	size_t end = walk->path.ends[walk->depth];

	if (walk->depth == 1)
		return 1;
	path[end] = '\0';
	if (key_may_be_member((unsigned char *)path, end))
		member = member_of_event(path, walk->name, walk->category);
	if (!member) {
		warn_if_time(walk, text);
		return 1;
	}
	if (walk->item->count == ITEM_MAX_STAMPS)
		return !reader_refuse(walk->reader, text,
				      "is one time too many for an event");
	return !chrome_add_stamp(walk->reader, walk->item, text, member->scale,
				 true);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
	struct args_walk *walk = context;

	json_path_key(&walk->path, walk->depth, text, length);
	return 1;
}

static int on_start(void *context)
{
	struct args_walk *walk = context;

	json_path_descend(&walk->path, ++walk->depth);
	return 1;
}

static int on_end(void *context)
{
	((struct args_walk *)context)->depth--;
	return 1;
}

static const yajl_callbacks callbacks = {
	.yajl_number = on_number,
	.yajl_start_map = on_start,
	.yajl_map_key = on_key,
	.yajl_end_map = on_end,
	.yajl_start_array = on_start,
	.yajl_end_array = on_end,
};

int chrome_read_args(struct reader *reader, const struct find *find,
		     struct item *item, bool *warned)
{
	struct args_walk walk = { reader, item, .warned = warned };
	yajl_handle yajl = scan_parser(&callbacks, &walk);
	yajl_status status;

	if (!yajl)
		return window_fail(&reader->window, NULL, "out of memory");
	if (find->name.end)
		walk.name = extent_text(&reader->window, find->name);
	if (find->category.end)
		walk.category = extent_text(&reader->window, find->category);
	status = yajl_parse(yajl, (const unsigned char *)item->text.start,
			    item->text.end - item->text.start);
	yajl_free(yajl);
	/* The scanner has checked the syntax, so only a callback can fail. */
	return status == yajl_status_ok ? 0 : -1;
}
