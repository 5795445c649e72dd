# SPDX-License-Identifier: GPL-2.0-only
# What the tests of installation share: a scratch directory and a release in it.
# shellcheck shell=bash

. selftests/harness/tap.sh

# What the outer make was told must not steer an installation.
unset MAKEFLAGS MFLAGS MAKELEVEL DESTDIR PREFIX RAWCLOCK_PATH
unset {BIN,LIB,INCLUDE,PKGCONFIG,MAN,DOC,UNIT,UDEV,CDI,SRC}DIR

version=$(cat VERSION)
BUILD=$(realpath -m "${BUILD:-build}")
export -n BUILD
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT

# must NAME COMMAND...: a check without which the rest makes no sense.
must() {
	local before=$tap_failed

	tap_check "$@"
	[ "$tap_failed" = "$before" ] || tap_done
}

# unpack_release DIR
unpack_release() {
	make -s dist BUILD="$BUILD" && mkdir -p "$1" &&
		tar -C "$1" --strip-components=1 -xf "$BUILD/rawclock-$version.tar.gz"
}

readme_example() {
	awk '/^```/ && on { exit } on; /^```c$/ { on = 1 }' README.md
}
