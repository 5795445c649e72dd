// SPDX-License-Identifier: GPL-2.0-only
/* rawclock_open() on bad, old and new files, and what it says of them. */
#include "kselftest_harness.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>

#include "harness/fixtures/fixture.h"

#define MISSING "/nonexistent/page"
#define NOBODY 65534
#define BOTH (RAWCLOCK_OPEN_SAVED | RAWCLOCK_OPEN_FALLBACK)

/* The errno of an open, or 0. */
static int open_error(const char *path, unsigned int flags)
{
	struct rawclock *clock = rawclock_open(path, flags);

	if (!clock)
		return errno;
	rawclock_close(clock);
	return 0;
}

static uint64_t local_raw(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

FIXTURE(file)
{
	struct fixture f;
};

FIXTURE_SETUP(file)
{
	fixture_create(&self->f, FIXTURE_NATIVE, 1000);
}

FIXTURE_TEARDOWN(file)
{
	fixture_destroy(&self->f);
}

TEST_F(file, saved_opens_only_when_asked_for)
{
	EXPECT_EQ(ESTALE, open_error(self->f.path, 0));
	EXPECT_EQ(ESTALE, open_error(self->f.path, RAWCLOCK_OPEN_FALLBACK));
	EXPECT_EQ(0, open_error(self->f.path, RAWCLOCK_OPEN_SAVED));
}

TEST_F(file, a_dump_of_the_mapping_is_not_taken_for_live)
{
	self->f.page->header.flags = 0;
	EXPECT_EQ(ESTALE, open_error(self->f.path, 0));
}

TEST_F(file, unknown_flag)
{
	EXPECT_EQ(EINVAL, open_error(self->f.path, RAWCLOCK_OPEN_SAVED | 4));
}

TEST_F(file, unreadable)
{
	ASSERT_EQ(0, fchmod(self->f.fd, 0));
	if (!geteuid())
		ASSERT_EQ(0, seteuid(NOBODY));
	EXPECT_EQ(EACCES, open_error(self->f.path, BOTH));
}

TEST_F(file, short_at_every_length)
{
	ASSERT_EQ(0, ftruncate(self->f.fd, RAWCLOCK_BLOCK_SIZE));
	EXPECT_EQ(0, open_error(self->f.path, BOTH));
	for (int size = RAWCLOCK_BLOCK_SIZE - 1; size >= 0; size--) {
		ASSERT_EQ(0, ftruncate(self->f.fd, size));
		ASSERT_EQ(ENODATA, open_error(self->f.path, BOTH));
	}
}

TEST_F(file, foreign)
{
	char pipe_path[32];
	int ends[2];

	self->f.page->header.magic++;
	EXPECT_EQ(EMEDIUMTYPE, open_error(self->f.path, BOTH));
	EXPECT_EQ(EMEDIUMTYPE, open_error("/dev/zero", BOTH));
	EXPECT_EQ(EISDIR, open_error("/", BOTH));
	ASSERT_EQ(0, pipe(ends));
	snprintf(pipe_path, sizeof(pipe_path), "/proc/self/fd/%d", ends[0]);
	EXPECT_EQ(EMEDIUMTYPE, open_error(pipe_path, BOTH));
}

TEST_F(file, incompatible_version)
{
	self->f.page->header.version++;
	EXPECT_EQ(EPROTONOSUPPORT, open_error(self->f.path, BOTH));
}

#define EXPECT_ABSURD(field, value)                              \
	do {                                                     \
		struct rawclock_page good = *self->f.page;       \
		self->f.page->field = (value);                   \
		EXPECT_EQ(EDOM, open_error(self->f.path, BOTH)); \
		*self->f.page = good;                            \
	} while (0)

TEST_F(file, absurd_parameters)
{
	EXPECT_ABSURD(line.mult, 0);
	EXPECT_ABSURD(line.shift, 200);
	EXPECT_ABSURD(line.frac, 1 << 24);
	EXPECT_ABSURD(line.fold.ns, 1);
	EXPECT_ABSURD(sched.perf.rate, 0);
	EXPECT_ABSURD(snapshot.mono_rate, 0);
	EXPECT_ABSURD(header.size, 16);
	EXPECT_ABSURD(header.file_size, 0);
}

TEST_F(file, a_newer_module_with_extra_fields_works)
{
	struct rawclock_page *page = self->f.page;
	struct rawclock_snapshot snapshot;
	struct rawclock *clock;

	page->header.size += 512;
	page->header.flags |= 0x80;
	page->header.file_size += 4096;
	memset(page + 1, 0xa5, 512);
	memset(page->header.reserved, 0xa5, sizeof(page->header.reserved));
	memset(page->line.reserved, 0xa5, sizeof(page->line.reserved));
	memset(page->sched.reserved, 0xa5, sizeof(page->sched.reserved));
	memset(page->snapshot.reserved, 0xa5, sizeof(page->snapshot.reserved));
	page->line.fold.reserved = ~0U;

	clock = fixture_open(&self->f);
	EXPECT_GE(rawclock_now(clock), 1000);
	EXPECT_EQ(0, rawclock_snapshot_latest(clock, &snapshot));
	EXPECT_EQ(0, snapshot.reserved[0]);
	rawclock_close(clock);
}

TEST_F(file, the_environment_names_the_default)
{
	char text[512];

	setenv("RAWCLOCK_PATH", self->f.path, 1);
	EXPECT_EQ(0, open_error(NULL, RAWCLOCK_OPEN_SAVED));
	setenv("RAWCLOCK_PATH", MISSING, 1);
	EXPECT_EQ(ENOENT, open_error(NULL, 0));
	rawclock_explain(NULL, ENOENT, text, sizeof(text));
	EXPECT_NE(NULL, strstr(text, MISSING " (from RAWCLOCK_PATH)"));
}

TEST_F(file, no_descriptor_leaks_or_lands_on_stdin)
{
	int lowest = dup(1);
	struct rawclock *clock;

	close(lowest);
	EXPECT_EQ(0, open_error(self->f.path, RAWCLOCK_OPEN_SAVED));
	EXPECT_EQ(ESTALE, open_error(self->f.path, 0));
	EXPECT_EQ(lowest, dup(1));

	close(0);
	clock = fixture_open(&self->f);
	EXPECT_EQ(-1, fcntl(0, F_GETFD));
	rawclock_close(clock);
}

TEST_F(file, close_spares_a_descriptor_that_the_program_reused)
{
	struct rawclock *clock = fixture_open(&self->f);
	int fd = clock->fd;

	ASSERT_EQ(fd, dup2(STDOUT_FILENO, fd));
	rawclock_close(clock);
	EXPECT_NE(-1, fcntl(fd, F_GETFD));
}

TEST(fallback_forgives_a_missing_page)
{
	struct rawclock *clock = rawclock_open(MISSING, RAWCLOCK_OPEN_FALLBACK);
	uint64_t before = local_raw(), ns, cycles, generation;
	struct rawclock_snapshot snapshot;
	struct rawclock_line line;

	EXPECT_EQ(ENOENT, open_error(MISSING, 0));
	ASSERT_NE(NULL, clock);
	EXPECT_EQ(RAWCLOCK_SOURCE_SYSTEM, rawclock_source(clock));
	ns = rawclock_now(clock);
	ASSERT_EQ(0, rawclock_counter(clock, &cycles, &generation));
	ASSERT_EQ(0, rawclock_line_get(clock, &line));
	EXPECT_LE(before, ns);
	EXPECT_LE(ns, rawclock_line_to_ns(&line, cycles));
	EXPECT_LE(rawclock_line_to_ns(&line, cycles), local_raw());
	EXPECT_EQ(line.generation, generation);
	EXPECT_EQ(1, rawclock_line_is_current(clock, &line));
	EXPECT_EQ(-EOPNOTSUPP, rawclock_gettime(clock, RAWCLOCK_PERF, &ns));
	EXPECT_EQ(-EOPNOTSUPP, rawclock_snapshot_latest(clock, &snapshot));
	EXPECT_EQ(-EOPNOTSUPP, rawclock_wait(clock, 0, -1));
	rawclock_close(clock);
}

TEST(each_error_has_its_own_words)
{
	static const int errors[] = { ENOENT,	   EACCES, ENODATA,
				      EMEDIUMTYPE, ESTALE, EPROTONOSUPPORT,
				      EDOM,	   EBUSY };
	char text[512], small[8];

	for (size_t i = 0; i < ARRAY_SIZE(errors); i++) {
		const char *words = rawclock_strerror(errors[i]);

		EXPECT_STREQ(words, rawclock_strerror(-errors[i]));
		for (size_t j = 0; j < i; j++)
			EXPECT_STRNE(words, rawclock_strerror(errors[j]));
		rawclock_explain("/some/file", errors[i], text, sizeof(text));
		EXPECT_NE(NULL, strstr(text, "/some/file: "));
		EXPECT_NE(NULL, strstr(text, words));
	}
	EXPECT_STREQ("/some/f", rawclock_explain("/some/file", EDOM, small,
						 sizeof(small)));
}

TEST_HARNESS_MAIN
