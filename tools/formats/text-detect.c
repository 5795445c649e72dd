// SPDX-License-Identifier: MIT
/* Ask every text format of the table about a row. */
#include "table.h"
#include "text-detect.h"

const struct format *text_detect(struct slice row, bool ticks)
{
	enum likeness strongest = LIKENESS_NONE;
	const struct format *best = NULL;

	for (int i = 0; format_table[i]; i++) {
		const struct text_format *text = format_table[i]->text;
		enum likeness likeness = text ? text->recognise(row, ticks) :
						LIKENESS_NONE;

		if (likeness != LIKENESS_NONE && likeness >= strongest) {
			strongest = likeness;
			best = format_table[i];
		}
	}
	return best;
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
