# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2034 # the suites read the variable

# The last release, 1.1.0.
RELEASE=64f52ce
