// SPDX-License-Identifier: MIT
/* Find the readable pages of the mappings [vvar] and [vvar_vclock]. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "vvar.h"

/*
 * A page that the kernel does not use raises SIGBUS when we touch it. A write()
 * from it to the pipe @sink fails with EFAULT instead.
 */
static void add_mapping(struct vvar *vvar, const char *line, int sink)
{
	char *rest;
	const char *page = (const char *)strtoul(line, &rest, 16);
	const char *end = (const char *)strtoul(rest + 1, NULL, 16);

	for (; page < end; page += vvar->page_size)
		if (vvar->count < VVAR_MAX_PAGES && write(sink, page, 1) == 1)
			vvar->pages[vvar->count++] = page;
}

int vvar_list(struct vvar *vvar)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char *line = NULL;
	size_t size = 0;
	int ends[2], err = 0;

	*vvar = (struct vvar){ .page_size = getpagesize() };
	if (!maps)
		return -errno;
	if (pipe2(ends, O_CLOEXEC)) {
		err = -errno;
		goto close_maps;
	}
	/* The name of a mapped file could hold "[vvar" too, but has a slash. */
	while (getline(&line, &size, maps) > 0)
		if (strstr(line, " [vvar") && !strchr(line, '/'))
			add_mapping(vvar, line, ends[1]);
	free(line);
	close(ends[0]);
	close(ends[1]);
close_maps:
	fclose(maps);
	return err;
}
