/* SPDX-License-Identifier: MIT */
/*
 * The table of input formats. Options, help texts and detection consult it, so
 * none of them names a format, and none changes when a format is added.
 */
#ifndef FORMATS_TABLE_H
#define FORMATS_TABLE_H

#include "format.h"

/* Every format, and then NULL. */
extern const struct format *const format_table[];

/* The format with this name or alias, in any letter case, or NULL. */
const struct format *format_find(const char *name);

/* Write the names as "a, b or c". Like snprintf(), this cuts what is too long. */
void format_list_names(char *text, size_t size);

/*
 * Likewise, write one indented text line of help for each format. Those that only
 * merge reads are left out, unless @binary is set.
 */
void format_list_summaries(char *text, size_t size, bool binary);

#endif /* FORMATS_TABLE_H */
