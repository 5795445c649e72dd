/* SPDX-License-Identifier: MIT */
/* Any bytes as a JSON string. */
#ifndef TOOLS_JSON_STRING_H
#define TOOLS_JSON_STRING_H

#include <stddef.h>
#include <stdio.h>

/* Print @text in quotes, or null. A byte that is not UTF-8 becomes U+FFFD. */
void json_string(FILE *out, const char *text);

/* The length of the UTF-8 character that starts @text, or 0 if none does. */
size_t utf8_length(const char *text);

#endif /* TOOLS_JSON_STRING_H */
