/* SPDX-License-Identifier: MIT */
/* The pages in which the kernel hands its clock data to this process's vDSO. */
#ifndef PUBLISHER_VVAR_H
#define PUBLISHER_VVAR_H

#include <stddef.h>

/* Today's kernels have at most six. */
#define VVAR_MAX_PAGES 32

/**
 * struct vvar - those of the pages that can be read
 * @pages: their addresses
 * @count: how many there are
 * @page_size: the size of each
 */
struct vvar {
	const char *pages[VVAR_MAX_PAGES];
	size_t count;
	size_t page_size;
};

/* Returns 0, or the negative error of reading /proc/self/maps. */
int vvar_list(struct vvar *vvar);

#endif /* PUBLISHER_VVAR_H */
