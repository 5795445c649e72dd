/* SPDX-License-Identifier: GPL-2.0-only */
/* What every fuzz target shares. */
#ifndef FUZZ_H
#define FUZZ_H

#include <sanitizer/common_interface_defs.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Standard error is closed, so the complaint goes the sanitizer's way. */
static inline void fuzz_require(int condition, const char *what)
{
	if (condition)
		return;
	__sanitizer_report_error_summary(what);
	abort();
}

#endif /* FUZZ_H */
