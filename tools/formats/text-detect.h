/* SPDX-License-Identifier: MIT */
/*
 * Text has no magic number, so its format is told from its rows. Each function
 * here puts one question to all text formats of the table.
 */
#ifndef FORMATS_TEXT_DETECT_H
#define FORMATS_TEXT_DETECT_H

#include "text-format.h"

/* The format that @row is most like, or NULL if it has no timestamp. */
const struct format *text_detect(struct slice row, bool ticks);

/* A format that may yet replace the one that @row has decided for, or NULL. */
const struct format *text_detect_rival(struct slice row, bool ticks);

/* The format whose banner @comment is, or NULL. */
const struct format *text_detect_banner(struct slice comment);

/* Whether @row is filler that some format prints before its first event. */
bool text_detect_filler(struct slice row);

/* If @comment states a domain, suggest that to @reader. */
void text_detect_clock(struct reader *reader, struct slice comment);

#endif /* FORMATS_TEXT_DETECT_H */
