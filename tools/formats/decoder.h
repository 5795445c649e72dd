/* SPDX-License-Identifier: MIT */
/*
 * A reader finds the timestamps of an input. A decoder goes further, and tells
 * what happened at those times, as the events of event.h. The caller pulls one
 * record of the input at a time, and gets the record's events in its sink:
 *
 *	struct decoder *decoder = decoder_open(&source, &sink, report);
 *
 *	while ((status = decoder_next(decoder)) > 0)
 *		show_progress();
 *	decoder_close(decoder);
 *
 * Events may come in any order of time. A decoder converts no time, and its
 * memory does not grow with the size of what it has already decoded.
 *
 * A format offers a decoder by the member @decoder of its struct format. A text
 * format that has none is decoded as a log, with one event for each text line.
 *
 * Unless it says otherwise, a function that returns int gives 0, or -1 with the
 * cause in the report.
 */
#ifndef FORMATS_DECODER_H
#define FORMATS_DECODER_H

#include "format.h"
#include "tracks.h"

#define SKIP_REASONS_MAX 16
#define HOST_NAME_SIZE 65
#define RANK_NONE (-1)

struct decoder;

/**
 * struct decoder_source - an input, and what the user has said about it
 * @name: what messages and tracks call it
 * @path: its file, or NULL if it can be read only as @stream. A binary format
 *	is recognised only in a file.
 * @stream: its bytes, after any decompression
 * @options: for its reader
 */
struct decoder_source {
	const char *name;
	const char *path;
	struct byte_stream stream;
	struct reader_options options;
};

/**
 * struct event_sink - where a decoder's events go
 * @context: belongs to the caller
 * @take: gets each event, which it may change, and copies what it wants to keep
 */
struct event_sink {
	void *context;
	int (*take)(struct decoder *decoder, struct event *event);
};

/* How the clock of an input is known. */
enum clock_basis {
	CLOCK_BY_DEFAULT, /* its producer uses that clock unless told otherwise */
	CLOCK_BY_VALUES, /* its timestamps look like that clock's */
	CLOCK_BY_FILE, /* the input says so */
	CLOCK_BY_OPTION, /* the user says so */
};

/**
 * struct input_clock - the clock that an input's events are stamped with
 * @domain: a name that --from takes, or NULL. The names "go" and "nsys" stand for
 *	the ticks or the session of the input itself.
 * @basis: how that is known
 */
struct input_clock {
	const char *domain;
	enum clock_basis basis;
};

/**
 * struct input_origin - where an input was recorded, as far as it says
 * @host: the name of the host or container, or ""
 * @rank: the process's rank in a distributed job, or RANK_NONE
 * @kernel_pids: a tracer in the kernel noted the pids, and not the process itself
 *
 * merge uses this to keep equal pids of different places apart.
 */
struct input_origin {
	char host[HOST_NAME_SIZE];
	int64_t rank;
	bool kernel_pids;
};

/**
 * struct input_place - the record that is being decoded, for messages
 * @at: a byte of it in the reader's window, or NULL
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
 * struct decoder - an input that is being decoded
 * @source: as the caller gave it
 * @sink: likewise
 * @report: takes all messages
 * @format: the input's format, or NULL while that is not known
 * @ops: the functions that decode it
 * @state: belongs to @ops, and starts as zeros
 * @reader: cuts the input into items; NULL for a binary file, at first
 * @missed_rows: how many text lines, not blank, came before the format was known
 * @rejected: how many events were left out because their time could not be read
 * @in_rejected: the latest item was part of such an event
 * @skips: what was left out; the first entry with no reason ends the list
 * @tracks: the tracks that the events refer to
 * @label: a name for this kind of input, such as "perf.data" or "PyTorch", if
 *	the format's own name says too little
 * @clock: set this before the first event, if the format knows better than
 *	decoder_clock() would
 * @origin: may be set at any time before the end
 * @place: keep this up to date. It is already set for a call of @ops->take.
 * @percent: how much of a binary file is done, or -1 if that is not known
 *
 * The members from @tracks on are for @ops to fill in.
 */
struct decoder {
	struct decoder_source source;
	struct event_sink sink;
	struct report *report;
	const struct format *format;
	const struct decoder_ops *ops;
	void *state;
	struct reader *reader;
	uint64_t missed_rows;
	uint64_t rejected;
	bool in_rejected;
	struct skip_count skips[SKIP_REASONS_MAX];
	struct tracks tracks;
	const char *label;
	struct input_clock clock;
	struct input_origin origin;
	struct input_place place;
	int percent;
};

/**
 * struct decoder_ops - how a format is decoded
 * @magic: the first bytes of the format's binary files, if it has any
 * @state_size: the size of the decoder's @state
 * @start: prepares. If the decoder has no reader, the input is a binary file,
 *	which @start opens by the source's path.
 * @take: decodes the next item of the reader, of any kind. Since text is
 *	recognised by its rows, it may miss the items before the first event.
 * @next: for a format that has no items, or pulls them itself. It decodes a
 *	record, or a few, and returns 1, or 0 at the end of the input, or -1.
 * @finish: emits what is still held back at the end of the input
 * @stop: frees what the state points to, even after a failure. The reader is
 *	closed after that.
 *
 * A format has either @take or @next. The other functions are optional.
 */
struct decoder_ops {
	const char *magic;
	size_t state_size;
	int (*start)(struct decoder *decoder);
	int (*take)(struct decoder *decoder, const struct item *item);
	int (*next)(struct decoder *decoder);
	int (*finish)(struct decoder *decoder);
	void (*stop)(struct decoder *decoder);
};

/* Recognise the input by its content. Returns NULL on failure. */
struct decoder *decoder_open(const struct decoder_source *source,
			     const struct event_sink *sink,
			     struct report *report);

/* Returns 1, or 0 at the end, or -1. After 0 or -1, do not call it again. */
int decoder_next(struct decoder *decoder);

/*
 * The input's clock, which is known by its first event. It is the first of: what
 * the format has set, what the reader suggests, and the format's default.
 */
struct input_clock decoder_clock(const struct decoder *decoder);

/* @decoder may be NULL. */
void decoder_close(struct decoder *decoder);

/* Report an error or a warning about the current place. The first returns -1. */
__attribute__((format(printf, 2, 3))) int
decoder_fail(const struct decoder *decoder, const char *format, ...);
__attribute__((format(printf, 2, 3))) void
decoder_warn(const struct decoder *decoder, const char *format, ...);

/*
 * Count @count records that have no place in the picture. @reason is a constant
 * that completes "skipped 12 ...", such as "events with no time".
 */
void decoder_skip(struct decoder *decoder, const char *reason, uint64_t count);

/* The remaining functions are for those who implement a format. */

/* Hand @event to the sink, which may change it. Its text is free afterwards. */
static inline int decoder_emit(struct decoder *decoder, struct event *event)
{
	if (decoder->tracks.failure)
		return decoder_fail(decoder, "%s", decoder->tracks.failure);
	return decoder->sink.take(decoder, event);
}

/*
 * For @start: take the items of a binary file from @text, which is the same
 * format as a tool prints it. This gives the decoder its reader.
 */
int decoder_read_text(struct decoder *decoder, const struct byte_stream *text);

static inline bool is_line_end(char c)
{
	return c == '\n' || c == '\r';
}

/* Whether the text line @row is more than blanks and its newline. */
static inline bool has_text(struct slice row)
{
	drop_all(&row, is_line_end);
	return skip_blanks(row.start, row.end) != row.end;
}

/* The decoder of text formats that have none of their own. */
extern const struct decoder_ops message_decoder;

#endif /* FORMATS_DECODER_H */
