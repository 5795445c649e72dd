// SPDX-License-Identifier: GPL-2.0-only
/* What read() and mmap() give an unprivileged user, through either door. */
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "lib/harness.h"

FIXTURE(file)
{
	struct rawclock *clock;
	size_t size;
	int fd;
};

FIXTURE_VARIANT(file)
{
	const char *path;
};

FIXTURE_VARIANT_ADD(file, dev){ RAWCLOCK_DEV_PATH };
FIXTURE_VARIANT_ADD(file, fs){ RAWCLOCK_FS_PATH };

FIXTURE_SETUP(file)
{
	SKIP_IF(lacks_enabled_module());
	require_door(_metadata, variant->path);
	ASSERT_TRUE(become_nobody());
	self->clock = open_clock(variant->path);
	ASSERT_NE(NULL, self->clock);
	self->size = live_page(self->clock)->header.file_size;
	self->fd = open(variant->path, O_RDONLY);
	ASSERT_LE(0, self->fd);
}

FIXTURE_TEARDOWN(file)
{
	rawclock_close(self->clock);
	close(self->fd);
}

TEST_F(file, is_readable_by_all_and_writable_by_none)
{
	struct stat st;

	ASSERT_EQ(0, fstat(self->fd, &st));
	EXPECT_EQ(0444, st.st_mode & ~S_IFMT);
}

TEST_F(file, read_gives_a_flagged_copy)
{
	struct rawclock_page live = *live_page(self->clock), copy;

	ASSERT_EQ(sizeof(copy), read(self->fd, &copy, sizeof(copy)));
	EXPECT_EQ(RAWCLOCK_MAGIC, live.header.magic);
	EXPECT_EQ(RAWCLOCK_ABI_VERSION, live.header.version);
	EXPECT_EQ(0, live.header.flags & RAWCLOCK_HEADER_COPY);
	EXPECT_EQ(sizeof(struct rawclock_block), live.header.size);

	/* A copy has no journal. */
	live.header.size = sizeof(copy);
	live.header.flags |= RAWCLOCK_HEADER_COPY;
	live.header.asked = sizeof(copy);
	EXPECT_EQ(0, memcmp(&live.header, &copy.header, sizeof(live.header)));
	EXPECT_EQ(0, memcmp(&live.line, &copy.line, sizeof(live.line)));
}

/* Or io_uring would hold a read back until poll() reports an event. */
TEST_F(file, read_declares_that_it_never_waits)
{
	struct rawclock_page copy;
	struct iovec whole = { &copy, sizeof(copy) };

	EXPECT_EQ(sizeof(copy), preadv2(self->fd, &whole, 1, 0, RWF_NOWAIT));
}

TEST_F(file, copies_are_never_torn)
{
	struct rawclock_page copy;

	for (int i = 0; i < 10000; i++) {
		ASSERT_EQ(sizeof(copy),
			  pread(self->fd, &copy, sizeof(copy), 0));
		ASSERT_EQ(0,
			  (copy.line.seq | copy.sched.seq | copy.snapshot.seq) &
				  1);
		ASSERT_EQ(copy.line.generation, copy.snapshot.generation);
		ASSERT_EQ(copy.sched.generation,
			  copy.snapshot.sched_generation);
	}
}

TEST_F(file, read_ends_at_the_files_size)
{
	char buf[1000];
	size_t total = 0;
	ssize_t got;

	while ((got = read(self->fd, buf, sizeof(buf))) > 0)
		ASSERT_GE(self->size, total += got);
	EXPECT_EQ(0, got);
	EXPECT_EQ(self->size, total);
}

TEST_F(file, cat_gives_a_saved_page)
{
	int saved = memfd_create("saved", 0);
	struct rawclock *clock;
	char path[64];
	pid_t pid;

	ASSERT_LE(0, saved);
	pid = fork();
	if (!pid) {
		dup2(saved, STDOUT_FILENO);
		_exit(execlp("cat", "cat", variant->path, NULL));
	}
	ASSERT_EQ(0, wait_for_child(pid));
	EXPECT_EQ(self->size, lseek(saved, 0, SEEK_END));

	snprintf(path, sizeof(path), "/proc/self/fd/%d", saved);
	EXPECT_EQ(NULL, rawclock_open(path, 0));
	EXPECT_EQ(ESTALE, errno);
	EXPECT_EQ(NULL, rawclock_open(path, RAWCLOCK_OPEN_FALLBACK));
	EXPECT_EQ(ESTALE, errno);

	clock = rawclock_open(path, RAWCLOCK_OPEN_SAVED);
	ASSERT_NE(NULL, clock);
	EXPECT_EQ(RAWCLOCK_SOURCE_SAVED, rawclock_source(clock));
	if (!lacks_counter(self->clock))
		EXPECT_TRUE(now_is_bracketed(clock, CLOCK_MONOTONIC_RAW, 1000));
	rawclock_close(clock);
}

/* A private mapping that held a copy would be a clock that has stopped. */
TEST_F(file, mappings_stay_live_after_close)
{
	const volatile struct rawclock_page *shared, *private;
	uint64_t before;

	shared = mmap(NULL, self->size, PROT_READ, MAP_SHARED, self->fd, 0);
	private = mmap(NULL, self->size, PROT_READ, MAP_PRIVATE | MAP_POPULATE,
		       self->fd, 0);
	ASSERT_NE(MAP_FAILED, shared);
	ASSERT_NE(MAP_FAILED, private);
	ASSERT_EQ(RAWCLOCK_MAGIC, private->header.magic);
	close(self->fd);

	before = kernel_ns(CLOCK_MONOTONIC_RAW);
	ASSERT_TRUE(wait_for_ticks(self->clock, 2));
	EXPECT_LT(before, shared->snapshot.raw);
	EXPECT_LT(before, private->snapshot.raw);
}

/* gVisor maps this much of any file. */
TEST_F_SIGNAL(file, long_mapping_faults_beyond_the_end, SIGBUS)
{
	size_t page = getpagesize(),
	       end = (self->size + page - 1) / page * page;
	const volatile char *map;

	map = mmap(NULL, 2 << 20, PROT_READ, MAP_SHARED, self->fd, 0);
	ASSERT_NE(MAP_FAILED, map);
	for (size_t at = sizeof(struct rawclock_block);
	     at < RAWCLOCK_BLOCK_SIZE; at++)
		ASSERT_EQ(0, map[at]);
	EXPECT_EQ(0, map[end]);
}

/* readonly_test covers these pages too, and exact_test the time from them. */
TEST_F(file, hypervisor_page_is_mapped)
{
	const char *map = (const char *)live_page(self->clock);
	static const char none[32];
	struct rawclock_info info;
	char record[sizeof(none)];
	off_t offset;

	SKIP_IF(lacks_counter(self->clock));
	ASSERT_EQ(0, rawclock_info(self->clock, &info));
	if (info.counter == RAWCLOCK_COUNTER_PVCLOCK)
		offset = RAWCLOCK_PVCLOCK_OFFSET;
	else if (info.counter == RAWCLOCK_COUNTER_HVCLOCK)
		offset = RAWCLOCK_HVCLOCK_OFFSET;
	else
		SKIP(return, "%s has no hypervisor page", info.clocksource);

	ASSERT_EQ(RAWCLOCK_X86_FILE_SIZE, self->size);
	EXPECT_NE(0, memcmp(none, map + offset, sizeof(none)));
	for (int tries = 0;; tries++) {
		/* The hypervisor may rewrite it between the two looks. */
		ASSERT_GT(10, tries);
		ASSERT_EQ(sizeof(record),
			  pread(self->fd, record, sizeof(record), offset));
		if (!memcmp(record, map + offset, sizeof(record)))
			break;
	}
}

TEST_HARNESS_MAIN
