// SPDX-License-Identifier: MIT
/* Tell valid UTF-8 from other bytes. */
#include <stdint.h>

#include "utf8.h"

size_t utf8_length(const char *text)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	uint32_t code = (unsigned char)*text;
	size_t length;

	if (code < 0x80)
		return 1;
	if (code < 0xc0 || code >= 0xf8)
		return 0;
	length = 2 + (code >= 0xe0) + (code >= 0xf0);
	code &= 0x7f >> length;
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	/* Refuse overlong forms, codes beyond Unicode and UTF-16 surrogates. */
	if (code < least[length] || code > 0x10ffff || code >> 11 == 0x1b)
		return 0;
	return length;
}
