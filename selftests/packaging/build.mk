# SPDX-License-Identifier: GPL-2.0-only
# The tests of installation.

NATIVE_TESTS += $(addprefix selftests/packaging/,install.sh manuals.sh)
TEST_PACKAGES += mandoc pkgconf
TEST_PROGRAMS += $(MKPAGE)
