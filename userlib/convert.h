/* SPDX-License-Identifier: MIT */
/* The loops behind rawclock_line_to_ns_array(), for tests and benchmarks. */
#ifndef RAWCLOCK_CONVERT_H
#define RAWCLOCK_CONVERT_H

#include "rawclock.h"

void rawclock_line_to_ns_scalar(const struct rawclock_line *line,
				const uint64_t *cycles, uint64_t *ns,
				size_t count);

#endif /* RAWCLOCK_CONVERT_H */
