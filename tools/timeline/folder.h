/* SPDX-License-Identifier: MIT */
/* A folder of clock logs, such as `rawclock record --folder` keeps. */
#ifndef TIMELINE_FOLDER_H
#define TIMELINE_FOLDER_H

#include "history.h"

/*
 * Load the logs that lie up to @depth levels below @path, and join those of each
 * boot into one history. Returns the latest boot's, with the others linked to it
 * by @earlier, or NULL with the cause in @report.
 */
struct history *folder_load(const char *path, int depth, struct report *report);

#endif /* TIMELINE_FOLDER_H */
