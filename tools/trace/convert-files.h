/* SPDX-License-Identifier: MIT */
/*
 * The rewriter knows only streams of bytes. This part of convert connects it to
 * files, prints its messages, and shows its progress on a terminal.
 */
#ifndef CONVERT_FILES_H
#define CONVERT_FILES_H

#include "rewrite/rewrite.h"

/* Either path may be NULL, for the standard stream. Returns the exit status. */
int convert_files(const struct rewrite_options *options, const char *input,
		  const char *output);

#endif /* CONVERT_FILES_H */
