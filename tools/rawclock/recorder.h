/* SPDX-License-Identifier: MIT */
/*
 * The parts of rawclock record. A function that returns int gives 0, or an exit
 * status after it has printed the cause.
 */
#ifndef TOOLS_RECORDER_H
#define TOOLS_RECORDER_H

#include <stdbool.h>
#include <stdint.h>

#include "command.h"
#include "notes.h"

/**
 * struct recorder - a log that is being written
 * @path: its name
 * @fd: its file
 * @clock: the page
 * @nap_ms: if the page is polled, how long to sleep between looks at it
 * @allowance: how many bytes of containers and namespaces to note at once
 * @in_gap: the page gave no clock at the latest try
 * @log: the state of the library's writer
 * @notes: the writer of the log's notes, with the time service to ask
 */
struct recorder {
	char path[PATH_MAX];
	int fd;
	const struct rawclock *clock;
	unsigned int nap_ms;
	uint64_t allowance;
	bool in_gap;
	struct rawclock_log log;
	struct notes notes;
};

/* Start a log in @fd. Nothing is written until the first sample. */
void recorder_start(struct recorder *recorder, const char *path, int fd);

/*
 * Write a snapshot, and the notes that are due. Unless it is the first or the last
 * one, set @may_pause: then it is no failure if a polled page gives no clock.
 */
int recorder_sample(struct recorder *recorder, bool may_pause);

/* Whether the log has lost its last name. */
bool recorder_is_deleted(const struct recorder *recorder);

/* Sleep until the next snapshot is due, or a signal comes. */
void recorder_wait(const struct recorder *recorder);

/* End the notes, and close the file. Returns @failed, or else the status of closing. */
int recorder_close(struct recorder *recorder, int failed);

/* From now on a signal asks us to stop, or goes on to the recorded command. */
void catch_record_signals(bool has_command);
bool asked_to_stop(void);

/* The recorded command. Its pid is 0 unless it runs. */
int command_start(char **command);
pid_t command_pid(void);

/* Whether the command has ended, with @status. @flags are waitpid()'s. */
bool command_reap(int flags, int *status);

/* Replace %h by the host's name, and %% by %. Returns false if that is too long. */
bool log_name_expand(const char *pattern, char name[PATH_MAX]);

/*
 * Open and lock the first free one of NAME.rclog, NAME.2.rclog and so on, which is
 * then in @path. With @force, a log that nobody writes is free. Returns as open().
 */
int log_name_claim(const char *name, bool force, char path[PATH_MAX]);

/* Keep logs in @folder, of at most @limit bytes in all, until asked to stop. */
int record_folder(struct recorder *recorder, const char *folder,
		  uint64_t limit);

#endif /* TOOLS_RECORDER_H */
