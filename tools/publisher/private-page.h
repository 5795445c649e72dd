/* SPDX-License-Identifier: MIT */
/*
 * A private page lets a program do without the module and without `serve`. It is
 * a served page in memory, which a thread of the program itself publishes.
 */
#ifndef PUBLISHER_PRIVATE_PAGE_H
#define PUBLISHER_PRIVATE_PAGE_H

#include <stdbool.h>

#include <rawclock.h>

#include "common/report.h"

struct private_page;

/**
 * struct poll_options - how to follow the kernel
 * @period_ms: the time between polls, to within which events are dated
 * @with_ftrace: get the ftrace clock too, which takes an instance of ftrace
 */
struct poll_options {
	uint32_t period_ms;
	bool with_ftrace;
};

/* Returns NULL, with the cause in @report, if the kernel's clock cannot be read. */
struct private_page *private_page_start(struct poll_options options,
					struct report *report);

/* A handle on the page, which lasts until private_page_stop(). */
const struct rawclock *private_page_clock(const struct private_page *page);

/* @page may be NULL. */
void private_page_stop(struct private_page *page);

#endif /* PUBLISHER_PRIVATE_PAGE_H */
