/* SPDX-License-Identifier: MIT */
/* What a program finds when it compares clock_gettime() with the page. */
#ifndef TOOLS_PROBE_H
#define TOOLS_PROBE_H

#include <stddef.h>
#include <stdint.h>

/* The probe's standard output may be written to by preloads, so not that. */
#define PROBE_FD 3

/* Room for the loader's path, which is filled in before the probe runs. */
#define PROBE_LOADER_SIZE 256

/**
 * struct probe_report - the result of probe_measure()
 * @offset: the plain call's time minus the host's; 0 if it never strayed
 * @error: an errno if either clock could not be read
 * @foreign_counter: the counter here is not the host's, so the module was asked
 * @has_shim: the shim is loaded
 * @shim_is_first: it is what the plain call goes to
 * @provider: the file that the plain call goes to
 */
struct probe_report {
	int64_t offset;
	int error;
	uint8_t foreign_counter;
	uint8_t has_shim;
	uint8_t shim_is_first;
	char provider[1024];
};

struct rawclock;

/* Set @offset, as above, if this program's own clock strays. Returns 0 or an errno. */
int probe_compare(const struct rawclock *clock, int64_t *offset);

/* Fill the first three fields, for the page at @path. */
void probe_measure(const char *path, struct probe_report *report);

/* An image may have the loaders of glibc and of musl, and that of its shell. */
#define PROBE_MAX_LOADERS 3

/* List the different loaders of this image, with its own first. Returns how many. */
size_t probe_loaders(const char *loaders[PROBE_MAX_LOADERS]);

/* Run the probe under @loader. NULL, or what went wrong. */
const char *probe_run(const char *loader, const char *path,
		      struct probe_report *report);

#endif /* TOOLS_PROBE_H */
