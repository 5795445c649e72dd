// SPDX-License-Identifier: GPL-2.0-only
/* Fuzz the JSON tokenizer. It must end, stay within its bytes, and mind no chunks. */
#include <stdlib.h>

#include "describe.h"
#include "harness/fuzz.h"
#include "json/tokenizer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct slice document = { (char *)data, (char *)data + size };
	struct buffer whole = {}, pieces = {};
	char *room = malloc(size);

	describe(&whole, document, size);
	describe(&pieces, document, 1 + size % 7);
	fuzz_require(!strcmp(whole.data, pieces.data), "chunking matters");
	json_compact(room, document);
	json_unescape(room, document);
	free(room);
	buffer_free(&whole);
	buffer_free(&pieces);
	return 0;
}
