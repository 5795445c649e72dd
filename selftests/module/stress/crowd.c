// SPDX-License-Identifier: GPL-2.0-only
/* Many pollers and ten times as many mappings, all alive through one step. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "stress.h"

#define MAPPINGS_PER_POLLER 10
#define STACK_SIZE 131072

struct poller {
	pthread_t thread;
	atomic_int tid;
	bool woken;
};

static struct poller *pollers;
static const struct rawclock_page **mappings;
static const struct rawclock *shared_clock;
static const char *shared_door;
static uint64_t events_before;
static atomic_long returned;

static bool sleep_in_poll(int fd, struct poller *poller)
{
	struct pollfd pollfd = { .fd = fd, .events = POLLIN };

	poller->tid = gettid();
	return poll(&pollfd, 1, -1) == 1 && pollfd.revents == POLLIN;
}

static bool sleep_in_epoll(int fd, struct poller *poller)
{
	struct epoll_event event = { .events = EPOLLIN };
	int epoll = epoll_create1(0);
	bool woken = !epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event);

	poller->tid = gettid();
	woken = woken && epoll_wait(epoll, &event, 1, -1) == 1;
	close(epoll);
	return woken;
}

static void *sleep_once(void *arg)
{
	struct poller *poller = arg;
	int fd = open(shared_door, O_RDONLY);

	switch ((poller - pollers) % 3) {
	case 0:
		poller->woken = sleep_in_poll(fd, poller);
		break;
	case 1:
		poller->woken = sleep_in_epoll(fd, poller);
		break;
	default:
		poller->tid = gettid();
		poller->woken = !rawclock_wait(shared_clock, events_before, -1);
	}
	close(fd);
	returned++;
	return NULL;
}

static bool put_to_sleep(long count)
{
	pthread_attr_t attr;

	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, STACK_SIZE);
	for (struct poller *p = pollers; p < pollers + count; p++) {
		uint64_t deadline = 0;

		if (pthread_create(&p->thread, &attr, sleep_once, p))
			return fail("cannot start poller %td", p - pollers);
		while (!p->tid || !thread_is_asleep(p->tid))
			if (returned || !keep_waiting(&deadline))
				return fail("a poller does not sleep");
	}
	return true;
}

static bool all_are_woken(long count)
{
	if (!wait_for_count(&returned, count))
		return fail("not every poller is woken");
	for (long i = 0; i < count; i++) {
		pthread_join(pollers[i].thread, NULL);
		if (!pollers[i].woken)
			return fail("poller %ld returns with no event", i);
	}
	return true;
}

/* Each from a file of its own, which only the mapping then keeps open. */
static bool map_all(long count)
{
	for (long i = 0; i < count; i++) {
		int fd = open(shared_door, O_RDONLY);

		mappings[i] = mmap(NULL, RAWCLOCK_BLOCK_SIZE, PROT_READ,
				   i % 2 ? MAP_SHARED : MAP_PRIVATE, fd, 0);
		if (mappings[i] == MAP_FAILED)
			return fail("mapping %ld: %m", i);
		close(fd);
	}
	return true;
}

static bool all_show(long count, uint64_t events)
{
	for (long i = 0; i < count; i++)
		if (mappings[i]->snapshot.events != events)
			return fail("mapping %ld is not the live page", i);
	return true;
}

static bool child_sees(long count, uint64_t events)
{
	pid_t pid = fork();

	if (!pid)
		_exit(!all_show(count, events));
	return !wait_for_child(pid);
}

static bool gather_and_step(long count)
{
	long users = module_users(), maps = count * MAPPINGS_PER_POLLER;
	const volatile uint64_t *events =
		&live_page(shared_clock)->snapshot.events;

	events_before = *events;
	returned = 0;
	if (!map_all(maps) || !all_show(maps, events_before) ||
	    !wait_for_users(users + maps) || !put_to_sleep(count))
		return false;
	if (returned)
		return fail("a poller returns before the step");
	if (!step_wall_clock(0) || !all_are_woken(count) ||
	    !all_show(maps, events_before + 1) || !child_sees(maps, *events))
		return false;
	for (long i = 0; i < maps; i++)
		munmap((void *)mappings[i], RAWCLOCK_BLOCK_SIZE);
	return wait_for_users(users);
}

bool stress_crowd(const char *door, long count)
{
	struct rlimit files = { 2 * count + 64, 2 * count + 64 };
	struct rawclock *clock = rawclock_open(door, 0);

	if (!clock || setrlimit(RLIMIT_NOFILE, &files))
		return fail("cannot open that many files: %m");
	shared_clock = clock;
	shared_door = door;
	pollers = shared_alloc(count * sizeof(*pollers));
	mappings = shared_alloc(count * MAPPINGS_PER_POLLER * sizeof(void *));
	return gather_and_step(count);
}
