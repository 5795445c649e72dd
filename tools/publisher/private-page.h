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

/*
 * Returns NULL, with the cause in @report, if the kernel's clock cannot be read
 * here. The ftrace clock needs an instance of ftrace, so it is optional.
 */
struct private_page *private_page_start(bool with_ftrace,
					struct report *report);

/* A handle on the page, which lasts until private_page_stop(). */
const struct rawclock *private_page_clock(const struct private_page *page);

/* @page may be NULL. */
void private_page_stop(struct private_page *page);

#endif /* PUBLISHER_PRIVATE_PAGE_H */
