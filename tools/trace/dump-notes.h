/* SPDX-License-Identifier: MIT */
/* The part of rawclock dump that shows a log's origin and its time service. */
#ifndef TOOLS_DUMP_NOTES_H
#define TOOLS_DUMP_NOTES_H

#include "json/writer.h"
#include "clocklog/notes.h"

/* Both print nothing for a log that has no notes. */
void dump_notes_text(const struct log_notes *notes);
void dump_notes_json(struct json_writer *json, const struct log_notes *notes);

/* Print a name from a log, with a '?' for each byte that is not printable. */
void dump_print_name(FILE *out, const char *name);

#endif /* TOOLS_DUMP_NOTES_H */
