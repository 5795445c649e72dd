# SPDX-License-Identifier: GPL-2.0-only
# Native tests of the static command. selftests/containers has those in guests.

NATIVE_TESTS += selftests/command/verbs selftests/command/run
NATIVE_PACKAGES += jq
