/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The fixture "machine", for tests that change it. The harness's own process
 * puts it back, so that happens even if a test crashes or has given up root.
 */
#ifndef RAWCLOCK_TEST_MACHINE_H
#define RAWCLOCK_TEST_MACHINE_H

#include "harness.h"

FIXTURE(machine)
{
	struct rawclock *clock;
	struct host host;
};

FIXTURE_SETUP(machine)
{
	SKIP_IF(lacks_consent());
	SKIP_IF(lacks_enabled_module());
	ASSERT_TRUE(host_save(&self->host));
	self->clock = open_clock(RAWCLOCK_DEV_PATH);
	ASSERT_NE(NULL, self->clock);
}

FIXTURE_TEARDOWN_PARENT(machine)
{
	EXPECT_TRUE(host_restore(&self->host));
}

#endif /* RAWCLOCK_TEST_MACHINE_H */
