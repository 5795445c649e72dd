/* SPDX-License-Identifier: MIT */
/* The best page that a program can get, for one that records or converts. */
#ifndef PUBLISHER_LIVE_H
#define PUBLISHER_LIVE_H

#include "private-page.h"

/**
 * struct live_page - the host's page, or a private one
 * @clock: the handle to read, which belongs to one of the other two
 * @shared: the handle on the host's page, or NULL
 * @own: the private page, or NULL
 * @is_polled: @clock is not on the module's page
 */
struct live_page {
	const struct rawclock *clock;
	struct rawclock *shared;
	struct private_page *own;
	bool is_polled;
};

/*
 * If no page is published, this warns that it follows the kernel by itself.
 * Returns 0 or -1.
 */
int live_page_open(struct live_page *live, struct poll_options options,
		   struct report *report);

/* @live may be all zeros. */
void live_page_close(struct live_page *live);

#endif /* PUBLISHER_LIVE_H */
