// SPDX-License-Identifier: MIT
/* Choose the decoder of an input, and feed it the items of its reader. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "decoder.h"
#include "io/binfile.h"
#include "open.h"
#include "table.h"

#define MAGIC_MAX 32
#define MESSAGE_MAX 1024

/* Write the part of a message that follows the name of the input. */
__attribute__((format(printf, 3, 0))) static void
compose(char message[MESSAGE_MAX], const struct decoder *decoder,
	const char *format, va_list args)
{
	struct input_place place = decoder->place;
	int length;

	if (place.at) {
		place.unit = NULL;
		place.number = window_row(&decoder->reader->window, place.at);
	}
	if (place.unit)
		length = sprintf(message, ": %.100s %" PRIu64 ": ", place.unit,
				 place.number);
	else if (place.number)
		length = sprintf(message, ":%" PRIu64 ": ", place.number);
	else
		length = sprintf(message, ": ");
	vsnprintf(message + length, MESSAGE_MAX - length, format, args);
	length = (int)strlen(message);
	if (place.at && decoder->reader->window.cite_offsets)
		snprintf(message + length, MESSAGE_MAX - length,
			 " (at byte %" PRIu64 ")",
			 window_offset(&decoder->reader->window, place.at));
}

int decoder_fail(const struct decoder *decoder, const char *format, ...)
{
	char message[MESSAGE_MAX];
	va_list args;

	va_start(args, format);
	compose(message, decoder, format, args);
	va_end(args);
	report_error(decoder->report, "%s%s", decoder->source.name, message);
	return -1;
}

void decoder_warn(const struct decoder *decoder, const char *format, ...)
{
	char message[MESSAGE_MAX];
	va_list args;

	va_start(args, format);
	compose(message, decoder, format, args);
	va_end(args);
	report_warning(decoder->report, "%s%s", decoder->source.name, message);
}

void decoder_skip(struct decoder *decoder, const char *reason, uint64_t count)
{
	struct skip_count *skip = decoder->skips;
	struct skip_count *last = skip + SKIP_REASONS_MAX - 1;

	if (!count)
		return;
	while (skip < last && skip->reason && strcmp(skip->reason, reason) != 0)
		skip++;
	skip->reason = skip < last ? reason : "records of other kinds";
	skip->count += count;
}

static void stop_format(struct decoder *decoder)
{
	if (decoder->ops && decoder->ops->stop && decoder->state)
		decoder->ops->stop(decoder);
	free(decoder->state);
	decoder->state = NULL;
}

static int finish_format(struct decoder *decoder)
{
	if (decoder->ops && decoder->ops->finish &&
	    decoder->ops->finish(decoder))
		return -1;
	if (decoder->tracks.failure)
		return decoder_fail(decoder, "%s", decoder->tracks.failure);
	return 0;
}

/* Decode the input as @format from now on. Text can change its format once. */
static int start_format(struct decoder *decoder, const struct format *format)
{
	if (finish_format(decoder))
		return -1;
	stop_format(decoder);
	decoder->format = format;
	decoder->ops = format->decoder ?: &message_decoder;
	decoder->state = calloc(1, decoder->ops->state_size ?: 1);
	if (!decoder->state)
		return decoder_fail(decoder, "out of memory");
	return decoder->ops->start ? decoder->ops->start(decoder) : 0;
}

/* The format whose binary files start as the file @path does, or NULL. */
static const struct format *recognise_binary(const char *path)
{
	struct report ignored = {};
	char start[MAGIC_MAX];
	struct slice text = { start, start };
	struct binfile in;

	/* The reader meets the same error, and reports it. */
	if (!path || binfile_open(&in, path, &ignored))
		return NULL;
	text.end += binfile_read(&in, start, sizeof(start));
	binfile_close(&in);
	for (int i = 0; format_table[i]; i++) {
		const struct decoder_ops *ops = format_table[i]->decoder;

		if (ops && ops->magic && starts_with(text, ops->magic))
			return format_table[i];
	}
	return NULL;
}

int decoder_read_text(struct decoder *decoder, const struct byte_stream *text)
{
	struct reader_options options = decoder->source.options;

	options.input.format = decoder->format ?: options.input.format;
	options.for_decoder = true;
	decoder->reader = reader_open(text, &options, decoder->report);
	return decoder->reader ? 0 : -1;
}

static int start(struct decoder *decoder)
{
	const struct format *named = decoder->source.options.input.format;
	const struct format *format = recognise_binary(decoder->source.path);

	if (format && (!named || named == format))
		return start_format(decoder, format);
	if (named && !format_has_reader(named))
		return decoder_fail(decoder, "this is not a file of format %s",
				    named->name);
	if (decoder_read_text(decoder, &decoder->source.stream))
		return -1;
	format = decoder->reader->format;
	return format ? start_format(decoder, format) : 0;
}

struct decoder *decoder_open(const struct decoder_source *source,
			     const struct event_sink *sink,
			     struct report *report)
{
	struct decoder *decoder = malloc(sizeof(*decoder));

	if (!decoder) {
		report_error(report, "%s: out of memory", source->name);
		return NULL;
	}
	*decoder = (struct decoder){
		.source = *source,
		.sink = *sink,
		.report = report,
		.origin.rank = RANK_NONE,
		.percent = -1,
	};
	if (start(decoder)) {
		decoder_close(decoder);
		return NULL;
	}
	return decoder;
}

/* Whether @item is part of an event whose time --skip could not read. */
static bool is_rejected(struct decoder *decoder, const struct item *item)
{
	if (item->kind == ITEM_PAUSE)
		return false;
	if (item->kind == ITEM_SEQUEL)
		return decoder->in_rejected;
	decoder->in_rejected = item->kind == ITEM_REJECTED;
	if (!decoder->in_rejected)
		return false;
	if (!decoder->rejected++)
		decoder_warn(decoder, "warning: the first skipped event: %s",
			     decoder->reader->rejection);
	return true;
}

static int take_item(struct decoder *decoder)
{
	struct reader *reader = decoder->reader;
	struct item item;
	int status;

	decoder->place.at = NULL;
	status = reader_next(reader, &item);
	if (status <= 0)
		return status;
	if (reader->format != decoder->format &&
	    start_format(decoder, reader->format))
		return -1;
	decoder->place.at = item.text.start;
	if (is_rejected(decoder, &item))
		return 1;
	if (decoder->ops)
		return decoder->ops->take(decoder, &item) ? -1 : 1;
	decoder->missed_rows += has_text(item.text);
	return 1;
}

int decoder_next(struct decoder *decoder)
{
	int status = decoder->ops && decoder->ops->next ?
			     decoder->ops->next(decoder) :
			     take_item(decoder);

	return status ?: finish_format(decoder);
}

struct input_clock decoder_clock(const struct decoder *decoder)
{
	const struct reader *reader = decoder->reader;

	if (decoder->clock.domain)
		return decoder->clock;
	if (reader && reader->suggested_clock)
		return (struct input_clock){ reader->suggested_clock,
					     CLOCK_BY_FILE };
	return (struct input_clock){
		decoder->format ? decoder->format->clock : NULL,
		CLOCK_BY_DEFAULT,
	};
}

void decoder_close(struct decoder *decoder)
{
	if (!decoder)
		return;
	stop_format(decoder);
	reader_close(decoder->reader);
	tracks_free(&decoder->tracks);
	free(decoder);
}
