/* SPDX-License-Identifier: MIT */
/* What every verb does alike: messages, options, exit statuses, the page. */
#ifndef TOOLS_CLI_H
#define TOOLS_CLI_H

#include <getopt.h>

#include <rawclock.h>

#include "macros.h"
#include "report.h"

#define EXIT_USAGE 2

#define CLI_PRINTF __attribute__((format(printf, 1, 2)))

/* The verb that messages name, or NULL. */
extern const char *cli_verb;

/* Each prints "rawclock VERB: ", the text and a newline on standard error. */
CLI_PRINTF void cli_warn(const char *format, ...);
/* Returns EXIT_FAILURE. */
CLI_PRINTF int cli_fail(const char *format, ...);
/* Also points to --help. Returns EXIT_USAGE. */
CLI_PRINTF int cli_usage(const char *format, ...);

/* Initialises a struct report whose warnings are printed as they come. */
#define CLI_REPORT ((struct report){ .warn = cli_print_warning })
void cli_print_warning(void *context, const char *text);

/* Print the error in @report, if it holds one. Returns EXIT_FAILURE. */
int cli_fail_report(const struct report *report);

/* Say that exec failed with @error. Returns a shell's status: 126 or 127. */
int cli_cannot_run(const char *command, int error);

/*
 * getopt_long(), where argv[0] is the verb. For -h or --help, which the caller
 * does not list, it prints @help and exits; a bad option exits with EXIT_USAGE.
 * @longs may be NULL. Returns -1 after the last option.
 */
int cli_option(int argc, char **argv, const char *shorts,
	       const struct option *longs, const char *help);

/*
 * Call this before opening a file to write. If standard error is closed, that
 * file would get its number, and then our messages. A command that we start
 * still finds the stream closed.
 */
void cli_hold_standard_streams(void);

/* @status, or EXIT_FAILURE and a message if standard output lost anything. */
int cli_finish(int status);

/* The default page, or NULL after a message with the cause and the fix. */
struct rawclock *cli_open(unsigned int flags);

#endif /* TOOLS_CLI_H */
