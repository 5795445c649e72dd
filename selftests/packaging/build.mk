# SPDX-License-Identifier: GPL-2.0-only
# The tests of installation.

NATIVE_TESTS += selftests/packaging/install.sh
TEST_PACKAGES += pkgconf
TEST_PROGRAMS += $(MKPAGE)
