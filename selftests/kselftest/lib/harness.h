/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's harness, and the conditions under which a test skips. */
#ifndef RAWCLOCK_TEST_HARNESS_H
#define RAWCLOCK_TEST_HARNESS_H

#include <kselftest_harness.h>

#include "check.h"
#include "host.h"
#include "module.h"
#include "sandbox.h"

/* An emulated guest on a busy machine is slow. This only ends a hang. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 600

static inline void skip_if(struct __test_metadata *_metadata,
			   const char *reason)
{
	if (reason)
		SKIP(_exit(KSFT_SKIP), "%s", reason);
}

/* End the test as skipped if @reason, a string or NULL, names what it lacks. */
#define SKIP_IF(reason) skip_if(_metadata, reason)

/* Make the page appear at @path, for which root mounts its own rawclockfs. */
static inline void require_door(struct __test_metadata *_metadata,
				const char *path)
{
	SKIP_IF(lacks_module());
	if (geteuid() && access(path, F_OK))
		SKIP(_exit(KSFT_SKIP), "there is no %s", path);
	if (!geteuid() && !strcmp(path, RAWCLOCK_FS_PATH))
		ASSERT_TRUE(mount_rawclockfs());
}

#endif /* RAWCLOCK_TEST_HARNESS_H */
