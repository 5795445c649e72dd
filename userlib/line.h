/* SPDX-License-Identifier: MIT */
/* The scalar loop behind rawclock_line_to_ns_array(), for tests and benchmarks. */
#ifndef RAWCLOCK_LINE_H
#define RAWCLOCK_LINE_H

#include "rawclock.h"

void rawclock_line_to_ns_scalar(const struct rawclock_line *line,
				const uint64_t *cycles, uint64_t *ns,
				size_t count);

#endif /* RAWCLOCK_LINE_H */
