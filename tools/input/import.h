/* SPDX-License-Identifier: MIT */
/*
 * Read a trace or a log of any format. The caller fills in the first members of a
 * struct import, and calls import_open(), import_read() and import_close().
 *
 * import.c looks at the first bytes, and finds the format in the table (format.h).
 * If they do not tell, text.c finds it by the rows. The format's importer,
 * in tools/import, then reads the input once, through a window (window.h), and
 * gives what it finds to the caller's sink:
 *
 *  - convert takes items (item.h), which say where in the input each time is;
 *  - merge takes events (event.h), which say what happened, and on which track
 *    (tracks.h). They may come in any order of time.
 *
 * An importer converts no time and writes nothing. It does note what the input says
 * of its clock and its host (evidence.c). Imports share no state, so each may have
 * a thread of its own.
 *
 * Unless it says otherwise, a function that returns int gives 0, or -1 with the
 * cause in the report.
 */
#ifndef INPUT_IMPORT_H
#define INPUT_IMPORT_H

#include "format.h"
#include "io/tool.h"
#include "item.h"
#include "options.h"
#include "scope.h"
#include "text.h"
#include "tracks.h"

#define SKIP_REASONS_MAX 16
#define HOST_NAME_SIZE (HOST_NAME_MAX + 1)
#define RANK_NONE (-1)
#define GLOO_GROUPS_MAX 16

/* A NUL this early in the first text line shows that the input is not text. */
#define BINARY_PROBE 32

/* No clock but the wall clock shows a time after this one, which is in 2001. */
#define UNIX_TIME_MIN 1000000000000000000

/* For import_refuse(), when a sum of times does not fit in 64 bits. */
#define TIME_OUT_OF_RANGE "gives a time out of range"

/* And when the text does not suit the input's domain. */
#define NOT_TICKS "is in seconds, but --from names a domain that counts ticks"
#define NOT_A_WALL_CLOCK "is a date, so it needs --from realtime or --from tai"

/**
 * struct import_options - what the caller knows about an input
 * @input: the options on the command line
 * @clock: its domain, or NULL. The importer warns if the input suggests another.
 * @ticks: its timestamps count ticks and not time
 * @scope: what the clock log covers of the times as the input has them
 */
struct import_options {
	struct input_options input;
	const struct domain *clock;
	bool ticks;
	struct clock_scope scope;
};

/**
 * struct import_sink - takes what an importer finds
 * @context: belongs to the caller
 * @item: gets each item, in the order of the input
 * @pause: is told that more input is about to be read. That may block, and it
 *	discards the bytes before the window's next one.
 * @event: gets each event, which it may change, and copies what it wants to keep
 * @move: converts a time that an event has among its args. Returns 1, or 0 if it
 *	cannot be converted, or -1.
 *
 * A sink has either @item and @pause, or @event and @move.
 */
struct import_sink {
	void *context;
	int (*item)(struct import *in, const struct item *item);
	int (*pause)(struct import *in);
	int (*event)(struct import *in, struct event *event);
	int (*move)(struct import *in, int64_t *time);
};

/* How the clock of an input is known. */
enum clock_basis {
	CLOCK_BY_DEFAULT, /* its producer uses that clock unless told otherwise */
	CLOCK_BY_VALUES, /* its timestamps look like that clock's */
	CLOCK_BY_FILE, /* the input says so */
	CLOCK_BY_OPTION, /* the user says so */
};

/* An input's @domain, or NULL. If it has a file, that is the input itself. */
struct input_clock {
	const struct domain *domain;
	enum clock_basis basis;
};

/**
 * struct job_groups - the process groups that a rank of PyTorch is in
 * @world_size: the number of ranks in the job, or 0
 * @gloo_count: how many of them use gloo
 * @has_subgroups: one of those lacks some ranks of the job
 * @gloo_names: a hash of the name of each of the first ones, in the order of their making
 */
struct job_groups {
	int64_t world_size;
	uint32_t gloo_count;
	bool has_subgroups;
	uint32_t gloo_names[GLOO_GROUPS_MAX];
};

/**
 * struct input_origin - where an input was recorded, as far as it says
 * @host: the name of the host or container, or ""
 * @rank: the process's rank in a distributed job, or RANK_NONE
 * @groups: that job's process groups
 * @release: the release of the kernel, or ""
 * @kernel_pids: a tracer in the kernel noted the pids, and not the process itself
 *
 * merge uses this to keep equal pids of different places apart.
 */
struct input_origin {
	char host[HOST_NAME_SIZE];
	int64_t rank;
	struct job_groups groups;
	char release[HOST_NAME_SIZE];
	bool kernel_pids;
};

/**
 * struct input_stamping - how the producer of an input has made its times
 * @resolution: they are rounded or cut to this many nanoseconds; 0 if that is 1
 * @is_relative: they count from the start of the recording, on no known clock
 * @wall_lead: they are monotonic, and the producer has found realtime to be this
 *	far ahead of that; or 0
 * @is_chord: they are no readings of realtime, but lie on a straight line from
 *	its reading at the start of the recording to that at the end
 * @recording: those two readings, if the input tells them, and otherwise zeros
 * @assumes_zone: a date had no zone, and no --zone has given it one
 *
 * @is_relative and @wall_lead must be set before the first event.
 */
struct input_stamping {
	uint64_t resolution;
	bool is_relative;
	int64_t wall_lead;
	bool is_chord;
	struct scope_range recording;
	bool assumes_zone;
};

/**
 * struct input_place - a place in the input, for messages
 * @at: a byte in the window, or NULL
 * @unit: otherwise what @number counts, such as "byte" or "NVTX_EVENTS row"; NULL
 *	for a text line
 * @number: its number. With no @unit, 0 stands for the whole input.
 */
struct input_place {
	const char *at;
	const char *unit;
	uint64_t number;
};

/* How many records were left out for one @reason. */
struct skip_count {
	const char *reason;
	uint64_t count;
};

/**
 * struct import - an input that is being read
 * @stream: its bytes, after any decompression
 * @path: its file, or NULL if it has none. A binary format needs one.
 * @options: what is known about it
 * @sink: takes what the importer finds
 * @report: takes all messages. The caller sets the members up to here, and zeroes
 *	the others.
 * @format: its format, or NULL while that is not known
 * @tool: prints a binary file, whose text the window then has; or NULL
 * @window: the bytes
 * @preamble: the length of the byte-order mark, blank lines and comments that
 *	it starts with
 * @text: if it is text, what is known about its rows
 * @state: belongs to the importer
 * @place: where the present event is. The importer keeps this up to date.
 * @percent: how much of a binary file is done, or -1 if that is not known
 * @base: the time that its timestamps count from, usually 0
 * @clock: set before the first event, if the importer knows better than
 *	import_clock() would
 * @suggested_clock: the domain that it has suggested so far, or NULL
 * @host: the name of the host that it has named first, or ""
 * @latest_host: and the one that it has named last
 * @has_new_host: that has changed since the sink cleared this
 * @reference: a time of @suggested_clock with its realtime, if it states such a pair
 * @boot: the boot id that it has named first, or ""
 * @origin: may be set at any time before the end
 * @stamping: likewise
 * @is_timeless: the import has failed only because the input has no times at all
 * @label: a name for this kind of input, such as "perf.data", if the format's own
 *	name says too little
 * @tracks: the tracks that its events refer to
 * @skips: what was left out; the first entry with no reason ends the list
 * @rejected: how many events --skip has left out for a time that cannot be read
 * @rejection: why it has left out the latest
 * @warned_of_rounding: that warning is given only once
 * @warned_of_clock: and so is this one
 */
struct import {
	struct byte_stream stream;
	const char *path;
	struct import_options options;
	struct import_sink sink;
	struct report *report;
	const struct format *format;
	struct tool *tool;
	struct window window;
	size_t preamble;
	struct text text;
	void *state;
	struct input_place place;
	int percent;
	int64_t base;
	struct input_clock clock;
	const struct domain *suggested_clock;
	char host[HOST_NAME_SIZE];
	char latest_host[HOST_NAME_SIZE];
	bool has_new_host;
	struct clock_pair {
		int64_t time;
		int64_t realtime;
	} reference;
	char boot[33];
	struct input_origin origin;
	struct input_stamping stamping;
	bool is_timeless;
	const char *label;
	struct tracks tracks;
	struct skip_count skips[SKIP_REASONS_MAX];
	uint64_t rejected;
	char rejection[256];
	bool warned_of_rounding;
	bool warned_of_clock;
};

/* Call import_close() even if one of the other two has failed. */
int import_open(struct import *in);
int import_read(struct import *in);
void import_close(struct import *in);

/*
 * The input's clock, which is known by its first event. It is the first of: what
 * the importer has set, what the input has suggested, and the format's default.
 */
struct input_clock import_clock(const struct import *in);

/* Report an error or a warning about @place, as "NAME:ROW: TEXT". Returns -1. */
__attribute__((format(printf, 4, 5))) int import_say(const struct import *in,
						     bool is_error,
						     struct input_place place,
						     const char *format, ...);

/* The same about the present event, and about @byte, or if that is NULL all input. */
#define import_fail(in, ...) import_say(in, true, (in)->place, __VA_ARGS__)
#define import_warn(in, ...) import_say(in, false, (in)->place, __VA_ARGS__)
#define import_fail_at(in, byte, ...) \
	import_say(in, true, (struct input_place){ .at = (byte) }, __VA_ARGS__)
#define import_warn_at(in, byte, ...) \
	import_say(in, false, (struct input_place){ .at = (byte) }, __VA_ARGS__)

/* Write the start of @text, in quotes and safe to print. Returns @quote. */
const char *import_quote(char quote[QUOTE_SIZE], struct slice text);

/* Report the error "'@text' @why". Returns -1. */
int import_refuse(const struct import *in, struct slice text, const char *why);

/* The remaining functions are for importers. */

/* Make @format that of the input, or refuse an option that it does not take. */
int import_set_format(struct import *in, const struct format *format);

/* Tell the sink, and then move the window on and read more. */
int import_read_more(struct import *in);

/* Hand @event to the sink, which may change it. Its text is free afterwards. */
static inline int import_emit(struct import *in, struct event *event)
{
	if (in->tracks.failure)
		return import_fail(in, "%s", in->tracks.failure);
	return in->sink.event(in, event);
}

/*
 * Count @count records that have no place in the picture. @reason is a constant
 * that completes "skipped 12 ...", such as "events with no time".
 */
void import_skip(struct import *in, const char *reason, uint64_t count);

/*
 * The input is damaged @at a byte. merge counts one record as skipped for @reason,
 * and goes on. convert must not change a file silently, so it fails with @cause.
 */
int import_lose(struct import *in, const char *at, const char *reason,
		const char *cause);

/* Refuse @text, or warn of it, because it could not be read exactly. */
int import_judge_number(struct import *in, struct slice text,
			enum decimal_status status);

/* Read @text as a number with this @scale, or as ticks if the options say so. */
static inline int import_read_number(struct import *in, struct slice text,
				     int scale, int64_t *value)
{
	enum decimal_status status = decimal_parse(
		text.start, text.end, in->options.ticks ? 0 : scale, value);

	return status ? import_judge_number(in, text, status) : 0;
}

/* Whether the input's domain is a wall clock, or is not known yet. */
static inline bool import_may_be_wall(const struct import *in)
{
	return !in->options.clock || in->options.clock->is_wall;
}

/* Whether the caller has named the domain of this @axis. */
static inline bool import_is_on(const struct import *in, int axis)
{
	return in->options.clock == DOMAIN(axis);
}

/**
 * struct clock_clue - something in an input that tells its domain
 * @evidence: the words that come before the name of @clock in a warning
 * @clock: the most likely domain
 * @others: the domains that would look the same, if there are any
 */
struct clock_clue {
	const char *evidence;
	const struct domain *clock;
	const struct domain *others[2];
};

/* Note the @clue found at @at, and warn if the user named another domain. */
void import_suggest_clock(struct import *in, const char *at,
			  const struct clock_clue *clue);

/* Keep the @name that the input gives its host, for the sink to check. */
void import_note_host(struct import *in, struct slice name);

/* Keep the @id, as 32 hexadecimal digits, that the input gives its boot. */
void import_note_boot(struct import *in, struct slice id);

/* One program writes "node7" where another writes "node7.example.org". */
bool is_same_host(const char *a, const char *b);

#endif /* INPUT_IMPORT_H */
