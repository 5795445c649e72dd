// SPDX-License-Identifier: GPL-2.0-only
/* Unloading, the disabled state, and the module's answer to a fault. */
#include <fcntl.h>
#include <sys/mount.h>

#include "lib/harness.h"
#include "lib/readers.h"

#define FAULT_MODULE "rawclock_test_fault"

FIXTURE(module)
{
	struct host host;
};

FIXTURE_SETUP(module)
{
	SKIP_IF(lacks_reloadable_module());
	ASSERT_TRUE(host_save(&self->host));
}

FIXTURE_TEARDOWN_PARENT(module)
{
	module_unload(FAULT_MODULE);
	EXPECT_TRUE(module_reload(""));
	EXPECT_TRUE(host_restore(&self->host));
}

static bool unloads_cleanly(void)
{
	int err = module_unload("rawclock");
	char filesystems[4096];

	if (err)
		return fail("rmmod: %s", strerror(-err));
	if (!access(RAWCLOCK_DEV_PATH, F_OK))
		return fail("the device is left behind");
	read_text("/proc/filesystems", filesystems, sizeof(filesystems));
	if (strstr(filesystems, "rawclockfs"))
		return fail("the filesystem is left behind");
	/* An update now would run a callback that was left behind. */
	return step_wall_clock(0);
}

TEST_F(module, stays_while_open)
{
	int fd = open(RAWCLOCK_DEV_PATH, O_RDONLY);

	ASSERT_LE(0, fd);
	ASSERT_EQ(-EWOULDBLOCK, module_unload("rawclock"));
	close(fd);
	EXPECT_TRUE(unloads_cleanly());
}

/* Map the page at @path, and keep no descriptor. */
static struct rawclock_page *map_page(const char *path)
{
	int fd = open(path, O_RDONLY);
	void *page =
		mmap(NULL, RAWCLOCK_BLOCK_SIZE, PROT_READ, MAP_SHARED, fd, 0);

	close(fd);
	return page;
}

TEST_F(module, stays_while_mapped)
{
	struct rawclock_page *page = map_page(RAWCLOCK_DEV_PATH);

	ASSERT_NE(MAP_FAILED, page);
	ASSERT_EQ(-EWOULDBLOCK, module_unload("rawclock"));
	EXPECT_EQ(RAWCLOCK_MAGIC, page->header.magic);
	munmap(page, RAWCLOCK_BLOCK_SIZE);
	EXPECT_TRUE(unloads_cleanly());
}

TEST_F(module, stays_while_mounted)
{
	ASSERT_TRUE(mount_rawclockfs());
	ASSERT_EQ(-EWOULDBLOCK, module_unload("rawclock"));
	ASSERT_EQ(0, umount(RAWCLOCK_FS_DIR));
	EXPECT_TRUE(unloads_cleanly());
}

TEST_F(module, stays_while_mapped_from_a_detached_mount)
{
	struct rawclock_page *page;

	ASSERT_TRUE(mount_rawclockfs());
	page = map_page(RAWCLOCK_FS_PATH);
	ASSERT_NE(MAP_FAILED, page);
	ASSERT_EQ(0, umount2(RAWCLOCK_FS_DIR, MNT_DETACH));
	ASSERT_EQ(-EWOULDBLOCK, module_unload("rawclock"));
	EXPECT_EQ(RAWCLOCK_MAGIC, page->header.magic);
	munmap(page, RAWCLOCK_BLOCK_SIZE);
	EXPECT_TRUE(unloads_cleanly());
}

TEST_F(module, each_load_is_new_and_exact)
{
	struct rawclock_page old, new;
	struct rawclock *clock;

	clock = open_clock(RAWCLOCK_DEV_PATH);
	ASSERT_NE(NULL, clock);
	old = *live_page(clock);
	rawclock_close(clock);

	ASSERT_TRUE(unloads_cleanly());
	EXPECT_EQ(NULL, rawclock_open(RAWCLOCK_DEV_PATH, 0));
	EXPECT_EQ(ENOENT, errno);

	ASSERT_TRUE(module_load("rawclock", ""));
	clock = open_clock(RAWCLOCK_DEV_PATH);
	ASSERT_NE(NULL, clock);
	EXPECT_TRUE(clocks_are_exact(clock));
	new = *live_page(clock);
	EXPECT_NE(0,
		  memcmp(old.header.id, new.header.id, sizeof(old.header.id)));
	EXPECT_NE(old.line.generation, new.line.generation);
}

TEST_F(module, disabled_equals_monotonic)
{
	struct rawclock_snapshot snapshot;
	struct rawclock *clock;
	int log = log_open();
	uint64_t ns;

	ASSERT_TRUE(module_reload("enabled=0"));
	EXPECT_TRUE(log_wait_for(log, "rawclock: disabled"));
	EXPECT_EQ(-1,
		  open("/sys/module/rawclock/parameters/enabled", O_WRONLY));

	/* Draw the two clocks apart, so that raw cannot pass for monotonic. */
	ASSERT_TRUE(set_frequency_ppm(500));
	while (llabs((int64_t)(kernel_ns(CLOCK_MONOTONIC) -
			       kernel_ns(CLOCK_MONOTONIC_RAW))) < 200000)
		usleep(10000);

	ASSERT_TRUE(become_nobody());
	clock = open_clock(RAWCLOCK_DEV_PATH);
	ASSERT_NE(NULL, clock);
	EXPECT_EQ(RAWCLOCK_SOURCE_ALIAS, rawclock_source(clock));
	EXPECT_TRUE(now_is_bracketed(clock, CLOCK_MONOTONIC, 100000));
	EXPECT_EQ(-EOPNOTSUPP, rawclock_gettime(clock, RAWCLOCK_PERF, &ns));
	EXPECT_EQ(-EOPNOTSUPP, rawclock_snapshot_latest(clock, &snapshot));
	EXPECT_EQ(-EOPNOTSUPP, rawclock_wait(clock, 0, 0));
}

TEST_F(module, disabled_makes_no_system_call)
{
	struct rawclock *clock;

	clock = open_clock(RAWCLOCK_DEV_PATH);
	ASSERT_NE(NULL, clock);
	SKIP_IF(lacks_counter(clock));
	rawclock_close(clock);

	ASSERT_TRUE(module_reload("enabled=0"));
	ASSERT_TRUE(mount_rawclockfs());
	ASSERT_TRUE(become_nobody());
	clock = open_clock(RAWCLOCK_FS_PATH);
	ASSERT_NE(NULL, clock);
	EXPECT_EQ(RAWCLOCK_SOURCE_ALIAS, rawclock_source(clock));
	EXPECT_EQ(SEALED_OK, run_sealed(read_raw_every_way, clock, -1));
}

static bool is_faulted_but_right(const struct rawclock *clock)
{
	struct rawclock_snapshot fresh;
	struct rawclock_info info;

	if (rawclock_info(clock, &info) ||
	    info.state != RAWCLOCK_STATE_NOT_READY ||
	    info.reason != RAWCLOCK_REASON_FAULT ||
	    rawclock_source(clock) != RAWCLOCK_SOURCE_SYSCALL)
		return fail("the page does not show the fault");
	if (rawclock_snapshot_fresh(clock, &fresh, NULL) ||
	    !(fresh.flags & RAWCLOCK_SNAPSHOT_INEXACT))
		return fail("a fresh snapshot is not marked inexact");
	return now_is_bracketed(clock, CLOCK_MONOTONIC_RAW, 1000) &&
	       domains_are_bracketed(clock, 200) && fresh_is_bracketed(clock) &&
	       readers_pass(100);
}

TEST_F(module, fault_drops_to_not_ready_and_is_logged_once)
{
	struct rawclock_snapshot before;
	struct rawclock *clock;
	int log = log_open();

	SKIP_IF(lacks_test_module(FAULT_MODULE));
	clock = open_clock(RAWCLOCK_DEV_PATH);
	ASSERT_NE(NULL, clock);
	ASSERT_EQ(0, rawclock_snapshot_latest(clock, &before));
	ASSERT_TRUE(readers_start(clock));

	ASSERT_TRUE(module_load(FAULT_MODULE, ""));
	ASSERT_EQ(0, rawclock_wait(clock, before.events, PATIENCE_MS));
	ASSERT_TRUE(log_wait_for(log, "rawclock: not ready until reloaded"));
	EXPECT_NE(before.generation, live_page(clock)->line.generation);

	/* Steps force updates: first spoiled ones, then sound ones again. */
	for (int i = 0; i < 10; i++)
		ASSERT_TRUE(step_wall_clock(i & 1 ? -1 : 1));
	EXPECT_TRUE(is_faulted_but_right(clock));
	ASSERT_EQ(0, module_unload(FAULT_MODULE));
	ASSERT_TRUE(step_wall_clock(1));
	EXPECT_TRUE(is_faulted_but_right(clock));
	EXPECT_TRUE(readers_stop());
	EXPECT_TRUE(log_is_quiet(log));

	rawclock_close(clock);
	ASSERT_TRUE(module_reload(""));
	clock = open_clock(RAWCLOCK_DEV_PATH);
	ASSERT_NE(NULL, clock);
	EXPECT_TRUE(clocks_are_exact(clock));
}

TEST_HARNESS_MAIN
