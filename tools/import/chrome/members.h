/* SPDX-License-Identifier: MIT */
/*
 * Besides ts and dur, producers put times and facts about the trace in members
 * of their own. One table lists them by path, which is the keys that lead to a
 * value, joined by dots. Arrays add nothing to a path.
 */
#ifndef IMPORT_CHROME_MEMBERS_H
#define IMPORT_CHROME_MEMBERS_H

#include "json/tokenizer.h"

/* The program that has written a trace. producer.c tells what each stamps with. */
enum producer {
	PRODUCER_UNKNOWN,
	PRODUCER_PYTORCH,
	PRODUCER_VIZTRACER,
	PRODUCER_CHROME, /* also Node.js */
	PRODUCER_JAX, /* also TensorFlow */
	PRODUCER_CLANG,
	PRODUCER_BAZEL,
};

/**
 * enum member_role - what a member's value means
 * @MEMBER_TIME: a time that counts as ts does, or 0 for none
 * @MEMBER_BASE: the time that ts counts from
 * @MEMBER_WALL_OFFSET: ts is monotonic time, and adding this gives Unix time
 * @MEMBER_CLOCK: Chrome's name for the clock of ts
 * @MEMBER_HOST: the name of the host
 * @MEMBER_RANK: the rank of the process in a distributed job
 * @MEMBER_WORLD_SIZE: the number of ranks in that job
 * @MEMBER_GROUP_NAME: the name of one of its process groups
 * @MEMBER_BACKEND: then the libraries that this group uses
 * @MEMBER_GROUP_SIZE: and then the number of its ranks
 * @MEMBER_EMBEDDED: another trace, in another format
 * @MEMBER_STACKS: a table of call stacks, which events refer to
 * @MEMBER_SIGN: nothing but a sign of its producer
 */
enum member_role {
	MEMBER_TIME,
	MEMBER_BASE,
	MEMBER_WALL_OFFSET,
	MEMBER_CLOCK,
	MEMBER_HOST,
	MEMBER_RANK,
	MEMBER_WORLD_SIZE,
	MEMBER_GROUP_NAME,
	MEMBER_BACKEND,
	MEMBER_GROUP_SIZE,
	MEMBER_EMBEDDED,
	MEMBER_STACKS,
	MEMBER_SIGN,
};

/**
 * struct chrome_member - a member whose meaning is known
 * @path: a pattern for fnmatch()
 * @role: what its value means
 * @scale: the unit of its value, if that is a time
 * @event: the name or first category of the events in which it has this
 *	meaning, or NULL for all
 * @producer: the only one that writes it, if that tells something
 */
struct chrome_member {
	const char *path;
	enum member_role role;
	int scale;
	const char *event;
	enum producer producer;
};

/**
 * struct json_path - the path of the value that is being parsed; starts as zeros
 * @ends: the length of the path of each object or array that is open, by depth
 * @text: the path, cut short if it is too long, and safe to print
 */
struct json_path {
	uint8_t ends[JSON_MAX_DEPTH + 1];
	char text[UINT8_MAX + 1];
};

/* Note the latest @token of @json, which has no fault. Returns the path of its value. */
const char *json_path_follow(struct json_path *path, const struct json *json,
			     enum json_type type,
			     const struct json_token *token);

/* Look up a path from the top of the trace. Returns NULL if it is not known. */
const struct chrome_member *member_of_trace(const char *path);

/* Whether @text starts with a key, in quotes, that a known path from the top does. */
bool starts_with_trace_key(struct slice text);

/* Look up a path from the top of an event that has this @name and @category. */
const struct chrome_member *member_of_event(const char *path, struct slice name,
					    struct slice category);

/* A quick test, which the last key of each known member of an event passes. */
static inline bool key_may_be_member(struct slice key)
{
	if (slice_length(key) < 4)
		return false;
	key.start = key.end - 4;
	return is_text(key, "Time") || is_text(key, "time") ||
	       is_text(key, "e_ts") || is_text(key, "e_us");
}

#endif /* IMPORT_CHROME_MEMBERS_H */
