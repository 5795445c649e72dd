/* SPDX-License-Identifier: MIT */
/*
 * The logs in a recorder's folder. Each boot has a subfolder, named by its id. The
 * logs are numbered through all boots, because no clock orders them reliably.
 *
 *	FOLDER/3f2a...91/00000041.rclog
 *	FOLDER/c07d...5e/00000042.rclog
 *	FOLDER/c07d...5e/00000043.rclog
 */
#ifndef TOOLS_LOG_FOLDER_H
#define TOOLS_LOG_FOLDER_H

#include <glob.h>
#include <stdbool.h>
#include <stdint.h>

/* List the logs of the working directory, latest first. Returns false if it has none. */
bool log_folder_list(glob_t *logs);

/**
 * struct log_folder_health - how a folder's recorder is doing
 * @is_recording: a recorder holds the latest log, and has just written to it
 * @has_logs: there is a log at all
 * @oldest_age: then, how many seconds ago the oldest one began
 */
struct log_folder_health {
	bool is_recording;
	bool has_logs;
	int64_t oldest_age;
};

/* This enters the folder. Returns false if there is none. */
bool log_folder_examine(const char *path, struct log_folder_health *health);

#endif /* TOOLS_LOG_FOLDER_H */
