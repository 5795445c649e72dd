# SPDX-License-Identifier: GPL-2.0-only
# The spin model of the page protocol.

NATIVE_TESTS += selftests/model/check
TEST_PACKAGES += spin
