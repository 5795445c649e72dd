#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The Debian packages: build, install, boot, upgrade and purge, in a scratch root.
# shellcheck disable=SC2317 # tap_check calls the functions
. selftests/packaging/boot.sh
. selftests/release/commit.sh

PACKAGES=(librawclock-dev librawclock1 rawclock rawclock-dkms rawclock-selftests)

export DEBFULLNAME="rawclock selftests" DEBEMAIL=selftests@rawclock.example

# make_debs VERSION [OPTION]: from the source in $scratch/VERSION, into /test/VERSION.
make_debs() {
	DEB_BUILD_OPTIONS="noautodbgsym ${2-}" \
		make -C "$scratch/$1" deb KERNEL_SOURCE="$linux" &&
		cp -r "$scratch/$1/build/deb" "$root/test/$1"
}

# build_debs VERSION [OPTION]: today's source, with that in VERSION.
build_debs() {
	unpack_release "$scratch/$1" && echo "$1" >"$scratch/$1/VERSION" && make_debs "$@"
}

build_released_debs() {
	git archive --prefix="$released/" "$RELEASE" | tar -C "$scratch" -x &&
		make_debs "$released" noopt
}

install_debs() {
	in_root sh -c "apt-get install -y /test/$1/*.deb"
}

installed() {
	# shellcheck disable=SC2016 # dpkg-query expands these
	in_root dpkg-query -W -f '${Package} ${Version} ${db:Status-Status}\n' '*rawclock*'
}

all_five() {
	printf "%s $1 installed\n" "${PACKAGES[@]}"
}

test_purge() {
	tap_check "the packages purge" in_root apt-get purge -y "${PACKAGES[@]}"
	tap_equal "nothing is left" "$(in_root dkms status)$(traces)" ""
}

test_upgrade_from_release() {
	must "make deb, in release $released" build_released_debs
	must "its packages install" install_debs "$released"
	must "a disk image with them" make_disk "$released"
	must "they upgrade to today's" install_debs "$next"
	tap_equal "all five are upgraded" "$(installed)" "$(all_five "$next")"
	tap_equal "and so is the module" "$(module_for "$new")" "$next $new"
	tap_equal "that leaves the same files and enabled units as from $version" \
		"$(traces | grep -vF "$old")" "$upgraded"
	test_purge
	tap_merge "$new, from $released" boot "$new" upgrade "$released"
}

new_root
old=${kernels[0]} new=${kernels[1]}

must "make deb" build_debs "$version"
tap_check "lintian has no error or warning" \
	lintian --allow-root --fail-on error,warning "$root/test/$version"/*.changes
must "make deb, after a change of VERSION alone" build_debs "$next" noopt

must "the packages install" install_debs "$version"
tap_equal "all five are there" "$(installed)" "$(all_five "$version")"
tap_equal "each kernel has its module" \
	"$(module_for "$old"), $(module_for "$new")" "$version $old, $version $new"
readme_example >"$root/test/example.c"
# shellcheck disable=SC2016 # the shell in the root expands it
tap_check "the README's example builds" \
	in_root sh -c 'cc -o /test/example /test/example.c $(pkg-config --cflags --libs rawclock)'
must "a disk image" make_disk "$version"

must "the packages upgrade" install_debs "$next"
tap_equal "module, command, library and manual have the new version" "$(
	module_for "$new"
	in_root rawclock --version
	in_root pkg-config --modversion rawclock
	zgrep '^\.Os' "$root/usr/share/man/man1/rawclock.1.gz"
)" "$(printf '%s\n' "$next $new" "rawclock $next" "$next" ".Os rawclock $next")"
tap_equal "dkms has forgotten the old one" "$(in_root dkms status | grep -vF "/$next,")" ""
keep_module "$new"
upgraded=$(traces | grep -vF "$old")
test_purge

tap_merge "$old" boot "$old" use "$version"
tap_merge "$new" boot "$new" upgrade "$version"
tap_merge "$new, no module" boot "$new" serve "$version" module_blacklist=rawclock

if released=$(git show "$RELEASE:VERSION" 2>/dev/null); then
	test_upgrade_from_release
else
	tap_skip "the upgrade from the release" "the git history, with $RELEASE, is missing"
fi
tap_done
