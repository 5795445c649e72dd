# SPDX-License-Identifier: GPL-2.0-only
# Build the last release from the git history. Source this file.
# shellcheck shell=sh disable=SC2034 # the suites read the variables
. selftests/harness/tap.sh
. selftests/release/commit.sh

BUILD=${BUILD:-build}
released=$BUILD/release/$RELEASE
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

unpack_release() {
	rm -rf "$released" && mkdir -p "$released" &&
		git archive "$RELEASE" | tar -x -C "$released" &&
		make -s -j"$(nproc)" -C "$released" BUILD=build all &&
		: >"$released/whole"
}

# Leave the release's source in $released, and its products in $released/build.
build_release() {
	[ ! -e "$released/whole" ] || return 0
	git cat-file -e "$RELEASE^{commit}" 2>/dev/null ||
		tap_skip_all "the git history, with the released commit $RELEASE, is missing"
	unpack_release >"$scratch/make.log" 2>&1 && return
	tap_diag "$(tail -n 20 "$scratch/make.log")"
	echo "Bail out! the release does not build"
	exit 1
}

# against_release OUTPUT SOURCE [OPTION...]: build as a user of the release did.
against_release() {
	cc -O2 -Wall -Werror -I"$released/uapi" -I"$released/userlib/include" -o "$@" \
		-L"$released/build/lib" -lrawclock
}

# against_today OUTPUT SOURCE [OPTION...]
against_today() {
	cc -O2 -Wall -Werror -Iuapi -Iuserlib/include -o "$@" -L"$BUILD/lib" -lrawclock
}
