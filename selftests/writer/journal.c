// SPDX-License-Identifier: GPL-2.0-only
/* The journal, from the writer to the library's reader of it. */
#include "kselftest_harness.h"

#include "harness/fixtures/timekeeper.h"
#include "snapshot.h"

static struct clocksource one = { "one", FIXTURE_NATIVE, ~0ULL, 6710887, 24 };
static struct clocksource two = { "two", FIXTURE_NATIVE, ~0ULL, 1234567, 22 };
static uint64_t counter;

void rawclock_sample(struct clocksource *source, struct rawclock_sample *sample)
{
	*sample =
		(struct rawclock_sample){ .before = counter, .after = counter };
}

#define MOST 40

FIXTURE(journal)
{
	struct timekeeper tk;
	struct rawclock *clock;
	struct rawclock_moment seen[MOST + 2];
};

static void look(struct timekeeper *tk, struct rawclock_moment *moment)
{
	counter += 1000;
	timekeeper_advance(tk, counter);
	timekeeper_update(tk);
	rawclock_export(moment, tk->fixture.page);
}

FIXTURE_SETUP(journal)
{
	timekeeper_init(&self->tk, &one, counter);
	self->tk.now.sched_unstable = true;
	look(&self->tk, &self->seen[0]);
	self->clock = fixture_open(&self->tk.fixture);
}

FIXTURE_TEARDOWN(journal)
{
	rawclock_close(self->clock);
	fixture_destroy(&self->tk.fixture);
}

/* Make @count events of all kinds, and then a tick with none. */
static void disturb(struct timekeeper *tk, struct rawclock_moment *seen,
		    int count)
{
	for (int n = 1; n <= count; n++) {
		if (n % 5 == 0)
			timekeeper_switch(tk, n % 2 ? &two : &one, counter);
		else if (n % 3 == 0)
			tk->now.offs_real += n;
		else
			tk->now.mono.mult = tk->now.ntp_mult += n;
		look(tk, &seen[n]);
	}
	look(tk, &seen[count + 1]);
}

/* Whether the journal gives just the events from @first to @count, in order. */
static bool gives(const struct rawclock *clock,
		  const struct rawclock_moment *seen, int first, int count)
{
	struct rawclock_moment at = seen[0], next;

	for (; rawclock_journal_next(clock, &at.snapshot,
				     &seen[count + 1].snapshot, &next);
	     at = next)
		if (first > count ||
		    memcmp(&next, &seen[first++], sizeof(next)))
			return false;
	return first == count + 1;
}

TEST_F(journal, holds_each_event_with_its_line)
{
	disturb(&self->tk, self->seen, RAWCLOCK_JOURNAL_ENTRIES);
	EXPECT_TRUE(
		gives(self->clock, self->seen, 1, RAWCLOCK_JOURNAL_ENTRIES));
}

TEST_F(journal, keeps_the_latest_events_when_it_overflows)
{
	disturb(&self->tk, self->seen, MOST);
	EXPECT_TRUE(gives(self->clock, self->seen,
			  MOST - RAWCLOCK_JOURNAL_ENTRIES + 1, MOST));
}

TEST_F(journal, is_not_written_by_a_tick)
{
	struct rawclock_block *block = (void *)self->tk.fixture.page;
	struct rawclock_block before = *block;

	disturb(&self->tk, self->seen, 0);
	EXPECT_EQ(0, memcmp(before.journal, block->journal,
			    sizeof(before.journal)));
}

TEST_F(journal, passes_over_an_entry_that_is_being_replaced)
{
	struct rawclock_block *block = (void *)self->tk.fixture.page;

	disturb(&self->tk, self->seen, 4);
	block->journal[1].seq++;
	EXPECT_TRUE(gives(self->clock, self->seen, 2, 4));
}

TEST_F(journal, is_absent_from_a_page_of_the_first_release)
{
	disturb(&self->tk, self->seen, 4);
	self->tk.fixture.page->header.size = sizeof(struct rawclock_page);
	EXPECT_TRUE(gives(self->clock, self->seen, 5, 4));
}

TEST_HARNESS_MAIN
