/* SPDX-License-Identifier: MIT */
/*
 * Options, help texts and detection must all know the same formats. So each
 * format describes itself once, in its own file, and format-list.h names them.
 */
#ifndef FORMATS_FORMAT_H
#define FORMATS_FORMAT_H

#include "format-list.h"
#include "reader.h"

/**
 * struct format - an input format
 * @name: its name for --format
 * @aliases: other names for --format, if it has any
 * @summary: a few words for --help
 * @clock: the domain that its producer uses by default, or NULL if none does
 * @takes: which of INPUT_FIELD_OPTIONS apply to it
 * @text: how to recognise and read it row by row; see text-format.h
 * @recognise: whether the input has this format, by the bytes from @offset on,
 *	where its preamble is over
 * @ops: how to read it
 * @decoder: how merge makes events of it; see decoder.h
 *
 * A format has either @text, perhaps with @recognise, or @recognise and @ops. A
 * binary format, which only merge reads, has nothing but @decoder.
 */
struct format {
	const char *name;
	const char *aliases[2];
	const char *summary;
	const char *clock;
	unsigned int takes;
	const struct text_format *text;
	bool (*recognise)(struct window *w, size_t offset);
	const struct reader_ops *ops;
	const struct decoder_ops *decoder;
};

static inline bool format_has_reader(const struct format *format)
{
	return format->text || format->ops;
}

/* Make @format that of @reader, or refuse an option that it does not take. */
int reader_set_format(struct reader *reader, const struct format *format);

#define FORMAT_SYMBOL(name) name
extern const struct format FORMAT_LIST(FORMAT_SYMBOL);

#endif /* FORMATS_FORMAT_H */
