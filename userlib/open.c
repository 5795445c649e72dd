// SPDX-License-Identifier: MIT
/* The life of a handle. */
#include <errno.h>
#include <stdlib.h>
#include <sys/auxv.h>

#include "handle.h"

const char *rawclock_version(void)
{
	return RAWCLOCK_VERSION;
}

const char *rawclock_env_path(void)
{
	const char *path = secure_getenv("RAWCLOCK_PATH");

	return path && *path ? path : NULL;
}

struct rawclock *rawclock_open(const char *path, unsigned int flags)
{
	struct rawclock *clock;
	int err;

	if (flags & ~(RAWCLOCK_OPEN_FALLBACK | RAWCLOCK_OPEN_SAVED)) {
		errno = EINVAL;
		return NULL;
	}
	clock = malloc(sizeof(*clock));
	if (!clock)
		return NULL;

	err = rawclock_attach(clock, path ? path : rawclock_env_path(),
			      flags & RAWCLOCK_OPEN_SAVED);
	if (err == -ENOENT && (flags & RAWCLOCK_OPEN_FALLBACK)) {
		*clock = (struct rawclock){
			.prefix.page = &rawclock_blank_page,
			.page = &rawclock_blank_page,
			.kind = RAWCLOCK_KIND_NO_PAGE,
			.fd = -1,
		};
	} else if (err) {
		free(clock);
		errno = -err;
		return NULL;
	}
	clock->prefix.how = rawclock_cpu_how(getauxval(AT_HWCAP2));
	return clock;
}

void rawclock_close(struct rawclock *clock)
{
	if (clock && clock->kind != RAWCLOCK_KIND_NO_PAGE)
		rawclock_detach(clock);
	free(clock);
}
