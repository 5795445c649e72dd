// SPDX-License-Identifier: MIT
/* The rawclock command: pick the verb. Static, so that it runs in any image. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"

#define TRACE_PROGRAM "../libexec/rawclock/rawclock-trace"

static const char help[] =
	"Usage: rawclock VERB [OPTION]...\n"
	"The host's raw clock, in containers and on one timeline with traces.\n"
	"\n"
	"  status    show where the time comes from; on trouble, the fix\n"
	"  now       print one of the host's clocks, in nanoseconds\n"
	"  check     test whether programs here get the host's raw clock\n"
	"  run       run a command so that it gets the host's raw clock\n"
	"  serve     publish the page on a host that has no rawclock module\n"
	"  record    write a clock log\n"
	"  dump      list a clock log or a Go trace\n"
	"  convert   rewrite timestamps from one clock to another\n"
	"  merge     put traces and logs on one timeline, for Perfetto or grep\n"
	"  plot      draw a clock log as SVG\n"
	"\n"
	"  -h, --help      show this, or after a verb, its help\n"
	"  -V, --version   show the version\n"
	"\n"
	"The page is $RAWCLOCK_PATH, else " RAWCLOCK_FS_PATH
	", else " RAWCLOCK_DEV_PATH ".\n"
	"Exit status: 0, 1 for a failure, 2 for wrong usage.\n";

/* These verbs link libraries, so they are a program of their own. */
static int verb_trace(int argc, char **argv)
{
	static char path[PATH_MAX];

	if (!locate(TRACE_PROGRAM, path))
		return cli_fail(
			"this verb needs " TRACE_PROGRAM
			", relative to this program, and it is not there; run it on the host, or install all of rawclock here (make builds it only where SQLite and zlib are installed)");
	argv[-1] = path;
	execv(path, argv - 1);
	return cli_fail("cannot run %s: %s", path, strerror(errno));
}

static const struct {
	const char *name;
	int (*run)(int argc, char **argv);
} verbs[] = {
	{ "status", verb_status }, { "now", verb_now },
	{ "check", verb_check },   { "run", verb_run },
	{ "serve", verb_serve },   { "record", verb_record },
	{ "dump", verb_trace },	   { "convert", verb_trace },
	{ "merge", verb_trace },   { "plot", verb_trace },
};

int main(int argc, char **argv)
{
	static const struct option options[] = { { "version", 0, 0, 'V' }, {} };

	if (cli_option(argc, argv, "+V", options, help) == 'V') {
		printf("rawclock %s\n", rawclock_version());
		return cli_finish(EXIT_SUCCESS);
	}
	if (optind >= argc) {
		fputs(help, stderr);
		return EXIT_USAGE;
	}
	argc -= optind;
	argv += optind;
	optind = 0;

	for (size_t i = 0; i < ARRAY_SIZE(verbs); i++) {
		if (!strcmp(argv[0], verbs[i].name)) {
			cli_verb = verbs[i].name;
			return cli_finish(verbs[i].run(argc, argv));
		}
	}
	return cli_usage("unknown verb '%s'", argv[0]);
}
