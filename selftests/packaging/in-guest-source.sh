#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# In a guest: the plain insmod path, and the tests that `make host-tests` built.
. selftests/harness/tap.sh
tap_guest_only

tap_refuses "at first there is no clock" 1 'not loaded' rawclock now
tap_check "insmod alone" insmod /tests/rawclock.ko
tap_check "gives the clock" rawclock check
export RAWCLOCK_DESTRUCTIVE=1 RAWCLOCK_KO=/tests/rawclock.ko
tap_merge "the kselftests" /tests/run.sh module
tap_equal "none of them lacks a module" "${tap_totals##* }" 0
tap_done
