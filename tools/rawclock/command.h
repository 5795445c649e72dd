/* SPDX-License-Identifier: MIT */
/* The static program: its verbs, and what they share. */
#ifndef TOOLS_COMMAND_H
#define TOOLS_COMMAND_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "common/cli.h"

#define SHIM_NAME "librawclock-preload.so"

/* Fixes that several verbs advise. */
#define USE_RUN "start the program with 'rawclock run -- COMMAND'"
#define USE_HOST_COUNTER \
	"use a sandbox that keeps the host's counter, such as gVisor's systrap platform"

#ifndef LIBDIR
#define LIBDIR "/usr/local/lib"
#endif

/* Each takes its own name as argv[0], and returns the exit status. */
int verb_status(int argc, char **argv);
int verb_now(int argc, char **argv);
int verb_check(int argc, char **argv);
int verb_run(int argc, char **argv);
int verb_serve(int argc, char **argv);
int verb_record(int argc, char **argv);

/* Something that is wrong, and what to do about it. */
struct finding {
	char what[PATH_MAX + 256];
	const char *fix;
};

/* For rawclock_open(): a saved page only if $RAWCLOCK_ALLOW_SAVED is 1. */
unsigned int open_flags(void);

/* Put into words why the default page did not open, with @error. */
void explain_open(int error, struct finding *why);

/* The default page and its state, or NULL and @why. */
struct rawclock *open_page(struct rawclock_info *info, struct finding *why);

/* Why a page that did open is not the host's clock; false if it is. */
bool page_is_not_host(const struct rawclock *clock, struct finding *why);

/* Whether the page of @info is served, and its publisher is dead or stopped. */
bool publisher_has_stopped(const struct rawclock_info *info,
			   struct finding *why);

/* Whether we have the module's page, but some containers have a dead served one. */
bool served_page_is_abandoned(const struct rawclock_info *info,
			      struct finding *why);

/* What to do about a page that is not ready for @reason. */
const char *fix_for_reason(uint32_t reason);

/* Sets @why and returns true. */
__attribute__((format(printf, 3, 4))) bool
found(struct finding *why, const char *fix, const char *format, ...);

/* Whether the process @pid has the shim and a live page; else @why not. */
bool process_has_clock(pid_t pid, struct finding *why);

/* Why a log of @clock must not be appended to the file @fd, or NULL if it may. */
const char *append_obstacle(int fd, const struct rawclock *clock);

/* Nanoseconds as signed decimal seconds. Returns @text. */
#define SECONDS_SIZE 32
char *seconds(char text[SECONDS_SIZE], int64_t ns);

/* The real path of @relative to this program's directory, if it exists. */
bool locate(const char *relative, char path[PATH_MAX]);
bool locate_shim(char path[PATH_MAX]);

/* glibc loads what this file lists into every program, setuid ones too. */
#define PRELOAD_LIST "/etc/ld.so.preload"

/* Whether PRELOAD_LIST names the shim. */
bool shim_is_listed(void);

enum program_kind {
	PROGRAM_UNKNOWN,
	PROGRAM_DYNAMIC, /* the interpreter is its loader */
	PROGRAM_SCRIPT, /* the interpreter is from its first line */
	PROGRAM_STATIC,
	PROGRAM_GO, /* dynamic, but it makes its own system calls */
	PROGRAM_FOREIGN, /* for another architecture or word size */
};

enum program_kind program_inspect(const char *path, char interpreter[PATH_MAX]);

#endif /* TOOLS_COMMAND_H */
