/* SPDX-License-Identifier: MIT */
/*
 * yajl checks JSON quickly, but it pushes tokens at its caller, and a reader is
 * pulled from. The scanner bridges the two. It gives yajl all new bytes of the
 * window, and lists where the events and their times are. chrome.c then hands
 * those out one by one.
 *
 * If the scanner finds a fault, it stops and keeps it for scan_check(), because
 * the events before the fault must be dealt with first.
 */
#ifndef FORMATS_CHROME_SCAN_H
#define FORMATS_CHROME_SCAN_H

#include <yajl/yajl_parse.h>

#include "chrome-members.h"
#include "window.h"

/* A smaller number than 10^9 is too often something else than a time. */
#define LONG_NUMBER_DIGITS 10

#define TEXT_IS(text, length, literal) \
	((length) == sizeof(literal) - 1 && !memcmp(text, literal, length))

/* Bytes of the input, as offsets since the window moves. @end is 0 for none. */
struct extent {
	uint64_t start;
	uint64_t end;
};

/**
 * struct find - an event, or a known member outside the events
 * @member: which member it is, or NULL for an event
 * @text: all of it
 * @value: the event's ts, or the member's value, without any quotes
 * @duration: the event's dur
 * @name: the event's name, without its quotes
 * @category: its cat, likewise
 * @metadata: the event's phase is "M"
 * @has_time_key: a key in the event's args passes key_may_be_member()
 * @has_long_number: a number there has LONG_NUMBER_DIGITS before its point
 */
struct find {
	const struct member *member;
	struct extent text;
	struct extent value;
	struct extent duration;
	struct extent name;
	struct extent category;
	bool metadata;
	bool has_time_key;
	bool has_long_number;
};

/* What the value after the latest key means. The last three must be numbers. */
enum scan_key {
	KEY_OTHER,
	KEY_EVENTS,
	KEY_MEMBER,
	KEY_PHASE,
	KEY_NAME,
	KEY_CATEGORY,
	KEY_BASE,
	KEY_TS,
	KEY_DUR,
};

/**
 * enum scan_mode - how much a scanner does
 * @SCAN_ALL: it lists events and members
 * @SCAN_MEMBERS: it lists only members
 * @SCAN_HEAD: it lists members, and stops where the first event starts
 */
enum scan_mode {
	SCAN_ALL,
	SCAN_MEMBERS,
	SCAN_HEAD,
};

/**
 * struct scanner - one pass over a Chrome trace
 * @window: the input
 * @mode: how much it does
 * @yajl: the parser
 * @status: what yajl returned last
 * @fault: why the scanner stopped yajl, or NULL
 * @fault_at: the offset of that fault
 * @finds: what the latest piece of the input holds, in order
 * @count: the number of @finds
 * @capacity: the room in @finds
 * @fed: the offset of the first byte that yajl has not finished with
 * @settled: the start of the open event, or else the end of the latest token.
 *	No future find starts before this offset.
 * @separator: the comma or colon that may follow that token, or 0
 * @depth: the number of arrays and objects that are open
 * @list_depth: the depth directly inside the open list of events, or 0
 * @event_depth: the number of arrays and objects that are open in the event,
 *	with its own; 0 outside the events
 * @seen_list: there has been a list of events
 * @key: what the next value means
 * @member: which member that value is, for KEY_MEMBER and KEY_BASE
 * @event: the event that is open
 * @path: the place outside the events
 */
struct scanner {
	struct window *window;
	enum scan_mode mode;
	yajl_handle yajl;
	yajl_status status;
	const char *fault;
	uint64_t fault_at;
	struct find *finds;
	size_t count;
	size_t capacity;
	uint64_t fed;
	uint64_t settled;
	char separator;
	int depth;
	int list_depth;
	int event_depth;
	bool seen_list;
	enum scan_key key;
	const struct member *member;
	struct find event;
	struct json_path path;
};

static inline struct slice extent_text(const struct window *w,
				       struct extent extent)
{
	return (struct slice){ window_at(w, extent.start),
			       window_at(w, extent.end) };
}

/* A parser of the JSON that the scanner accepts, or NULL if memory runs out. */
yajl_handle scan_parser(const yajl_callbacks *callbacks, void *context);

/*
 * These two close @s, and scan anew what the window holds from @offset on. That
 * is the start of the JSON for the first, and a place after an event in
 * traceEvents for the second. They return 0, or -1 with the cause in the report.
 */
int scan_start(struct scanner *s, struct window *w, uint64_t offset,
	       enum scan_mode mode);
int scan_start_after_event(struct scanner *s, struct window *w, uint64_t offset,
			   enum scan_mode mode);

/* This may be called twice, or on a scanner that is all zeros. */
void scan_close(struct scanner *s);

/* Read more of the input and scan it, which replaces @s->finds. */
int scan_more(struct scanner *s);

/*
 * Call these two when the window has advanced to @s->settled. scan_check()
 * returns 0, or reports what is wrong with the bytes after that and returns -1.
 * scan_is_complete() tells whether they are the end of a whole trace.
 */
int scan_check(const struct scanner *s);
bool scan_is_complete(const struct scanner *s);

#endif /* FORMATS_CHROME_SCAN_H */
