# SPDX-License-Identifier: GPL-2.0-only
# The tests of merge on a whole job.

NATIVE_TESTS += selftests/job/simulated.py
NATIVE_TESTS += selftests/job/verdict.sh selftests/job/folder.sh
NATIVE_TESTS += selftests/job/picture.sh selftests/job/tables.sh
NATIVE_TESTS += selftests/job/exchanges.py selftests/job/reference.sh
FULL_TESTS += selftests/job/gloo.sh
