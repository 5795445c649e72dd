/* SPDX-License-Identifier: MIT */
/* The state of one pass over a Chrome trace. */
#ifndef CHROME_TOKEN_H
#define CHROME_TOKEN_H

#include <yajl/yajl_parse.h>

#include "chrome.h"

/* What the value that comes next means. */
enum key {
	KEY_OTHER,
	KEY_EVENTS,
	KEY_BASE,
	KEY_TS,
	KEY_DUR,
	KEY_PHASE
};

struct parser {
	struct stream *s;
	struct base *base;
	yajl_handle yajl;
	uint64_t fed; /* the offset of the bytes that yajl has now */
	uint64_t settled; /* no byte before this offset will be replaced */
	uint64_t last; /* the end of the latest token */
	char separator; /* what may follow it, or 0 */
	int depth;
	int list_depth; /* the depth inside a list of events, or 0 */
	bool seen_list;
	bool base_known;
	enum key key;
	struct event event;
};

/* Their context is a struct parser. They stop yajl after a message. */
extern const yajl_callbacks chrome_callbacks;

#endif /* CHROME_TOKEN_H */
