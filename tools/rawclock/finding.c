// SPDX-License-Identifier: MIT
/* Open the page for a verb that diagnoses, and put trouble into words. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/domain.h"
#include "publisher/page-file.h"
#include "command.h"
#include "handle.h"
#include "message.h"

bool found(struct finding *why, const char *fix, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(why->what, sizeof(why->what), format, args);
	va_end(args);
	why->fix = fix;
	return true;
}

char *seconds(char text[SECONDS_SIZE], int64_t ns)
{
	uint64_t size = ns < 0 ? -(uint64_t)ns : (uint64_t)ns;

	snprintf(text, SECONDS_SIZE, "%c%" PRIu64 ".%09" PRIu64,
		 ns < 0 ? '-' : '+', size / NSEC_PER_SEC, size % NSEC_PER_SEC);
	return text;
}

unsigned int open_flags(void)
{
	const char *value = secure_getenv("RAWCLOCK_ALLOW_SAVED");

	return value && !strcmp(value, "1") ? RAWCLOCK_OPEN_SAVED : 0;
}

#define SWITCH_CLOCKSOURCE                                                   \
	"on the host, write tsc or another from available_clocksource to "   \
	"/sys/devices/system/clocksource/clocksource0/current_clocksource; " \
	"the kernel log tells why one is missing"

const char *fix_for_reason(uint32_t reason)
{
	switch (reason) {
	case RAWCLOCK_REASON_COUNTER:
	case RAWCLOCK_REASON_ENCRYPTED:
	case RAWCLOCK_REASON_NO_HYPERVISOR_PAGE:
		return SWITCH_CLOCKSOURCE;
	case RAWCLOCK_REASON_WRAP:
		return "none is needed: the page is ready again after the wrap";
	case RAWCLOCK_REASON_FAULT:
		return "report the kernel log's lines as a bug, and load the module again";
	case RAWCLOCK_REASON_UNPROVEN:
		return "wait for a migration of the VM to end; if it lasts, load the rawclock module on the host";
	default:
		return "upgrade this command to the module's release";
	}
}

/* A served page that gives no time opens only as a copy. That has the reason. */
static bool explain_not_ready(struct finding *why)
{
	struct rawclock *clock = rawclock_open(NULL, RAWCLOCK_OPEN_SAVED);
	struct rawclock_info info;
	bool known = clock && !rawclock_info(clock, &info) && info.reason;

	if (known)
		found(why, fix_for_reason(info.reason),
		      "%s: 'rawclock serve' publishes no time: %s (%s)",
		      info.path, rawclock_reason_text(info.reason),
		      info.clocksource);
	rawclock_close(clock);
	return known;
}

void explain_open(int error, struct finding *why)
{
	struct rawclock_diagnosis trouble = rawclock_diagnose(NULL, error);

	if (error == ENOLINK && explain_not_ready(why))
		return;
	if (!trouble.fix)
		trouble.fix =
			"use the page of a loaded module or of 'rawclock serve': " RAWCLOCK_FS_PATH
			" or " RAWCLOCK_DEV_PATH;
	found(why, trouble.fix, "%s%s: %s", trouble.path, trouble.origin,
	      trouble.cause);
}

struct rawclock *open_page(struct rawclock_info *info, struct finding *why)
{
	struct rawclock *clock = rawclock_open(NULL, open_flags());
	int error = clock ? rawclock_info(clock, info) : errno;

	if (!error)
		return clock;
	explain_open(error, why);
	rawclock_close(clock);
	return NULL;
}

static bool has_expired(const struct rawclock_info *info)
{
	return info->flags & RAWCLOCK_INFO_SAME_KERNEL &&
	       info->reason == RAWCLOCK_REASON_EXPIRED;
}

bool publisher_has_stopped(const struct rawclock_info *info,
			   struct finding *why)
{
	return has_expired(info) &&
	       found(why, "start 'rawclock serve' on the host again",
		     "%s: %s; the POSIX clocks are still exact here, but not in sandboxes such as gVisor",
		     info->path, rawclock_strerror(ETIME));
}

static bool is_abandoned(const char *path)
{
	struct rawclock *clock = rawclock_open(path, 0);
	struct rawclock_info info;
	bool abandoned = clock && !rawclock_info(clock, &info) &&
			 has_expired(&info);

	rawclock_close(clock);
	return abandoned;
}

bool served_page_is_abandoned(const struct rawclock_info *info,
			      struct finding *why)
{
	struct stat second;

	if (info->flags & RAWCLOCK_INFO_SERVED || rawclock_env_path())
		return false;
	if (is_abandoned(RAWCLOCK_FS_PATH))
		return found(
			why,
			"start 'rawclock serve' again, or mount the module's page on /run/rawclock",
			"containers get " RAWCLOCK_FS_PATH
			", a served page whose publisher has stopped");
	/* With one link, the page has been removed from under the mount. */
	if (stat(PAGE_SECOND_PATH, &second) || second.st_nlink < 2 ||
	    !is_abandoned(PAGE_SECOND_PATH))
		return false;
	return found(
		why,
		"start 'rawclock serve' again, or remove " PAGE_SECOND_PATH
		" once those containers have ended",
		"containers from before the module's mount have a served page whose publisher has stopped");
}

bool page_is_not_host(const struct rawclock *clock, struct finding *why)
{
	switch (rawclock_source(clock)) {
	case RAWCLOCK_SOURCE_ALIAS:
		return found(
			why,
			"on the host, load the module again without enabled=0",
			"the module is disabled, so the page does not carry the host's raw clock");
	case RAWCLOCK_SOURCE_SAVED:
		return found(
			why,
			"unset RAWCLOCK_ALLOW_SAVED, and use the live page",
			"the page is a saved copy, which does not follow the host's clock");
	default:
		return false;
	}
}
