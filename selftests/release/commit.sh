# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2034 # the suites read the variable

# The commit that released page ABI 1 and clock log format 1.
RELEASE=da9c675
