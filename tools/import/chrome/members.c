// SPDX-License-Identifier: MIT
/* The members of a Chrome trace that hold times, or that tell of its origin. */
#include <fnmatch.h>

#include "members.h"
#include "common/macros.h"
#include "common/decimal.h"

#define LONGEST_ESCAPE 6

#define MICROSECONDS .role = MEMBER_TIME, .scale = SCALE_MICROSECONDS
#define SECONDS .role = MEMBER_TIME, .scale = SCALE_SECONDS
#define SCALE_MILLISECONDS 6

static const struct chrome_member trace_members[] = {
	/* PyTorch */
	{ "baseTimeNanoseconds", MEMBER_BASE, .scale = SCALE_NANOSECONDS },
	{ "schemaVersion", MEMBER_SIGN, .producer = PRODUCER_PYTORCH },
	{ "host_name", .role = MEMBER_HOST },
	{ "distributedInfo.rank", .role = MEMBER_RANK },
	{ "distributedInfo.world_size", .role = MEMBER_WORLD_SIZE },
	{ "distributedInfo.pg_config.pg_name", .role = MEMBER_GROUP_NAME },
	{ "distributedInfo.pg_config.backend_config", .role = MEMBER_BACKEND },
	{ "distributedInfo.pg_config.pg_size", .role = MEMBER_GROUP_SIZE },
	/* clang -ftime-trace */
	{ "beginningOfTime", MEMBER_BASE, SCALE_MICROSECONDS,
	  .producer = PRODUCER_CLANG },
	/* Bazel, which has that base from version 8 on */
	{ "otherData.profile_start_ts", MEMBER_BASE, SCALE_MILLISECONDS,
	  .producer = PRODUCER_BAZEL },
	{ "otherData.output_base", MEMBER_SIGN, .producer = PRODUCER_BAZEL },
	/* JAX and TensorFlow */
	{ "metadata.highres-ticks", MEMBER_SIGN, .producer = PRODUCER_JAX },
	/* VizTracer */
	{ "viztracer_metadata.baseTimeNanoseconds", MEMBER_WALL_OFFSET,
	  SCALE_NANOSECONDS, .producer = PRODUCER_VIZTRACER },
	{ "viztracer_metadata.sync_marker", MICROSECONDS },
	{ "viztracer_metadata.version", MEMBER_SIGN,
	  .producer = PRODUCER_VIZTRACER },
	/* Chrome */
	{ "metadata.clock-domain", MEMBER_CLOCK, .producer = PRODUCER_CHROME },
	{ "systemTraceEvents", .role = MEMBER_EMBEDDED },
	{ "stackFrames.*", .role = MEMBER_STACKS },
	/* The ranges that Chrome's DevTools shows, or that a user has labelled */
	{ "metadata.modifications.*.min", MICROSECONDS },
	{ "metadata.modifications.*.max", MICROSECONDS },
};

/*
 * The event matters: startTime in a mark of performance.mark(), say, is
 * milliseconds since the page was loaded. Keep key_may_be_member() in step.
 */
static const struct chrome_member event_members[] = {
	/* The format's own clock sync event */
	{ "args.issue_ts", MICROSECONDS, "clock_sync" },
	/* V8's sampling profiler, whose samples count from startTime */
	{ "args.data.startTime", MICROSECONDS, "Profile" },
	{ "args.data.endTime", MICROSECONDS, "ProfileChunk" },
	{ "args.data.cpuProfile.startTime", MICROSECONDS, "CpuProfile" },
	{ "args.data.cpuProfile.endTime", MICROSECONDS, "CpuProfile" },
	/* Chrome's network requests, whose phases count from requestTime */
	{ "args.data.timing.requestTime", SECONDS, "ResourceReceiveResponse" },
	{ "args.data.finishTime", SECONDS, "ResourceFinish" },
	{ "args.data.networkTime", SECONDS, "ResourceFinish" },
	/* Chrome's frames */
	{ "args.expected_display_time", MICROSECONDS, "Screenshot" },
	{ "args.args.frame_time_us", MICROSECONDS },
	{ "args.args.deadline_us", MICROSECONDS, "Scheduler::BeginFrame" },
	{ "args.args.deadline_us", MICROSECONDS, "Scheduler::BeginImplFrame" },
	/* performance.measure() and performance.mark() */
	{ "args.callTime", MICROSECONDS, "blink.user_timing" },
	{ "args.data.callTime", MICROSECONDS, "blink.user_timing" },
	/* The stages of an input event, in new and in old versions of Chrome */
	{ "args.chrome_latency_info.component_info.time_us", MICROSECONDS },
	{ "args.data.*_COMPONENT.time", MICROSECONDS },
};

const char *json_path_follow(struct json_path *path, const struct json *json,
			     enum json_type type,
			     const struct json_token *token)
{
	int depth = json->depth - json_opens(type);
	struct slice key = token->key;
	size_t end = path->ends[depth];
	char room[UINT8_MAX * LONGEST_ESCAPE];

	if (slice_length(key) > sizeof(room))
		key.end = key.start + sizeof(room);
	if (key.start && depth > 1 && end < UINT8_MAX)
		path->text[end++] = '.';
	if (token->escaped)
		key = json_unescape(room, key);
	for (const char *p = key.start; p && p < key.end && end < UINT8_MAX;
	     p++)
		path->text[end++] = (char)(*p >= ' ' && *p <= '~' ? *p : '?');
	path->text[end] = '\0';
	if (json_opens(type))
		path->ends[json->depth] = end;
	return path->text;
}

static bool matches(const struct chrome_member *member, const char *path)
{
	/* fnmatch() is slow, and nearly all paths differ before any star. */
	return !strncmp(member->path, path, strcspn(member->path, "*")) &&
	       !fnmatch(member->path, path, 0);
}

const struct chrome_member *member_of_trace(const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(trace_members); i++)
		if (matches(&trace_members[i], path))
			return &trace_members[i];
	return NULL;
}

bool starts_with_trace_key(struct slice text)
{
	for (size_t i = 0; i < ARRAY_SIZE(trace_members); i++) {
		const char *path = trace_members[i].path;
		size_t length = strcspn(path, ".");

		if (slice_length(text) >= length + 2 &&
		    text.start[length + 1] == '"' &&
		    !memcmp(text.start + 1, path, length))
			return true;
	}
	return starts_with(text, "\"traceEvents\"");
}

const struct chrome_member *member_of_event(const char *path, struct slice name,
					    struct slice category)
{
	if (!key_may_be_member(slice_of(path)))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(event_members); i++) {
		const char *event = event_members[i].event;

		if (event && !is_text(name, event) &&
		    !starts_with(category, event))
			continue;
		if (matches(&event_members[i], path))
			return &event_members[i];
	}
	return NULL;
}
