/* SPDX-License-Identifier: MIT */
/* The parts of rawclock-node. A function that returns int gives an exit status. */
#ifndef NODE_NODE_H
#define NODE_NODE_H

#include <errno.h>
#include <string.h>

#include "common/cli.h"

#define IMAGE_FILES "/opt/rawclock"
#define PAGE_FOLDER "/run/rawclock"
#define NODE_FOLDER "/run/rawclock-node"

static inline int node_fail(const char *what, const char *path)
{
	return cli_fail("cannot %s %s: %s", what, path, strerror(errno));
}

/* Be ready, and do nothing else, since the module publishes the page. */
int node_idle(void);

/* Run `rawclock serve` whenever it is this pod's turn. Returns only on a failure. */
int node_serve(void);

/* The readiness probe, which runs beside one of the two above. */
int node_check_ready(void);

#endif /* NODE_NODE_H */
