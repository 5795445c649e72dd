/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tokenizer makes of a document, as text that tests can compare. */
#ifndef SELFTESTS_JSON_DESCRIBE_H
#define SELFTESTS_JSON_DESCRIBE_H

#include "common/buffer.h"

/*
 * Add a word for each token of @document to @out: a letter for its type, and then in
 * hexadecimal any key with a colon, and its text. Strings are decoded. The last word
 * is "whole", "cut", or "fault@OFFSET". The tokenizer gets @chunk more bytes each
 * time that it runs out, always in a new block of memory with no room to spare.
 */
void describe(struct buffer *out, struct slice document, size_t chunk);

#endif /* SELFTESTS_JSON_DESCRIBE_H */
