// SPDX-License-Identifier: MIT
/* What every verb does alike: messages, options, exit statuses, the page. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

#define HELP_OPTION 0x10000

const char *cli_verb;

static void print_name(void)
{
	fprintf(stderr, "rawclock%s%s", cli_verb ? " " : "",
		cli_verb ? cli_verb : "");
}

__attribute__((format(printf, 1, 0))) static void say(const char *format,
						      va_list args)
{
	print_name();
	fputs(": ", stderr);
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
}

void cli_warn(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
}

int cli_fail(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
	return EXIT_FAILURE;
}

int cli_usage(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
	fputs("Try '", stderr);
	print_name();
	fputs(" --help'.\n", stderr);
	return EXIT_USAGE;
}

void cli_print_warning(void *context, const char *text)
{
	cli_warn("%s", text);
}

int cli_fail_report(const struct report *report)
{
	if (*report->error)
		cli_warn("%s", report->error);
	return EXIT_FAILURE;
}

int cli_cannot_run(const char *command, int error)
{
	cli_warn("cannot run %s: %s", command, strerror(error));
	return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static int bad_option(int option, const char *word)
{
	const char letter[] = { '-', (char)optopt, '\0' };

	/* In a cluster of letters, optind has not left the word yet. */
	if (optopt && strncmp(word, "--", 2) != 0)
		word = letter;
	if (option == ':')
		return cli_usage("option '%s' needs a value", word);
	return cli_usage("unknown option '%s'", word);
}

/* Returns a copy of @longs with --help in it, or NULL if memory runs out. */
static struct option *add_help(const struct option *longs)
{
	struct option *all;
	size_t count = 0;

	while (longs && longs[count].name)
		count++;
	all = calloc(count + 2, sizeof(*all));
	if (!all)
		return NULL;
	all[0] = (struct option){ "help", no_argument, NULL, HELP_OPTION };
	for (size_t i = 0; i < count; i++)
		all[i + 1] = longs[i];
	return all;
}

int cli_option(int argc, char **argv, const char *shorts,
	       const struct option *longs, const char *help)
{
	/* A '+' or '-' says how to treat operands, and must stay in front. */
	int mode = *shorts == '+' || *shorts == '-';
	struct option *all = add_help(longs);
	char *letters;
	int option;

	if (!all ||
	    asprintf(&letters, "%.*s:h%s", mode, shorts, shorts + mode) < 0)
		exit(cli_fail("out of memory"));
	option = getopt_long(argc, argv, letters, all, NULL);
	free(letters);
	free(all);
	if (option == 'h' || option == HELP_OPTION) {
		fputs(help, stdout);
		exit(cli_finish(EXIT_SUCCESS));
	}
	if (option == '?' || option == ':')
		exit(bad_option(option, argv[optind - 1]));
	return option;
}

void cli_hold_standard_streams(void)
{
	int fd;

	/* A descriptor of this kind can be neither read nor written. */
	do {
		fd = open("/", O_PATH | O_CLOEXEC);
	} while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

int cli_finish(int status)
{
	if (fflush(stdout))
		return cli_fail("standard output: %s", strerror(errno));
	if (ferror(stdout))
		return cli_fail("standard output: write error");
	return status;
}

struct rawclock *cli_open(unsigned int flags)
{
	struct rawclock *clock = rawclock_open(NULL, flags);
	char why[512];

	if (!clock)
		cli_warn("%s", rawclock_explain(NULL, errno, why, sizeof(why)));
	return clock;
}
