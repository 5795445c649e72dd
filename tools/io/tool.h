/* SPDX-License-Identifier: MIT */
/*
 * Run a program that prints a binary file as text, and read that text as an
 * input. No shell is involved. What the program says on its standard error
 * becomes the cause of the failure if it fails, and a warning if it does not.
 */
#ifndef IO_TOOL_H
#define IO_TOOL_H

#include "unpack.h"

struct tool;

/**
 * struct tool_command - what to run
 * @argv: the program, which is searched for in PATH, its verb, and the rest
 * @package: what the user should install if the program is missing
 * @name: the name of the binary file, for messages
 * @file: its content
 */
struct tool_command {
	const char *const *argv;
	const char *package;
	const char *name;
	const struct unpacked *file;
};

/* Returns NULL on failure. @report and @command->name must outlive the tool. */
struct tool *tool_start(const struct tool_command *command,
			struct report *report);

/* Its text. If it fails or prints nothing, the read that would end the text fails. */
struct byte_stream tool_stream(struct tool *tool);

/* Run a program that writes a file, and ignore what it prints. Returns 0 or -1. */
int tool_run(const struct tool_command *command, struct report *report);

/* This ends the program if it still runs. @tool may be NULL. */
void tool_close(struct tool *tool);

#endif /* IO_TOOL_H */
