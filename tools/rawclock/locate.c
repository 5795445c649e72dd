// SPDX-License-Identifier: MIT
/* Find our other files from where this program is, so that the tree can move. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "command.h"

#ifdef __x86_64__
#define MULTIARCH "x86_64-linux-gnu"
#else
#define MULTIARCH "aarch64-linux-gnu"
#endif

bool locate(const char *relative, char path[PATH_MAX])
{
	char self[PATH_MAX], joined[2 * PATH_MAX];

	/* A bare chroot has no /proc. */
	if (!realpath("/proc/self/exe", self) &&
	    !realpath((const char *)getauxval(AT_EXECFN), self))
		return false;
	*strrchr(self, '/') = '\0';
	snprintf(joined, sizeof(joined), "%s/%s", self, relative);
	return realpath(joined, path);
}

bool locate_shim(char path[PATH_MAX])
{
	static const char *const places[] = {
		SHIM_NAME,
		"../lib/" SHIM_NAME,
		"../lib/" MULTIARCH "/" SHIM_NAME,
		"../lib64/" SHIM_NAME,
	};

	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		if (locate(places[i], path))
			return true;
	return realpath(LIBDIR "/" SHIM_NAME, path);
}

bool shim_is_listed(void)
{
	FILE *file = fopen(PRELOAD_LIST, "re");
	char line[2 * PATH_MAX];
	bool listed = false;

	if (!file)
		return false;
	while (!listed && fgets(line, sizeof(line), file))
		listed = memmem(line, strcspn(line, "#"), SHIM_NAME,
				strlen(SHIM_NAME));
	fclose(file);
	return listed;
}
