// SPDX-License-Identifier: MIT
/*
 * Decode an ordinary log. A text line with a timestamp is a message, and the
 * lines without one that follow it, such as a stack trace, are part of it.
 */
#include "common/buffer.h"
#include "decoder.h"

/* A longer message goes on in another event with the same time. */
#define MESSAGE_MAX (WINDOW_MAX / 4)

#define BEFORE_FIRST "lines before the first time"

/* No clock but the wall clock shows the years from 2001 to 2128. */
#define UNIX_TIME_MIN 1000000000000000000
#define UNIX_TIME_MAX 5000000000000000000

/**
 * struct log_state - the message that is being put together
 * @track: the log's only track, or TRACK_TOP before the first message
 * @time: the message's time
 * @first_row: the number of its first text line
 * @row: the number of the latest text line
 * @rejected: the decoder's count at that line
 * @text: the message's text lines so far
 */
struct log_state {
	uint32_t track;
	int64_t time;
	uint64_t first_row;
	uint64_t row;
	uint64_t rejected;
	struct buffer text;
};

static int emit_message(struct decoder *decoder)
{
	struct log_state *log = decoder->state;
	struct event event = {
		.kind = EVENT_LOG,
		.track = log->track,
		.time = log->time,
		.row = log->first_row,
	};

	if (!log->text.length)
		return 0;
	event.name.start = log->text.data;
	event.name.end = log->text.data + log->text.length;
	drop_all(&event.name, is_line_end);
	log->text.length = 0;
	decoder->place = (struct input_place){ .number = log->first_row };
	return decoder_emit(decoder, &event);
}

static void start_log(struct decoder *decoder, int64_t time)
{
	struct log_state *log = decoder->state;

	decoder_skip(decoder, BEFORE_FIRST, decoder->missed_rows);
	log->track = tracks_named(&decoder->tracks, TRACK_TOP,
				  slice_of(decoder->source.name));
	if (!decoder_clock(decoder).domain && time >= UNIX_TIME_MIN &&
	    time < UNIX_TIME_MAX)
		decoder->clock =
			(struct input_clock){ "realtime", CLOCK_BY_VALUES };
}

static int log_take(struct decoder *decoder, const struct item *item)
{
	struct log_state *log = decoder->state;
	struct slice row = item->text;

	if (item->kind == ITEM_PAUSE)
		return 0;
	/* Counting from the window is slow, and is needed only after a gap. */
	if (!log->track || decoder->rejected != log->rejected)
		log->row = window_row(&decoder->reader->window, row.start);
	else
		log->row++;
	log->rejected = decoder->rejected;
	if (item->kind == ITEM_EVENT && item->count) {
		if (emit_message(decoder))
			return -1;
		log->time = item->stamps[0].value;
		log->first_row = log->row;
		if (!log->track)
			start_log(decoder, log->time);
	} else if (!log->track) {
		decoder_skip(decoder, BEFORE_FIRST, has_text(row));
		return 0;
	} else if (log->text.length > MESSAGE_MAX && emit_message(decoder)) {
		return -1;
	}
	if (starts_with(row, UTF8_BOM))
		row.start += strlen(UTF8_BOM);
	drop_all(&row, is_line_end);
	buffer_add(&log->text, row.start, slice_length(row));
	buffer_add(&log->text, "\n", 1);
	return log->text.failed ? decoder_fail(decoder, "out of memory") : 0;
}

static void log_stop(struct decoder *decoder)
{
	struct log_state *log = decoder->state;

	buffer_free(&log->text);
}

const struct decoder_ops message_decoder = {
	.state_size = sizeof(struct log_state),
	.take = log_take,
	.finish = emit_message,
	.stop = log_stop,
};
