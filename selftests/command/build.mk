# SPDX-License-Identifier: GPL-2.0-only
# Native tests of the static command. selftests/containers has those in guests.

NATIVE_TESTS += $(addprefix selftests/command/,verbs run pid metrics completion)
NATIVE_PACKAGES += bash-completion jq strace zsh
