// SPDX-License-Identifier: GPL-2.0-only
/* In the not-ready state a read asks the module, whatever the program does. */
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "lib/harness.h"

#define TRIES 50
#define MAX_FD 64

FIXTURE(not_ready)
{
	struct rawclock *clock;
	struct host host;
	bool switched;
};

FIXTURE_VARIANT(not_ready)
{
	const char *path;
};

FIXTURE_VARIANT_ADD(not_ready, dev){ RAWCLOCK_DEV_PATH };
FIXTURE_VARIANT_ADD(not_ready, fs){ RAWCLOCK_FS_PATH };

FIXTURE_SETUP(not_ready)
{
	SKIP_IF(lacks_enabled_module());
	require_door(_metadata, variant->path);
	self->clock = open_clock(variant->path);
	ASSERT_NE(NULL, self->clock);
	if (!lacks_counter(self->clock)) {
		SKIP_IF(lacks_consent());
		SKIP_IF(lacks_unreadable_clocksource());
		ASSERT_TRUE(host_save(&self->host));
		ASSERT_TRUE(clocksource_select(clocksource_unreadable()));
		self->switched = true;
	}
	/* A failure from here on must not stop the teardown from running. */
	become_nobody();
}

FIXTURE_TEARDOWN_PARENT(not_ready)
{
	if (self->switched)
		EXPECT_TRUE(host_restore(&self->host));
}

static bool is_right(const struct rawclock *clock)
{
	return now_is_bracketed(clock, CLOCK_MONOTONIC_RAW, TRIES);
}

TEST_F(not_ready, is_exact_for_an_unprivileged_reader)
{
	ASSERT_NE(0, geteuid());
	EXPECT_EQ(RAWCLOCK_SOURCE_SYSCALL, rawclock_source(self->clock));
	EXPECT_TRUE(clocks_are_exact(self->clock));
}

/* Never clock_gettime(), which in a sandbox is another clock. */
TEST_F(not_ready, calls_pread_and_nothing_else)
{
	EXPECT_EQ(SEALED_SYSCALL,
		  run_sealed(read_raw_every_way, self->clock, -1));
	EXPECT_EQ(SEALED_OK,
		  run_sealed(read_raw_every_way, self->clock, SYS_pread64));
}

TEST_F(not_ready, survives_fork)
{
	pid_t pid = fork();

	if (!pid) {
		bool right = is_right(self->clock);

		rawclock_close(self->clock);
		_exit(!right);
	}
	EXPECT_TRUE(is_right(self->clock));
	EXPECT_EQ(0, wait_for_child(pid));
	EXPECT_TRUE(is_right(self->clock));
}

static const struct rawclock *handler_clock;
static volatile sig_atomic_t handled, handled_wrongly;

/* Not periodic: on a slow clocksource that could starve the interrupted code. */
static int set_alarm(void)
{
	struct itimerval soon = { .it_value.tv_usec = 1000 };

	return setitimer(ITIMER_REAL, &soon, NULL);
}

static void read_in_handler(int signo)
{
	int saved = errno;
	uint64_t before = kernel_ns(CLOCK_MONOTONIC_RAW);
	uint64_t ours = rawclock_now(handler_clock);

	if (ours < before || ours > kernel_ns(CLOCK_MONOTONIC_RAW) ||
	    errno != saved)
		handled_wrongly = 1;
	handled++;
	set_alarm();
}

static void close_descriptors(void)
{
	for (int fd = STDERR_FILENO + 1; fd < MAX_FD; fd++)
		close(fd);
}

TEST_F(not_ready, works_in_a_handler_that_interrupts_a_read)
{
	struct sigaction action = { .sa_handler = read_in_handler };

	handler_clock = self->clock;
	ASSERT_EQ(0, sigaction(SIGALRM, &action, NULL));
	ASSERT_EQ(0, set_alarm());
	while (handled < 50)
		ASSERT_TRUE(is_right(self->clock));
	close_descriptors();
	while (handled < 100)
		ASSERT_TRUE(is_right(self->clock));
	signal(SIGALRM, SIG_IGN);
	EXPECT_FALSE(handled_wrongly);
}

TEST_F(not_ready, survives_closed_descriptors)
{
	close_descriptors();
	errno = EDOM;
	EXPECT_TRUE(is_right(self->clock));
	EXPECT_EQ(EDOM, errno);
	for (int fd = STDERR_FILENO + 1; fd < MAX_FD; fd++)
		EXPECT_EQ(-1, fcntl(fd, F_GETFD));
}

/* Make every descriptor but the standard three a duplicate of @file. */
static bool reuse_descriptors(int file)
{
	for (int fd = STDERR_FILENO + 1; fd < MAX_FD; fd++)
		if (dup2(file, fd) != fd)
			return fail("dup2: %m");
	return true;
}

TEST_F(not_ready, takes_nothing_from_a_reused_descriptor)
{
	char text[8] = "";
	int ends[2];

	ASSERT_EQ(0, pipe2(ends, O_NONBLOCK));
	ASSERT_EQ(4, write(ends[1], "mine", 4));
	ASSERT_TRUE(reuse_descriptors(ends[0]));
	EXPECT_TRUE(is_right(self->clock));
	EXPECT_EQ(4, read(ends[0], text, sizeof(text)));
	for (int fd = STDERR_FILENO + 1; fd < MAX_FD; fd++)
		EXPECT_EQ(0, fcntl(fd, F_GETFD));
}

/* The likeliest file to pass for the page: a copy, made this very moment. */
TEST_F(not_ready, is_not_fooled_by_a_saved_copy)
{
	int saved = memfd_create("saved", 0), live;
	char block[RAWCLOCK_BLOCK_SIZE];

	ASSERT_TRUE(reuse_descriptors(saved));
	live = open(variant->path, O_RDONLY);
	for (int i = 0; i < 10; i++) {
		ASSERT_EQ(sizeof(block), pread(live, block, sizeof(block), 0));
		ASSERT_EQ(sizeof(block),
			  pwrite(saved, block, sizeof(block), 0));
		ASSERT_TRUE(is_right(self->clock));
	}
}

TEST_F(not_ready, fails_rather_than_make_a_time_up)
{
	struct rlimit no_files = { 0, 0 };
	uint64_t ns;

	close_descriptors();
	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE, &no_files));
	EXPECT_EQ(-ENODEV, rawclock_gettime(self->clock, RAWCLOCK_RAW, &ns));
	EXPECT_EQ(0, rawclock_now(self->clock));
	EXPECT_EQ(ENODEV, errno);
}

TEST_HARNESS_MAIN
