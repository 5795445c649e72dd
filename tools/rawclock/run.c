// SPDX-License-Identifier: MIT
/* rawclock run: execute a command with the shim in front. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "command.h"
#include "handle.h"
#include "probe/probe.h"

/* The kernel follows no longer chain of "#!" lines. */
#define MAX_INTERPRETERS 5

/* The loader splits LD_PRELOAD at these, and has no way to quote them. */
#define SEPARATORS ": "

static const char help[] =
	"Usage: rawclock run [--optional] [--] COMMAND [ARGUMENT]...\n"
	"Run COMMAND so that it and its children get the host's clock from\n"
	"clock_gettime(CLOCK_MONOTONIC_RAW). Other clocks stay as they are.\n"
	"\n"
	"Puts " SHIM_NAME " in front of LD_PRELOAD. That does not reach\n"
	"static, Go, 32-bit and setuid programs, so such a COMMAND is refused unless\n"
	"its own raw clock is the host's.\n"
	"\n"
	"  --optional   with no usable page, or with such a COMMAND, warn and run\n"
	"               COMMAND on its local clock\n"
	"\n"
	"Exit status: COMMAND's; 1 with no usable page or no shim, or if COMMAND is\n"
	"refused; 126 if it cannot be run; 127 if it is not found.\n";

/* The file that execvp() will pick. */
static bool search_path(const char *name, char path[PATH_MAX])
{
	const char *list = getenv("PATH");
	struct stat file;

	if (strchr(name, '/'))
		return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX;
	for (list = list ? list : "/bin:/usr/bin";; list++) {
		int length = (int)strcspn(list, ":");

		snprintf(path, PATH_MAX, "%.*s%s%s", length, list,
			 length ? "/" : "", name);
		if (!stat(path, &file) && S_ISREG(file.st_mode) &&
		    !access(path, X_OK))
			return true;
		list += length;
		if (!*list)
			return false;
	}
}

static const char *privilege(const char *path)
{
	struct stat file;

	if (stat(path, &file))
		return NULL;
	if (file.st_mode & S_ISUID)
		return "is setuid";
	if ((file.st_mode & S_ISGID) && (file.st_mode & 0010))
		return "is setgid";
	if (getuid() && getxattr(path, "security.capability", NULL, 0) > 0)
		return "has file capabilities";
	return NULL;
}

/* A loader has no loader, but it does preload. */
static bool is_loader(const char *path)
{
	const char *name = basename(path);

	return !strncmp(name, "ld-", 3) || !strcmp(name, "ld.so");
}

/* Why the shim cannot get into @path, which follows "#!" lines; or NULL. */
static const char *obstacle(char path[PATH_MAX])
{
	char interpreter[PATH_MAX];

	for (int i = 0; i <= MAX_INTERPRETERS; i++) {
		switch (program_inspect(path, interpreter)) {
		case PROGRAM_SCRIPT:
			memcpy(path, interpreter, strlen(interpreter) + 1);
			break;
		case PROGRAM_STATIC:
			return is_loader(path) ? NULL : "is statically linked";
		case PROGRAM_GO:
			return "is a Go program";
		case PROGRAM_FOREIGN:
			return "is built for another architecture";
		default:
			return shim_is_listed() ? NULL : privilege(path);
		}
	}
	return NULL;
}

/* We are static too, but we read the page, or hand the shim on to a program. */
static bool is_rawclock(const char *command)
{
	return !strcmp(basename(command), "rawclock");
}

/* Being static, we have the clock that a program out of the shim's reach will have. */
static int check_reach(const struct rawclock *clock, const char *command,
		       bool optional)
{
	char path[PATH_MAX];
	int64_t offset = 0;
	const char *why;

	if (is_rawclock(command) || !search_path(command, path))
		return EXIT_SUCCESS;
	why = obstacle(path);
	if (!why || (!probe_compare(clock, &offset) && !offset))
		return EXIT_SUCCESS;
	if (!optional)
		return cli_fail(
			"%s %s, so it is out of the shim's reach, and its own raw clock is not the host's; "
			"let it read the page with librawclock or the Go package, or pass --optional to run it all the same",
			path, why);
	cli_warn(
		"warning: %s %s, so it is out of the shim's reach and keeps its local raw clock",
		path, why);
	return EXIT_SUCCESS;
}

static int put_in_front(const char *shim)
{
	const char *old = getenv("LD_PRELOAD");
	size_t length = strlen(shim);
	char *list;
	int err;

	if (!old || !*old)
		return setenv("LD_PRELOAD", shim, 1);
	if (strcspn(old, SEPARATORS) == length && !strncmp(old, shim, length))
		return 0;
	if (asprintf(&list, "%s:%s", shim, old) < 0)
		return -1;
	err = setenv("LD_PRELOAD", list, 1);
	free(list);
	return err;
}

static int add_shim(void)
{
	char shim[PATH_MAX];

	if (!locate_shim(shim))
		return cli_fail("cannot find " SHIM_NAME
				" beside this program, in ../lib or in " LIBDIR
				"; mount or install it there");
	if (access(shim, R_OK))
		return cli_fail("%s: %s", shim, strerror(errno));
	if (strpbrk(shim, SEPARATORS))
		return cli_fail(
			"LD_PRELOAD cannot hold '%s'; move it to a path with no space or colon",
			shim);
	if (put_in_front(shim))
		return cli_fail("cannot set LD_PRELOAD: %s", strerror(errno));
	return EXIT_SUCCESS;
}

static int use_page(const struct rawclock *clock, const char *command,
		    bool optional)
{
	struct finding why;

	if (rawclock_source(clock) == RAWCLOCK_SOURCE_ALIAS &&
	    page_is_not_host(clock, &why))
		cli_warn("warning: %s; %s", why.what, why.fix);
	else if (check_reach(clock, command, optional))
		return EXIT_FAILURE;
	/* Children may start in another directory: hand on an absolute path. */
	if (getenv("RAWCLOCK_PATH") && *clock->path &&
	    setenv("RAWCLOCK_PATH", clock->path, 1))
		return cli_fail("cannot set RAWCLOCK_PATH: %s",
				strerror(errno));
	return add_shim();
}

static int prepare(const char *command, bool optional)
{
	/* As the shim does, take a served page whose publisher has stopped. */
	struct rawclock *clock = rawclock_open_with(
		NULL, open_flags() | RAWCLOCK_ATTACH_NO_WAIT);
	struct finding why;
	int status;

	if (!clock) {
		explain_open(errno, &why);
		if (!optional)
			return cli_fail("%s; %s", why.what, why.fix);
		cli_warn("warning: %s keeps its local raw clock: %s; %s",
			 command, why.what, why.fix);
		return EXIT_SUCCESS;
	}
	status = use_page(clock, command, optional);
	rawclock_close(clock);
	return status;
}

int verb_run(int argc, char **argv)
{
	static const struct option options[] = { { "optional", 0, 0, 'o' },
						 {} };
	bool optional = false;

	while (cli_option(argc, argv, "+", options, help) != -1)
		optional = true;
	if (optind == argc)
		return cli_usage("no command to run");
	argv += optind;

	if (prepare(argv[0], optional))
		return EXIT_FAILURE;
	execvp(argv[0], argv);
	return cli_cannot_run(argv[0], errno);
}
