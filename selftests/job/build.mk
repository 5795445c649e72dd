# SPDX-License-Identifier: GPL-2.0-only
# The tests of merge on a whole job.

NATIVE_TESTS += selftests/job/simulated.py
