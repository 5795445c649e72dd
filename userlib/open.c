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

struct rawclock_auxv rawclock_auxv_get(void)
{
	return (struct rawclock_auxv){
		.vdso = getauxval(AT_SYSINFO_EHDR),
		.page_size = getauxval(AT_PAGESZ),
		.hwcap2 = getauxval(AT_HWCAP2),
	};
}

struct rawclock *rawclock_open_with(const char *path, unsigned int flags)
{
	struct rawclock_auxv auxv = rawclock_auxv_get();
	struct rawclock *clock = malloc(sizeof(*clock));
	int err;

	if (!clock)
		return NULL;
	err = rawclock_attach(clock, path ? path : rawclock_env_path(), flags,
			      &auxv);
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
	return clock;
}

struct rawclock *rawclock_open(const char *path, unsigned int flags)
{
	if (flags & ~(RAWCLOCK_OPEN_FALLBACK | RAWCLOCK_OPEN_SAVED)) {
		errno = EINVAL;
		return NULL;
	}
	return rawclock_open_with(path, flags);
}

void rawclock_close(struct rawclock *clock)
{
	if (clock && clock->kind != RAWCLOCK_KIND_NO_PAGE)
		rawclock_detach(clock);
	free(clock);
}
