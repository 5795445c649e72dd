// SPDX-License-Identifier: MIT
/* Ask every text format of the table about a row. */
#include "table.h"
#include "text-detect.h"

struct claim {
	const struct format *format;
	enum likeness likeness;
};

const struct format *text_detect(struct slice row, bool ticks)
{
	struct claim header = {}, other = {};

	for (int i = 0; format_table[i]; i++) {
		const struct text_format *text = format_table[i]->text;
		struct claim claim = { format_table[i], LIKENESS_NONE };

		if (text)
			claim.likeness = text->recognise(row, ticks);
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

const struct format *text_detect_banner(struct slice comment)
{
	for (int i = 0; format_table[i]; i++) {
		const struct text_format *text = format_table[i]->text;

		if (text && text->banner && starts_with(comment, text->banner))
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

void text_detect_clock(struct reader *reader, struct slice comment)
{
	for (int i = 0; format_table[i]; i++) {
		const struct text_format *text = format_table[i]->text;
		struct clock_clue clue = {};

		if (!text || !text->stated_clock)
			continue;
		clue.evidence = text->clock_evidence;
		clue.clock = text->stated_clock(comment);
		if (clue.clock)
			reader_suggest_clock(reader, comment.start, &clue);
	}
}
