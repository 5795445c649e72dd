// SPDX-License-Identifier: MIT
/* Find the strings, stacks and tracks that the events of a Go trace refer to. */
#include <inttypes.h>
#include <stdarg.h>

#include "common/macros.h"
#include "go.h"

/* The kernel's PID_MAX_LIMIT. On other systems, a thread's id is an address. */
#define TID_MAX (4 << 20)

/* A frame as a stack has it. @function and @file are the numbers of strings. */
struct go_frame {
	uint64_t address;
	uint64_t function;
	uint64_t file;
	uint64_t line;
};

static struct bytes look_up(struct import *in, struct go_table *table,
			    uint64_t number, void *room)
{
	struct go_state *go = in->state;
	struct bytes found;

	if (!go_table_get(table, number, room, &found))
		return found;
	go->failed = true;
	import_fail(in,
		    "cannot find %s %" PRIu64
		    ": its generation does not define it",
		    table == &go->events.strings ? "string" : "stack", number);
	return (struct bytes){ .at = room };
}

struct slice go_string(struct import *in, uint64_t number)
{
	struct go_state *go = in->state;
	struct bytes found =
		look_up(in, &go->events.strings, number, go->text + go->used);
	const char *start = (const char *)found.at;

	go->used += found.left;
	return (struct slice){ start, start + found.left };
}

struct slice go_printf(struct import *in, const char *format, ...)
{
	struct go_state *go = in->state;
	char *room = go->text + go->used;
	va_list args;

	va_start(args, format);
	vsnprintf(room, GO_STRING_MAX, format, args);
	va_end(args);
	go->used += strlen(room);
	return slice_of(room);
}

/* Returns the number of @frames, of which the innermost comes first. */
static size_t read_stack(struct import *in, uint64_t stack,
			 struct go_frame frames[GO_FRAMES_MAX])
{
	struct go_state *go = in->state;
	uint8_t room[GO_STACK_MAX];
	struct bytes data = look_up(in, &go->events.stacks, stack, room);
	size_t count;

	for (count = 0; data.left; count++) {
		frames[count].address = bytes_varint(&data);
		frames[count].function = bytes_varint(&data);
		frames[count].file = bytes_varint(&data);
		frames[count].line = bytes_varint(&data);
	}
	return count;
}

size_t go_frames(struct import *in, uint64_t stack, struct frame *frames)
{
	struct go_frame all[GO_FRAMES_MAX];
	size_t count = read_stack(in, stack, all);

	for (size_t i = 0; i < count; i++)
		frames[i] = (struct frame){
			.function = go_string(in, all[i].function),
			.module = go_string(in, all[i].file),
			.address = all[i].address,
		};
	return count;
}

/* Whether @function is in one of the packages through which programs wait. */
static bool is_plumbing(struct slice function)
{
	static const char *const packages[] = {
		"runtime.", "runtime/", "internal/", "syscall.", "sync.",
		"time.",    "os.",	"net.",	     "io.",	 "bufio.",
	};

	for (size_t i = 0; i < ARRAY_SIZE(packages); i++)
		if (starts_with(function, packages[i]))
			return true;
	return false;
}

struct slice go_place(struct import *in, uint64_t stack)
{
	struct go_frame frames[GO_FRAMES_MAX];
	size_t count = read_stack(in, stack, frames);

	for (size_t i = 0; i < count; i++) {
		struct slice function = go_string(in, frames[i].function);
		struct slice file;

		if (is_plumbing(function) && i + 1 < count)
			continue;
		file = go_string(in, frames[i].file);
		return go_printf(in, "%.*s %.*s:%" PRIu64,
				 (int)slice_length(function), function.start,
				 (int)slice_length(file), file.start,
				 frames[i].line);
	}
	return slice_of("");
}

struct slice go_entry(struct import *in, uint64_t stack)
{
	struct go_frame frames[GO_FRAMES_MAX];
	size_t count = read_stack(in, stack, frames);

	/* A stack that is too deep has lost its outer frames. */
	if (!count || count == GO_FRAMES_MAX)
		return slice_of("");
	return go_string(in, frames[count - 1].function);
}

uint32_t go_thread_track(struct import *in, uint64_t thread)
{
	if (thread && thread <= TID_MAX)
		return tracks_thread(&in->tracks, PID_WRITER, (int32_t)thread);
	return tracks_thread_by_name(&in->tracks, PID_WRITER,
				     go_printf(in, "thread %#" PRIx64, thread));
}

int go_emit(struct import *in, struct event *event, struct arg *args,
	    size_t arg_count)
{
	const struct go_state *go = in->state;

	event->args = args;
	for (size_t i = 0; i < arg_count; i++)
		if (args[i].value.type != VALUE_TEXT ||
		    slice_length(args[i].value.text))
			args[event->arg_count++] = args[i];
	return go->failed ? -1 : import_emit(in, event);
}
