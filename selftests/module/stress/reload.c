// SPDX-License-Identifier: GPL-2.0-only
/* Load and unload the module while other processes use it and step the clock. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stress.h"

/* As in a container, this node outlives the module. */
#define OWN_NODE "/dev/rawclock-kept"
#define MOUNT_DIR "/run/reload"

/* Pauses are up to this long, so that the module is sometimes free to go. */
#define MAX_PAUSE_US 100000
#define MAX_STAY_MS 100

struct racer {
	pid_t pid;
	atomic_long done;
	atomic_long refused;
};

enum {
	BY_DEVICE,
	BY_OWN_NODE,
	BY_MOUNT,
	STEPPER,
	RACERS
};

static struct {
	struct racer racers[RACERS];
	atomic_bool stop;
} * race;

/* Sleep in poll() with the file open, so that an unload often finds it there. */
static enum visit linger(const char *path)
{
	struct pollfd pollfd = { .fd = open(path, O_RDONLY), .events = POLLIN };
	enum visit result = VISIT_REFUSED;

	if (pollfd.fd < 0)
		return result;
	if (poll(&pollfd, 1, (int)(random() % MAX_STAY_MS)) >= 0)
		result = visit_file(pollfd.fd);
	close(pollfd.fd);
	return result;
}

/* A step leaves deferred work pending, which an unload must wait for. */
static enum visit race_once(int role)
{
	switch (role) {
	case BY_DEVICE:
		return linger(RAWCLOCK_DEV_PATH);
	case BY_OWN_NODE:
		return visit_path(OWN_NODE);
	case BY_MOUNT:
		return visit_mount(MOUNT_DIR);
	default:
		return step_wall_clock(0) ? VISIT_DONE : VISIT_WRONG;
	}
}

static bool keep_racing(int role)
{
	struct racer *racer = &race->racers[role];

	srandom(role + 1);
	while (!race->stop) {
		enum visit result = race_once(role);

		if (result == VISIT_DONE)
			racer->done++;
		else if (result == VISIT_WRONG)
			return false;
		else if (errno == ENOENT || errno == ENODEV || errno == ENXIO)
			racer->refused++;
		else
			return fail("racer %d: %m", role);
		usleep(random() % MAX_PAUSE_US);
	}
	return true;
}

static bool unload_when_free(long *refusals)
{
	uint64_t deadline = 0;
	int err;

	while ((err = module_unload("rawclock"))) {
		++*refusals;
		if (err != -EAGAIN || !keep_waiting(&deadline))
			return fail("cannot unload: error %d", -err);
	}
	return module_is_gone();
}

/* Three loads in four stay until one of the visitors has come in. */
static bool cycle(long number, long *refusals)
{
	atomic_long *done = &race->racers[number % RACERS].done;
	long goal = *done + (number % RACERS != STEPPER);

	return module_load("rawclock", number % 7 ? "" : "enabled=0") &&
	       wait_for_count(done, goal) && unload_when_free(refusals);
}

static bool prepare(void)
{
	struct stat device;

	if (!module_reload(""))
		return false;
	if (stat(RAWCLOCK_DEV_PATH, &device) || mkdir(MOUNT_DIR, 0755) ||
	    mknod(OWN_NODE, device.st_mode, device.st_rdev))
		return fail("cannot make a node and a mount point: %m");
	return !module_unload("rawclock") || fail("cannot unload");
}

static bool finish(long cycles, long refusals)
{
	long done = 0, refused = 0;
	bool passed = true;

	race->stop = true;
	for (int role = 0; role < RACERS; role++) {
		const struct racer *racer = &race->racers[role];

		passed &= !wait_for_child(racer->pid);
		if (role == STEPPER)
			continue;
		if (!racer->done || !racer->refused)
			passed = fail("racer %d did not race", role);
		done += racer->done;
		refused += racer->refused;
	}
	note("| reload: %ld cycles, %ld unloads refused, %ld visits, %ld turned away, %ld steps",
	     cycles, refusals, done, refused, race->racers[STEPPER].done);
	unlink(OWN_NODE);
	rmdir(MOUNT_DIR);
	return passed;
}

bool stress_reload(long cycles)
{
	long done = 0, refusals = 0;

	race = shared_alloc(sizeof(*race));
	if (!prepare())
		return false;
	for (int role = 0; role < RACERS; role++) {
		pid_t pid = fork();

		if (!pid)
			_exit(!keep_racing(role));
		race->racers[role].pid = pid;
	}
	while (done < cycles && cycle(done, &refusals))
		progress(++done, cycles);
	return finish(done, refusals) && done == cycles;
}
