/* SPDX-License-Identifier: MIT */
/* Run a rewrite from one file to another, with progress on a terminal. */
#ifndef TRANSFER_H
#define TRANSFER_H

#include "rewrite/rewrite.h"

/*
 * @job needs only its timeline, format and coarse. Either path may be NULL, for
 * the standard stream. Returns the exit status.
 */
int transfer(struct rewrite_job job, const char *input, const char *output);

#endif /* TRANSFER_H */
