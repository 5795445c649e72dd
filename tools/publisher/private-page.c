// SPDX-License-Identifier: MIT
/* Publish a page in memory, from a thread. */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "private-page.h"
#include "publisher.h"

/**
 * struct private_page - a page and its publisher
 * @publisher: belongs to @thread while that runs
 * @with_ftrace: as given to private_page_start()
 * @fd: the page's file, or -1
 * @mapping: the publisher's mapping of it, or MAP_FAILED
 * @clock: the handle, or NULL
 * @thread: polls the kernel
 * @running: @thread exists; clearing this makes it end
 * @published: posted after the first poll
 */
struct private_page {
	struct publisher publisher;
	bool with_ftrace;
	int fd;
	void *mapping;
	struct rawclock *clock;
	pthread_t thread;
	bool running;
	sem_t published;
};

static void *publish(void *context)
{
	struct private_page *page = context;
	struct publisher *publisher = &page->publisher;

	perf_probe_open(&publisher->perf);
	if (page->with_ftrace)
		ftrace_probe_open(&publisher->ftrace);
	publisher_poll(publisher);
	sem_post(&page->published);
	while (__atomic_load_n(&page->running, __ATOMIC_RELAXED)) {
		publisher_wait(publisher);
		publisher_poll(publisher);
	}
	return NULL;
}

/* These three return 0 or a value of errno. */
static int map_file(struct private_page *page)
{
	uint8_t id[16];

	page->fd = memfd_create("rawclock", MFD_CLOEXEC);
	if (page->fd < 0 || fchmod(page->fd, 0600) ||
	    ftruncate(page->fd, RAWCLOCK_ARCH_FILE_SIZE) ||
	    getrandom(id, sizeof(id), 0) != sizeof(id))
		return errno;
	page->mapping = mmap(NULL, RAWCLOCK_ARCH_FILE_SIZE,
			     PROT_READ | PROT_WRITE, MAP_SHARED, page->fd, 0);
	if (page->mapping == MAP_FAILED)
		return errno;
	publisher_adopt(&page->publisher, page->mapping, id);
	return 0;
}

static int start_thread(struct private_page *page)
{
	sigset_t all, old;
	int err;

	/* The thread inherits this mask, so that signals reach the program. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &old);
	sem_init(&page->published, 0, 0);
	page->running = true;
	err = pthread_create(&page->thread, NULL, publish, page);
	if (err)
		page->running = false;
	else
		sem_wait(&page->published);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	return err;
}

static int open_handle(struct private_page *page)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", page->fd);
	page->clock = rawclock_open(path, 0);
	return page->clock ? 0 : errno;
}

/* A page that gives no time at its start may never give any. */
static int check_ready(const struct rawclock *clock, struct report *report)
{
	struct rawclock_info info = { 0 };

	rawclock_info(clock, &info);
	if (!info.reason)
		return 0;
	if (info.reason != RAWCLOCK_REASON_COUNTER)
		return report_error(report, "%s",
				    rawclock_reason_text(info.reason));
	return report_error(
		report,
		"userspace cannot read the clocksource %s; switch to another one, or load the rawclock module",
		info.clocksource);
}

struct private_page *private_page_start(struct poll_options options,
					struct report *report)
{
	struct private_page *page = calloc(1, sizeof(*page));
	int err;

	if (!page) {
		report_no_memory(report);
		return NULL;
	}
	if (publisher_open(&page->publisher, options.period_ms, report)) {
		free(page);
		return NULL;
	}
	page->with_ftrace = options.with_ftrace;
	page->mapping = MAP_FAILED;
	err = map_file(page);
	if (!err)
		err = start_thread(page);
	if (!err)
		err = open_handle(page);
	if (err)
		report_error(report, "cannot make a page in memory: %s",
			     strerror(err));
	else if (!check_ready(page->clock, report))
		return page;
	private_page_stop(page);
	return NULL;
}

const struct rawclock *private_page_clock(const struct private_page *page)
{
	return page->clock;
}

void private_page_stop(struct private_page *page)
{
	if (!page)
		return;
	rawclock_close(page->clock);
	if (__atomic_exchange_n(&page->running, false, __ATOMIC_RELAXED))
		pthread_join(page->thread, NULL);
	publisher_close(&page->publisher);
	if (page->mapping != MAP_FAILED)
		munmap(page->mapping, RAWCLOCK_ARCH_FILE_SIZE);
	close(page->fd);
	free(page);
}
