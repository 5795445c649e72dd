/* SPDX-License-Identifier: MIT */
/*
 * Besides ts and dur, producers put times and facts about the trace in members
 * of their own. One table lists them by path, which is the keys that lead to a
 * value, joined by dots. Arrays add nothing to a path.
 */
#ifndef FORMATS_CHROME_MEMBERS_H
#define FORMATS_CHROME_MEMBERS_H

#include <stdint.h>

#include "slice.h"

#define JSON_MAX_DEPTH 128

/**
 * enum member_role - what a member's value means
 * @MEMBER_TIME: a time that counts as ts does, or 0 for none
 * @MEMBER_BASE: the time that ts counts from
 * @MEMBER_WALL_OFFSET: ts is monotonic time, and adding this gives Unix time
 * @MEMBER_CLOCK: Chrome's name for the clock of ts
 * @MEMBER_HOST: the name of the host
 * @MEMBER_RANK: the rank of the process in a distributed job
 * @MEMBER_EMBEDDED: another trace, in another format
 * @MEMBER_STACKS: a table of call stacks, which events refer to
 */
enum member_role {
	MEMBER_TIME,
	MEMBER_BASE,
	MEMBER_WALL_OFFSET,
	MEMBER_CLOCK,
	MEMBER_HOST,
	MEMBER_RANK,
	MEMBER_EMBEDDED,
	MEMBER_STACKS,
};

/**
 * struct member - a member whose meaning is known
 * @path: a pattern for fnmatch()
 * @role: what its value means
 * @scale: the unit of its value, if that is a time
 * @event: the name or first category of the events in which it has this
 *	meaning, or NULL for all
 */
struct member {
	const char *path;
	enum member_role role;
	int scale;
	const char *event;
};

/**
 * struct json_path - the path of the value that is being parsed; starts as zeros
 * @ends: the length of the path at each depth
 * @text: the path, cut short if it is too long, and safe to print
 */
struct json_path {
	uint8_t ends[JSON_MAX_DEPTH + 1];
	char text[UINT8_MAX + 1];
};

/* Note that an array or object has opened, which makes the depth @depth. */
static inline void json_path_descend(struct json_path *path, int depth)
{
	path->ends[depth] = path->ends[depth - 1];
}

/* Note a key of the object at @depth. Returns the path of its value. */
const char *json_path_key(struct json_path *path, int depth,
			  const unsigned char *key, size_t length);

/* Look up a path from the top of the trace. Returns NULL if it is not known. */
const struct member *member_of_trace(const char *path);

/* Look up a path from the top of an event that has this @name and @category. */
const struct member *member_of_event(const char *path, struct slice name,
				     struct slice category);

/* A quick test, which the last key of each known member of an event passes. */
static inline bool key_may_be_member(const unsigned char *key, size_t length)
{
	return length >= 4 && (!memcmp(key + length - 4, "Time", 4) ||
			       !memcmp(key + length - 4, "time", 4) ||
			       !memcmp(key + length - 4, "e_ts", 4) ||
			       !memcmp(key + length - 4, "e_us", 4));
}

#endif /* FORMATS_CHROME_MEMBERS_H */
