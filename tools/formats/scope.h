/* SPDX-License-Identifier: MIT */
/*
 * Text often leaves out its year or its unit, and may come from another host. To
 * settle or notice that, a reader must know a little about the clock log.
 */
#ifndef FORMATS_SCOPE_H
#define FORMATS_SCOPE_H

#include <stdbool.h>
#include <stdint.h>

/**
 * struct clock_scope - what a clock log covers; all zeros if there is no log
 * @known: @first and @last are set
 * @first: the least value of the input's domain that the log covers. If that
 *	domain is not known yet, it is a value of realtime.
 * @last: the greatest
 * @other_counter: the input counts cycles, and the counter is never the TSC
 * @host: the name of the log's host, or NULL
 */
struct clock_scope {
	bool known;
	int64_t first;
	int64_t last;
	bool other_counter;
	const char *host;
};

#endif /* FORMATS_SCOPE_H */
