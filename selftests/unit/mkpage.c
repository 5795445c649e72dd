// SPDX-License-Identifier: GPL-2.0-only
/* Print a saved page that reads about NS now, or that follows the kernel. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

int main(int argc, char **argv)
{
	uint32_t counter = FIXTURE_NATIVE;
	struct fixture fixture;

	if (argc != 3)
		errx(2,
		     "usage: mkpage ready|pvclock|hvclock|not-ready NS|kernel >FILE");
	if (!strcmp(argv[1], "pvclock"))
		counter = RAWCLOCK_COUNTER_PVCLOCK;
	else if (!strcmp(argv[1], "hvclock"))
		counter = RAWCLOCK_COUNTER_HVCLOCK;
	fixture_create(&fixture, counter, strtoull(argv[2], NULL, 10));
	if (!strcmp(argv[2], "kernel"))
		fixture_follow_kernel(&fixture);

	if (!strcmp(argv[1], "not-ready")) {
		fixture_set_mode(&fixture, RAWCLOCK_STATE_NOT_READY);
		fixture.page->line.reason = RAWCLOCK_REASON_COUNTER;
	} else if (counter == FIXTURE_NATIVE && strcmp(argv[1], "ready") != 0) {
		errx(2, "unknown kind of page: %s", argv[1]);
	}
	if (fwrite(fixture.page, RAWCLOCK_X86_FILE_SIZE, 1, stdout) != 1 ||
	    fflush(stdout))
		err(1, "cannot write the page");
	return 0;
}
