# SPDX-License-Identifier: GPL-2.0-only
# What the shell suites share: the command, simulated logs and a scratch directory.
# shellcheck shell=sh
. selftests/harness/tap.sh

: "${BUILD:=build}"
# shellcheck disable=SC2034 # for the suites
samples=selftests/timeline/samples
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Whatever this machine has loaded, there is no live page.
export RAWCLOCK_PATH="$scratch/no-page"

rawclock() {
	"$BUILD/bin/rawclock" "$@"
}

# mklog NAME SCRIPT: simulate the log $scratch/NAME; sim.h has the words.
mklog() {
	"$BUILD/selftests/timeline/mklog" "$2" >"$scratch/$1"
}

# one VALUE OPTION...: convert one value.
one() {
	echo "$1" | (shift && rawclock convert "$@")
}
