// SPDX-License-Identifier: MIT
/* Decide, once for a process, whether it gets the host's clock. */
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "preload.h"
#include "sys.h"

/* Above what most programs count up to, and below select()'s limit. */
#define HIGH_FD 768

static const struct rawclock *decision;

/* The decision when there is no usable page. Only its address matters. */
static struct rawclock no_page;

static unsigned int saved_page_flag(void)
{
	const char *value = trusted_variable("RAWCLOCK_ALLOW_SAVED");

	return value && value[0] == '1' && !value[1] ? RAWCLOCK_OPEN_SAVED : 0;
}

/*
 * Keep a served page that gives no time, because its publisher may come back. Do
 * not wait for that here: it would delay every program, whether or not it reads RAW.
 */
static int attach(struct rawclock *clock, const char *path)
{
	struct rawclock_auxv auxv = process_auxv();

	return rawclock_attach(clock, path,
			       saved_page_flag() | RAWCLOCK_ATTACH_NO_WAIT,
			       &auxv);
}

/* Leave the program the descriptor numbers that it would get without us. */
static void move_aside(struct rawclock *clock)
{
	long fd =
		sys_call(SYS_fcntl, clock->fd, F_DUPFD_CLOEXEC, HIGH_FD, 0, 0);

	if (fd < 0)
		return;
	sys_close(clock->fd);
	clock->fd = (int)fd;
}

static void release(struct rawclock *clock)
{
	sys_call(SYS_munmap, (long)clock, sizeof(*clock), 0, 0, 0);
}

static struct rawclock *open_clock(const char *path)
{
	long memory = sys_call(SYS_mmap, 0, sizeof(struct rawclock),
			       PROT_READ | PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS, -1);
	struct rawclock *clock = (struct rawclock *)memory;

	if (memory < 0)
		return &no_page;
	if (attach(clock, is_privileged() ? privileged_path() : path)) {
		release(clock);
		return &no_page;
	}
	/* Never open the path again: after a chroot, it may be the caller's. */
	if (is_privileged())
		clock->path[0] = '\0';
	move_aside(clock);
	rawclock_guard_fd(clock);
	return clock;
}

/*
 * Threads and signal handlers can race here before our constructor has run, and
 * a handler or a forked child could wait for ever on a lock. So each opens a
 * handle of its own, and all take the first one that is offered.
 */
static const struct rawclock *decide(void)
{
	const char *path = trusted_variable("RAWCLOCK_PATH");
	struct rawclock *mine = open_clock(path);
	const struct rawclock *first = NULL;

	if (__atomic_compare_exchange_n(&decision, &first, mine, false,
					__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
		if (mine == &no_page || rawclock_has_clock(mine))
			prepare_warnings(path, mine != &no_page);
		return mine;
	}
	if (mine != &no_page) {
		rawclock_detach(mine);
		release(mine);
	}
	return first;
}

const struct rawclock *host_clock(void)
{
	const struct rawclock *clock;

	clock = __atomic_load_n(&decision, __ATOMIC_ACQUIRE);
	if (!clock)
		clock = decide();
	return clock != &no_page && rawclock_has_clock(clock) ? clock : NULL;
}
