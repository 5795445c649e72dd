// SPDX-License-Identifier: GPL-2.0-only
/* Loading and unloading modules, and reading what they log. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host.h"
#include "module.h"

#define SYS_RAWCLOCK "/sys/module/rawclock/"

bool module_is_loaded(const char *name)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/module/%s", name);
	return !access(path, F_OK);
}

const char *lacks_module(void)
{
	if (module_is_loaded("rawclock"))
		return NULL;
	return "the rawclock module is not loaded";
}

const char *lacks_enabled_module(void)
{
	char text[4];

	read_text(SYS_RAWCLOCK "parameters/enabled", text, sizeof(text));
	return *text == 'N' ? "the module is disabled" : lacks_module();
}

static bool modprobe(const char *option, const char *name,
		     const char *parameter)
{
	pid_t pid = fork();

	if (!pid) {
		execlp("modprobe", "modprobe", option, name,
		       *parameter ? parameter : NULL, NULL);
		_exit(EXIT_FAILURE);
	}
	return !wait_for_child(pid);
}

/* The file of module @name, or -1. */
static int open_module(const char *name)
{
	const char *ko = getenv("RAWCLOCK_KO"), *slash;
	char path[PATH_MAX];

	if (!ko)
		return -1;
	if (!strcmp(name, "rawclock"))
		return open(ko, O_RDONLY);
	slash = strrchr(ko, '/');
	snprintf(path, sizeof(path), "%.*s%s.ko",
		 slash ? (int)(slash + 1 - ko) : 0, ko, name);
	return open(path, O_RDONLY);
}

const char *lacks_test_module(const char *name)
{
	int fd = open_module(name);

	if (fd < 0)
		return "its test module is not beside $RAWCLOCK_KO";
	close(fd);
	return NULL;
}

static bool is_in_use(void)
{
	char text[16];

	return *read_text(SYS_RAWCLOCK "refcnt", text, sizeof(text)) > '0';
}

const char *lacks_reloadable_module(void)
{
	const char *reason = lacks_consent() ?: lacks_enabled_module();

	if (reason)
		return reason;
	if (is_in_use())
		return "the module is in use; unmount rawclockfs";
	if (lacks_test_module("rawclock") && !modprobe("-qn", "rawclock", ""))
		return "modprobe could not load it again; set RAWCLOCK_KO";
	return NULL;
}

bool module_load(const char *name, const char *parameter)
{
	int fd = open_module(name);
	bool loaded;

	if (fd < 0)
		return modprobe("--", name, parameter) ||
		       fail("modprobe %s fails", name);
	loaded = !syscall(SYS_finit_module, fd, parameter, 0) ||
		 fail("cannot load %s: %m", name);
	close(fd);
	return loaded;
}

int module_unload(const char *name)
{
	return syscall(SYS_delete_module, name, O_NONBLOCK) ? -errno : 0;
}

bool module_reload(const char *parameter)
{
	uint64_t deadline = 0;

	while (module_is_loaded("rawclock") && module_unload("rawclock"))
		if (!keep_waiting(&deadline))
			return fail("the module stays in use");
	return module_load("rawclock", parameter);
}

int log_open(void)
{
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);

	if (log >= 0)
		lseek(log, 0, SEEK_END);
	return log;
}

static bool log_next(int log, char *text, size_t size)
{
	char record[8192];
	ssize_t got;

	while ((got = read(log, record, sizeof(record) - 1)) > 0) {
		const char *ours;

		record[got - 1] = '\0';
		ours = strstr(record, ";rawclock: ");
		if (ours) {
			snprintf(text, size, "%s", ours + 1);
			return true;
		}
	}
	return false;
}

bool log_is_quiet(int log)
{
	char text[256];

	return !log_next(log, text, sizeof(text)) || fail("logged: %s", text);
}

bool log_wait_for(int log, const char *phrase)
{
	uint64_t deadline = 0;
	char text[256] = "";

	do {
		while (log_next(log, text, sizeof(text)))
			if (strstr(text, phrase))
				return true;
	} while (keep_waiting(&deadline));
	return fail("\"%s\" is not logged; last was \"%s\"", phrase, text);
}
