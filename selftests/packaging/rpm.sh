#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The RPM packages: build, install, boot, upgrade and erase, in a scratch root.
# The root is Debian's, so rpm cannot check dependencies; this checks their list.
# shellcheck disable=SC2317 # tap_check calls the functions
. selftests/packaging/boot.sh

PACKAGES=(librawclock librawclock-devel rawclock rawclock-dkms rawclock-selftests)

# build_rpms VERSION DIR [VARIABLE=VALUE...]: from today's source, into /test/DIR.
build_rpms() {
	local source=$scratch/source-$2

	unpack_release "$source" && echo "$1" >"$source/VERSION" &&
		env KERNEL_SOURCE="$linux" "${@:3}" make -C "$source" rpm &&
		cp -r "$source/build/rpm" "$root/test/$2"
}

# install_rpms DIR [OPTION]
install_rpms() {
	in_root sh -c "rpm ${2--U} --nodeps /test/$1/*.rpm"
}

installed() {
	in_root rpm -qa --qf '%{NAME} %{VERSION}\n' | LC_ALL=C sort
}

needed_from_the_system() {
	in_root rpm -qa --requires | grep -v 'rpmlib\|rawclock' | sed 's/[( ].*//' | LC_ALL=C sort -u
}

owners() {
	in_root rpm -qf --qf '%{NAME} ' "$@"
}

both_modules() {
	echo "$(module_for "$old"), $(module_for "$new")"
}

test_installation() {
	must "the packages install" install_rpms "$version"
	tap_equal "all five are there" "$(installed)" "$(printf "%s $version\n" "${PACKAGES[@]}")"
	tap_equal "they are split as Debian's are" \
		"$(owners /usr/{lib64/librawclock.so.1,include/rawclock.h,bin/rawclock} \
			/usr/{lib/systemd/system/run-rawclock.mount,libexec/rawclock/selftests})" \
		"${PACKAGES[*]} "
	tap_equal "they need only what RHEL 9 and EPEL have" "$(needed_from_the_system | xargs)" \
		"/bin/sh /sbin/ldconfig /usr/bin/pkg-config dkms kmod libc.so.6 libm.so.6 libsqlite3.so.0 libz.so.1 rtld"
	tap_equal "each kernel has its module" "$(both_modules)" "$version $old, $version $new"
	tap_equal "the units are enabled" \
		"$(in_root systemctl is-enabled run-rawclock.mount rawclock-serve | xargs)" "enabled enabled"
	readme_example >"$root/test/example.c"
	# shellcheck disable=SC2016 # the shell in the root expands it
	tap_check "the README's example builds" in_root env PKG_CONFIG_PATH=/usr/lib64/pkgconfig \
		sh -c 'cc -o /test/example /test/example.c $(pkg-config --cflags --libs rawclock)'
}

test_upgrade() {
	in_root systemctl -q disable rawclock-serve
	echo >>"$root/etc/cdi/rawclock.json"
	cp "$root/etc/cdi/rawclock.json" "$scratch/edited"
	must "the packages upgrade" install_rpms "$next"
	tap_equal "the modules and the command have the new version" \
		"$(both_modules), $(in_root rawclock --version)" "$next $old, $next $new, rawclock $next"
	tap_equal "dkms has forgotten the old one" "$(in_root dkms status | grep -vF "/$next,")" ""
	tap_equal "each unit stays as the operator left it" \
		"$(in_root systemctl is-enabled run-rawclock.mount rawclock-serve | xargs)" "enabled disabled"
	tap_check "and so does the CDI spec" cmp "$scratch/edited" "$root/etc/cdi/rawclock.json"
	keep_module "$new"
}

# Its version is the installed one, as after a rebuild of the packages.
test_without_sqlite() {
	mkdir -p "$scratch/hidden"
	echo '#error' >"$scratch/hidden/sqlite3.h"
	must "make rpm, with no SQLite and no kernel source" \
		build_rpms "$next" lean CFLAGS=-O0 CPPFLAGS="-I$scratch/hidden" KERNEL_SOURCE=/none
	in_root rpm -e --nodeps rawclock-selftests
	tap_check "those packages replace the same version" install_rpms lean --reinstall
	tap_equal "which keeps the modules" "$(both_modules)" "$next $old, $next $new"
	tap_equal "they need no SQLite" "$(needed_from_the_system | grep -c sqlite)" 0
}

new_root
old=${kernels[0]} new=${kernels[1]}
echo /usr/lib64 >"$root/etc/ld.so.conf.d/lib64.conf"

must "make rpm" build_rpms "$version" "$version"
must "make rpm, after a change of VERSION alone" build_rpms "$next" "$next" CFLAGS=-O0
test_installation
must "a disk image" make_disk "$version"
test_upgrade
test_without_sqlite

tap_check "the packages are erased" in_root rpm -e --nodeps "${PACKAGES[@]::4}"
tap_equal "only the operator's edit is left" "$(in_root dkms status)$(traces)" \
	./etc/cdi/rawclock.json.rpmsave

tap_merge "$old" boot "$old" use "$version"
tap_merge "$new" boot "$new" upgrade "$version"
tap_done
