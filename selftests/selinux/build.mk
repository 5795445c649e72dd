# SPDX-License-Identifier: GPL-2.0-only
# Both publishers under SELinux.

FULL_TESTS += selftests/selinux/guest
FULL_PACKAGES += secilc
FULL_PROGRAMS += $(NODE_PROGRAM)
