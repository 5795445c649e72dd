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

/* Skip the test if @reason, a string or NULL, names something that it lacks. */
#define SKIP_IF(reason)                           \
	do {                                      \
		const char *why_ = (reason);      \
		if (why_)                         \
			SKIP(return, "%s", why_); \
	} while (0)

/* Run a fixture's tests through the device, and again through rawclockfs. */
#define FIXTURE_DOORS(name)                                          \
	FIXTURE_VARIANT(name)                                        \
	{                                                            \
		const char *path;                                    \
	};                                                           \
	FIXTURE_VARIANT_ADD(name, dev){ .path = RAWCLOCK_DEV_PATH }; \
	FIXTURE_VARIANT_ADD(name, fs)                                \
	{                                                            \
		.path = RAWCLOCK_FS_PATH                             \
	}

/* Make the page appear at @path, for which root mounts its own rawclockfs. */
#define REQUIRE_DOOR(path)                                         \
	do {                                                       \
		SKIP_IF(lacks_module());                           \
		if (geteuid() && access(path, F_OK))               \
			SKIP(return, "there is no %s", path);      \
		if (!geteuid() && !strcmp(path, RAWCLOCK_FS_PATH)) \
			ASSERT_TRUE(mount_rawclockfs());           \
	} while (0)

#endif /* RAWCLOCK_TEST_HARNESS_H */
