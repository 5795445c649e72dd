// SPDX-License-Identifier: GPL-2.0-only
/*
 * Describe each document of standard input, where it follows its size and a newline.
 * If a size of chunk changes the description, print that size instead.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "describe.h"

static void print_description(struct slice document)
{
	struct buffer whole = {}, pieces = {};
	size_t chunk;

	describe(&whole, document, slice_length(document));
	for (chunk = slice_length(document); chunk; chunk--) {
		pieces.length = 0;
		describe(&pieces, document, chunk);
		if (strcmp(whole.data, pieces.data) != 0)
			break;
	}
	if (chunk)
		printf("differs in chunks of %zu\n", chunk);
	else
		puts(whole.data);
	buffer_free(&whole);
	buffer_free(&pieces);
}

int main(void)
{
	static char document[1 << 16];
	char line[32];

	while (fgets(line, sizeof(line), stdin)) {
		size_t size = strtoul(line, NULL, 10);

		if (size > sizeof(document) ||
		    fread(document, 1, size, stdin) < size)
			errx(1, "a document is too long, or is cut off");
		print_description((struct slice){ document, document + size });
	}
	return 0;
}
