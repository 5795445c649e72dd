// SPDX-License-Identifier: MIT
/* Keep rotating logs in a folder, laid out as log-folder.h shows. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/host.h"
#include "log-folder.h"
#include "recorder.h"

/* A log is full at this share of the limit, which is then lost at a time. */
#define LOGS_PER_LIMIT 16

/* A full log still gets two samples, and each can bring the whole journal. */
#define OVERSHOOT 8192

/*
 * The notes of containers and namespaces may take this share of the limit at once.
 * OVERSHOOT has room for the least allowance.
 */
#define ALLOWANCES_PER_LIMIT 256
#define LEAST_ALLOWANCE 512

/**
 * struct recording - the folder, which is our working directory
 * @path: its name, for messages
 * @absolute: its name from anywhere, to make it again
 * @lock: the descriptor that keeps other recorders out, or -1
 * @limit: how many bytes our logs may have in all
 * @boot: the name of this boot's subfolder
 * @number: the number of the latest log
 */
struct recording {
	const char *path;
	char absolute[PATH_MAX];
	int lock;
	uint64_t limit;
	char boot[33];
	unsigned long number;
};

static int fail(const struct recording *folder, const char *name)
{
	return cli_fail("%s/%s: %s", folder->path, name, strerror(errno));
}

static unsigned long number_of(const char *name)
{
	return strtoul(strchr(name, '/') + 1, NULL, 10);
}

static uint64_t allowance_of(const struct recording *folder)
{
	uint64_t share = folder->limit / ALLOWANCES_PER_LIMIT;

	return share > LEAST_ALLOWANCE ? share : LEAST_ALLOWANCE;
}

/* Remove the oldest logs until a new one has room, and find the latest number. */
static int make_room(struct recording *folder)
{
	uint64_t overshoot = OVERSHOOT + allowance_of(folder) - LEAST_ALLOWANCE;
	uint64_t used = folder->limit / LOGS_PER_LIMIT + 2 * overshoot;
	int failed = 0;
	glob_t logs;

	if (!log_folder_list(&logs))
		return 0;
	if (number_of(*logs.gl_pathv) > folder->number)
		folder->number = number_of(*logs.gl_pathv);
	for (size_t i = 0; i < logs.gl_pathc && !failed; i++) {
		char *name = logs.gl_pathv[i];
		struct stat status;

		used += lstat(name, &status) ? 0 : status.st_size;
		if (used <= folder->limit)
			continue;
		if (unlink(name) && errno != ENOENT)
			failed = fail(folder, name);
		/* This succeeds for a boot that has no logs left. */
		rmdir(dirname(name));
	}
	globfree(&logs);
	return failed;
}

static int start_log(struct recording *folder, struct recorder *recorder)
{
	struct flock whole = { .l_type = F_WRLCK };
	char name[64], path[PATH_MAX];
	int fd, failed = make_room(folder);

	if (failed)
		return failed;
	if (mkdir(folder->boot, 0777) && errno != EEXIST)
		return fail(folder, folder->boot);
	snprintf(name, sizeof(name), "%s/%08lu.rclog", folder->boot,
		 ++folder->number);
	fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (fd < 0)
		return fail(folder, name);
	/* This tells a reader that it is worth waiting for the next snapshot. */
	fcntl(fd, F_OFD_SETLK, &whole);
	snprintf(path, sizeof(path), "%s/%s", folder->path, name);
	recorder_start(recorder, path, fd);
	failed = recorder_sample(recorder, true);
	if (!failed)
		return 0;
	unlink(name);
	return recorder_close(recorder, failed);
}

/* The old log ends after the new one has begun, so no event falls in between. */
static int rotate(struct recording *folder, struct recorder *old,
		  struct recorder *new)
{
	int failed;

	*new = *old;
	failed = start_log(folder, new);
	if (failed)
		return recorder_close(old, failed);
	failed = recorder_close(old, recorder_sample(old, true));
	return failed ? recorder_close(new, failed) : 0;
}

static bool is_full(const struct recording *folder,
		    const struct recorder *recorder)
{
	return !recorder->in_gap &&
	       (uint64_t)lseek(recorder->fd, 0, SEEK_CUR) >=
		       folder->limit / LOGS_PER_LIMIT;
}

/* Only its owner can open the lock's file, so no reader can keep us out. */
static int lock_folder(struct recording *folder)
{
	struct flock whole = { .l_type = F_WRLCK };

	if (folder->lock >= 0)
		close(folder->lock);
	folder->lock = open(".lock",
			    O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (folder->lock >= 0 && !fcntl(folder->lock, F_OFD_SETLK, &whole))
		return 0;
	if (folder->lock >= 0 && errno == EAGAIN)
		return cli_fail("%s: another recorder keeps this folder",
				folder->path);
	return fail(folder, ".lock");
}

static int enter_folder(struct recording *folder, const char *path)
{
	if ((mkdir(path, 0777) && errno != EEXIST) || chdir(path) ||
	    !getcwd(folder->absolute, sizeof(folder->absolute)))
		return cli_fail("%s: %s", folder->path, strerror(errno));
	return lock_folder(folder);
}

/* The whole folder may have gone with the log, and its lock too. */
static int replace_log(struct recording *folder, struct recorder *recorder)
{
	cli_warn("%s was deleted; a new log begins", recorder->path);
	recorder_close(recorder, EXIT_FAILURE);
	return enter_folder(folder, folder->absolute) ?:
		       start_log(folder, recorder);
}

static int keep_recording(struct recording *folder, struct recorder *recorder)
{
	struct recorder second, *spare = &second;
	int failed = start_log(folder, recorder);

	while (!failed) {
		struct recorder *old = recorder;
		bool last;

		if (!asked_to_stop())
			recorder_wait(recorder);
		last = asked_to_stop();
		failed = recorder_sample(recorder, !last || recorder->in_gap);
		if (failed || last)
			return recorder_close(recorder, failed);
		if (!recorder->in_gap && recorder_is_deleted(recorder))
			failed = replace_log(folder, recorder);
		if (failed || !is_full(folder, recorder))
			continue;
		failed = rotate(folder, old, spare);
		recorder = spare;
		spare = old;
	}
	return failed;
}

int record_folder(struct recorder *recorder, const char *path, uint64_t limit)
{
	struct recording folder = { .path = path, .lock = -1, .limit = limit };
	uint8_t id[16];

	recorder->allowance = allowance_of(&folder);
	if (!host_boot_id(id))
		return cli_fail("cannot read " BOOT_ID_PATH);
	for (size_t i = 0; i < sizeof(id); i++)
		snprintf(folder.boot + 2 * i, 3, "%02x", id[i]);
	return enter_folder(&folder, path) ?: keep_recording(&folder, recorder);
}
