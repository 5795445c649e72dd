// SPDX-License-Identifier: GPL-2.0-only
/*
 * crowd HOST:PORT COUNT SECONDS: be that many asking hosts, each with the thread that
 * record has. Then print the trips of each exchange, as they seem, in nanoseconds.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "exchange/exchange.h"
#include "publisher/live.h"

#define MAX_HOSTS 2000

int main(int argc, char **argv)
{
	static struct exchanger *hosts[MAX_HOSTS];
	const struct poll_options polls = { .period_ms = 100 };
	long count = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
	struct reference_name name;
	struct report report = { 0 };
	struct live_page page;
	struct exchange taken;
	struct rlimit files;

	if (count < 1 || count > MAX_HOSTS || !address_parse(argv[1], &name))
		errx(2, "usage: crowd HOST:PORT COUNT SECONDS");
	getrlimit(RLIMIT_NOFILE, &files);
	files.rlim_cur = files.rlim_max;
	setrlimit(RLIMIT_NOFILE, &files);
	if (live_page_open(&page, polls, &report))
		errx(1, "%s", report.error);
	for (long i = 0; i < count; i++) {
		hosts[i] = exchanger_start(&name, page.clock);
		if (!hosts[i])
			err(1, "cannot start a thread");
		exchanger_settle(hosts[i]);
	}
	sleep(strtoul(argv[3], NULL, 10));
	for (long i = 0; i < count; i++) {
		while (exchanger_take(hosts[i], UINT64_MAX, true, &taken)) {
			int64_t there = taken.received - (int64_t)taken.epoch -
					taken.sent;

			printf("%" PRId64 " %" PRId64 "\n", there,
			       taken.length - taken.held - there);
		}
		exchanger_stop(hosts[i]);
	}
	live_page_close(&page);
	return 0;
}
