// SPDX-License-Identifier: MIT
/* Ask every text format of the table about a row. */
#include "table.h"
#include "text-detect.h"

struct claim {
	const struct format *format;
	enum likeness likeness;
};

/* --field and --time-format rule out the formats that have no use for them. */
static const struct text_format *eligible(const struct text_input *in,
					  const struct format *format)
{
	unsigned int given = in->reader->options.input.given;

	given &= INPUT_BIT(INPUT_FIELD) | INPUT_BIT(INPUT_TIME_FORMAT);
	return given & ~format->takes ? NULL : format->text;
}

const struct format *text_detect(const struct text_input *in, struct slice row)
{
	struct claim header = {}, other = {};

	for (int i = 0; format_table[i]; i++) {
		const struct text_format *text = eligible(in, format_table[i]);
		struct claim claim = { format_table[i], LIKENESS_NONE };

		if (text)
			claim.likeness = text->recognise(in, row);
		/* A row has only one header, so only one such claim can stand. */
		if (claim.likeness == LIKENESS_HEADER ||
		    claim.likeness == LIKENESS_ALIGNED_HEADER)
			header = claim;
		else if (claim.likeness > other.likeness)
			other = claim;
	}
	return header.likeness > other.likeness ? header.format : other.format;
}

const struct format *text_detect_rival(struct slice row, bool ticks)
{
	for (int i = 0; format_table[i]; i++) {
		const struct text_format *text = format_table[i]->text;

		if (text && text->suspect && text->suspect(row, ticks))
			return format_table[i];
	}
	return NULL;
}

const struct format *text_detect_banner(const struct text_input *in,
					struct slice comment)
{
	for (int i = 0; format_table[i]; i++) {
		const struct text_format *text = eligible(in, format_table[i]);

		if (text && text->banner && starts_with(comment, text->banner))
			return format_table[i];
		if (text && text->reads_comments &&
		    text->recognise(in, comment))
			return format_table[i];
	}
	return NULL;
}

bool text_detect_filler(struct slice row)
{
	for (int i = 0; format_table[i]; i++) {
		const struct text_format *text = format_table[i]->text;

		if (text && text->filler_may_lead && text->is_filler(row))
			return true;
	}
	return false;
}

void text_detect_near_miss(const struct text_input *in, struct slice row,
			   struct near_miss *miss)
{
	const struct format *format = in->reader->format;

	for (int i = miss->rank; format_table[i]; i++) {
		const struct text_format *text = eligible(in, format_table[i]);
		struct slice quoted = row;
		const char *why;

		if (!text || !text->explain ||
		    (format && format != format_table[i]))
			continue;
		why = text->explain(in, &quoted);
		if (!why)
			continue;
		miss->rank = i + 1;
		miss->row = window_row(&in->reader->window, row.start);
		miss->why = why;
		reader_quote(miss->quote, quoted);
	}
}

void text_detect_origin(struct reader *reader, struct slice comment)
{
	for (int i = 0; format_table[i]; i++) {
		const struct text_format *text = format_table[i]->text;
		struct clock_clue clue = {};

		if (text && text->host_label &&
		    starts_with(comment, text->host_label))
			reader_note_host(
				reader,
				(struct slice){
					comment.start +
						strlen(text->host_label),
					comment.end });
		if (!text || !text->stated_clock)
			continue;
		clue.evidence = text->clock_evidence;
		clue.clock = text->stated_clock(comment);
		if (clue.clock)
			reader_suggest_clock(reader, comment.start, &clue);
	}
}
