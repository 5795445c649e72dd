// SPDX-License-Identifier: GPL-2.0-only
/*
 * Write the page files of the bindings' tests into the current directory. With
 * a scale of 0, Hyper-V's counter stands still, so each read has one answer.
 */
#include <err.h>
#include <stdio.h>

#include "harness/fixtures/fixture.h"

static void save(const struct fixture *fixture, const char *name, size_t size)
{
	FILE *file = fopen(name, "w");

	if (!file || fwrite(fixture->page, 1, size, file) != size ||
	    fclose(file))
		err(1, "%s", name);
}

static void save_whole(const struct fixture *fixture, const char *name)
{
	save(fixture, name, RAWCLOCK_X86_FILE_SIZE);
}

int main(void)
{
	struct rawclock_page_snapshot *snap;
	struct fixture f;

	fixture_create(&f, RAWCLOCK_COUNTER_HVCLOCK, 0);
	fixture_hvclock(&f)->scale = 0;
	fixture_hvclock(&f)->offset = 1020;
	fixture_set_line(&f, 1000, 5000, 1, 200, 1);
	f.page->line.generation = 77;
	snap = &f.page->snapshot;
	snap->generation = 77;
	/* No two fields are equal, so that none can stand in for another. */
	snap->raw_rate = 101;
	snap->sched_generation = 11;
	snap->events = 12;
	snap->event_raw = 13;
	snap->steps = 14;
	snap->step_raw = 15;
	save(&f, "empty", 0);
	save_whole(&f, "still");
	save_whole(&f, "dropped");

	snap->sched_error = RAWCLOCK_UNBOUNDED;
	fixture_set_mode(&f, RAWCLOCK_STATE_NOT_READY);
	save_whole(&f, "not-ready");

	f.page->header.flags = RAWCLOCK_HEADER_SERVED;
	save_whole(&f, "idle");
	fixture_set_mode(&f, RAWCLOCK_MODE_LEASED(RAWCLOCK_COUNTER_HVCLOCK));
	save_whole(&f, "expired");

	snap->flags = RAWCLOCK_SNAPSHOT_NO_PERF;
	snap->partial_error = 900;
	snap->perf = 0;
	save_whole(&f, "no-perf");
	return 0;
}
