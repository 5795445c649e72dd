/* SPDX-License-Identifier: MIT */
/*
 * yajl checks JSON quickly, but it pushes tokens at its caller, and a reader is
 * pulled from. The scanner bridges the two. It gives yajl all new bytes of the
 * window, and lists where the events and their times are. chrome.c then hands
 * those out one by one.
 *
 * The scanner reports nothing itself. If it finds a fault, it stops and keeps
 * it, because the events before the fault must be dealt with first.
 */
#ifndef FORMATS_CHROME_SCAN_H
#define FORMATS_CHROME_SCAN_H

#include <yajl/yajl_parse.h>

#include "window.h"

/* Bytes of the input, as offsets since the window moves. @end is 0 for none. */
struct extent {
	uint64_t start;
	uint64_t end;
};

enum find_kind {
	FIND_EVENT,
	FIND_BASE, /* the value of baseTimeNanoseconds */
	FIND_EMBEDDED, /* the key systemTraceEvents */
};

/**
 * struct find - something that the scanner has found
 * @kind: what it is
 * @metadata: the event's phase is "M"
 * @text: all of it
 * @time: the number that is the event's ts, or the base
 * @duration: the number that is the event's dur
 */
struct find {
	enum find_kind kind;
	bool metadata;
	struct extent text;
	struct extent time;
	struct extent duration;
};

/* What the value after the latest key means. */
enum scan_key {
	KEY_OTHER,
	KEY_EVENTS,
	KEY_BASE,
	KEY_TS,
	KEY_DUR,
	KEY_PHASE
};

/**
 * struct scanner - one pass over a Chrome trace
 * @window: the input
 * @base_only: list nothing but the base, and stop there or if there can be none
 * @yajl: the parser
 * @status: what yajl returned last
 * @fault: why the scanner stopped yajl, or NULL
 * @fault_at: the offset of that fault
 * @finds: what the latest scan_more() has found, in order
 * @count: the number of @finds
 * @capacity: the room in @finds
 * @fed: the offset of the first byte that yajl has not finished with
 * @settled: no future find starts before this offset
 * @token_end: the end of the latest token
 * @separator: the comma or colon that may follow that token, or 0
 * @depth: the number of arrays and objects that are open
 * @list_depth: the depth directly inside the open list of events, or 0
 * @seen_list: there has been a list of events
 * @key: what the next value means
 * @event: the event that is open
 */
struct scanner {
	const struct window *window;
	bool base_only;
	yajl_handle yajl;
	yajl_status status;
	const char *fault;
	uint64_t fault_at;
	struct find *finds;
	size_t count;
	size_t capacity;
	uint64_t fed;
	uint64_t settled;
	uint64_t token_end;
	char separator;
	int depth;
	int list_depth;
	bool seen_list;
	enum scan_key key;
	struct find event;
};

/* Prepare for JSON that starts at @offset. Returns false if memory runs out. */
bool scan_open(struct scanner *s, const struct window *w, uint64_t offset,
	       bool base_only);

/* This may be called twice, or on a scanner that is all zeros. */
void scan_close(struct scanner *s);

/* Scan the bytes that are new in the window. This replaces @s->finds. */
void scan_more(struct scanner *s);

#endif /* FORMATS_CHROME_SCAN_H */
