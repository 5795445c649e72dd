/* SPDX-License-Identifier: MIT */
/*
 * Text has no magic number, so its format is told from its rows. Each function
 * here puts one question to all text formats of the table.
 */
#ifndef FORMATS_TEXT_DETECT_H
#define FORMATS_TEXT_DETECT_H

#include "text-format.h"

/* The format that @row is most like, or NULL if it has no timestamp. */
const struct format *text_detect(const struct text_input *in, struct slice row);

/* A format that may yet replace the one that @row has decided for, or NULL. */
const struct format *text_detect_rival(struct slice row, bool ticks);

/* The format whose banner or header @comment is, or NULL. */
const struct format *text_detect_banner(const struct text_input *in,
					struct slice comment);

/* Whether @row is filler that some format prints before its first event. */
bool text_detect_filler(struct slice row);

/**
 * struct near_miss - the best reason so far why an input has no timestamps
 * @rank: the place in the table of the format that gave it, from 1; 0 if none did
 * @row: the number of the row that it is about
 * @quote: the text in question
 * @why: the words that follow @quote
 */
struct near_miss {
	int rank;
	uint64_t row;
	char quote[QUOTE_SIZE];
	const char *why;
};

/* Update @miss if a format has a better reason why @row has no timestamp. */
void text_detect_near_miss(const struct text_input *in, struct slice row,
			   struct near_miss *miss);

/* If @comment states a domain or a host, tell that to @reader. */
void text_detect_origin(struct reader *reader, struct slice comment);

#endif /* FORMATS_TEXT_DETECT_H */
