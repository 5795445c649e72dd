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

/* The kernel follows no longer chain of "#!" lines. */
#define MAX_INTERPRETERS 5

/* The loader splits LD_PRELOAD at these, and has no way to quote them. */
#define SEPARATORS ": "

static const char help[] =
	"Usage: rawclock run [--optional] [--] COMMAND [ARGUMENT]...\n"
	"Run COMMAND so that it and its children get the host's clock from\n"
	"clock_gettime(CLOCK_MONOTONIC_RAW). Other clocks stay as they are.\n"
	"\n"
	"Puts " SHIM_NAME " in front of LD_PRELOAD, which static and\n"
	"setuid programs ignore.\n"
	"\n"
	"  --optional   with no usable page, warn and run COMMAND on its local clock\n"
	"\n"
	"Exit status: COMMAND's; 1 with no usable page or no shim; 126 if COMMAND\n"
	"cannot be run; 127 if it is not found.\n";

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
		case PROGRAM_FOREIGN:
			return "is built for another architecture";
		default:
			return shim_is_listed() ? NULL : privilege(path);
		}
	}
	return NULL;
}

/* We are static too, but these verbs hand the shim on to a dynamic program. */
static bool hands_shim_on(char **argv)
{
	return !strcmp(basename(argv[0]), "rawclock") && argv[1] &&
	       (!strcmp(argv[1], "check") || !strcmp(argv[1], "run") ||
		!strcmp(argv[1], "record"));
}

static void warn_if_out_of_reach(char **argv)
{
	char path[PATH_MAX];
	const char *why;

	if (hands_shim_on(argv) || !search_path(argv[0], path))
		return;
	why = obstacle(path);
	if (why)
		cli_warn(
			"warning: %s %s, so it is out of the shim's reach and keeps its local raw clock",
			path, why);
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

static int use_page(const struct rawclock *clock,
		    const struct rawclock_info *info)
{
	struct finding why;

	if (info->state == RAWCLOCK_STATE_DISABLED &&
	    page_is_not_host(clock, &why))
		cli_warn("warning: %s; %s", why.what, why.fix);
	/* Children may start in another directory: hand on an absolute path. */
	if (getenv("RAWCLOCK_PATH") && *info->path &&
	    setenv("RAWCLOCK_PATH", info->path, 1))
		return cli_fail("cannot set RAWCLOCK_PATH: %s",
				strerror(errno));
	return add_shim();
}

static int prepare(char **argv, bool optional)
{
	struct rawclock_info info;
	struct finding why;
	struct rawclock *clock = open_page(&info, &why);
	int status;

	if (!clock && !optional)
		return cli_fail("%s; %s", why.what, why.fix);
	if (!clock) {
		cli_warn("warning: %s keeps its local raw clock: %s; %s",
			 argv[0], why.what, why.fix);
		return EXIT_SUCCESS;
	}
	status = use_page(clock, &info);
	rawclock_close(clock);
	if (!status)
		warn_if_out_of_reach(argv);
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

	if (prepare(argv, optional))
		return EXIT_FAILURE;
	execvp(argv[0], argv);
	return cli_cannot_run(argv[0], errno);
}
