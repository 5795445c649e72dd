// SPDX-License-Identifier: MIT
/* Write the snapshots and notes of one clock log. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "log-state.h"
#include "recorder.h"

/* A log gets a snapshot at least this often. */
#define PERIOD_MS 1000

void recorder_start(struct recorder *recorder, const char *path, int fd)
{
	snprintf(recorder->path, sizeof(recorder->path), "%s", path);
	recorder->fd = fd;
	recorder->log = (struct rawclock_log){ 0 };
	recorder->notes = (struct notes){
		.log = &recorder->log,
		.fd = fd,
		.clock = recorder->clock,
		.service = recorder->notes.service,
		.reference = recorder->notes.reference,
		.exchanger = recorder->notes.exchanger,
		.survey = { .log = &recorder->log,
			    .fd = fd,
			    .clock = recorder->clock,
			    .allowance = recorder->allowance },
	};
}

/* The same number means one thing from the page and another from the file. */
static const char *cause_of(const struct recorder *recorder, int err)
{
	if (rawclock_log_write_error(&recorder->log))
		return strerror(-err);
	return err == -EXDEV ? "the module was replaced" :
			       rawclock_strerror(err);
}

int recorder_sample(struct recorder *recorder, bool may_pause)
{
	int err = rawclock_log_write(&recorder->log, recorder->clock,
				     recorder->fd);
	bool gap = may_pause && (err == -ETIME || err == -ENOLINK) &&
		   !rawclock_log_write_error(&recorder->log);

	if (gap && !recorder->in_gap)
		cli_warn("%s: %s; the log pauses", recorder->path,
			 cause_of(recorder, err));
	recorder->in_gap = gap;
	if (!err)
		err = notes_take(&recorder->notes, command_pid(), !may_pause);
	if (!err || gap)
		return 0;
	return cli_fail("%s: %s; the log ends here", recorder->path,
			cause_of(recorder, err));
}

bool recorder_is_deleted(const struct recorder *recorder)
{
	struct stat status;

	/* On NFS, a file that another host has deleted is stale. */
	if (fstat(recorder->fd, &status))
		return errno == ESTALE;
	return S_ISREG(status.st_mode) && !status.st_nlink;
}

/* The journal keeps the events of a polled page, so few looks at it will do. */
static void nap(const struct recorder *recorder)
{
	uint64_t events = rawclock_log_last(&recorder->log)->events;

	for (unsigned int ms = 0; ms < PERIOD_MS; ms += recorder->nap_ms)
		if (usleep(recorder->nap_ms * 1000) ||
		    rawclock_wait(recorder->clock, events, 0) != -ETIMEDOUT)
			break;
}

void recorder_wait(const struct recorder *recorder)
{
	int err = 0;

	if (recorder->nap_ms)
		nap(recorder);
	else
		err = rawclock_log_wait(&recorder->log, recorder->clock);
	/* Never spin: the event counts still tell what a late sample missed. */
	if (err && err != -EINTR)
		sleep(1);
}

int recorder_close(struct recorder *recorder, int failed)
{
	int err = notes_finish(&recorder->notes);

	if (close(recorder->fd) && !err)
		err = -errno;
	if (err && !failed)
		return cli_fail("%s: %s", recorder->path, strerror(-err));
	return failed;
}
