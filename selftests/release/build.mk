# SPDX-License-Identifier: GPL-2.0-only
# The last release against today's code. The suites build it from git.

NATIVE_TESTS += selftests/release/library selftests/release/logs selftests/release/served
GUEST_TESTS += selftests/release/module
NATIVE_PROGRAMS += $(MKPAGE)
# Its verbs for traces need yajl.
NATIVE_PACKAGES += git jq libyajl-dev
