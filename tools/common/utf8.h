/* SPDX-License-Identifier: MIT */
/* Tell valid UTF-8 from other bytes. */
#ifndef TOOLS_UTF8_H
#define TOOLS_UTF8_H

#include <stddef.h>

/* U+FFFD, which stands for a byte that is not UTF-8. */
#define UTF8_REPLACEMENT "\xef\xbf\xbd"

/* The length of the UTF-8 character that starts @text, or 0 if none does. */
size_t utf8_length(const char *text);

#endif /* TOOLS_UTF8_H */
