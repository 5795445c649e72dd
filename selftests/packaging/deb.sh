#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The Debian packages: build, install, boot, upgrade and purge, in a scratch root.
# shellcheck disable=SC2317 # tap_check calls the functions
. selftests/packaging/root.sh
here=selftests/harness/guest
. selftests/harness/guest/flavours.sh
. selftests/harness/guest/qemu.sh

PACKAGES=(librawclock-dev librawclock1 rawclock rawclock-dkms rawclock-selftests)

next=$version.1
disk=$scratch/disk
linux=$(realpath -e "${KERNEL_SOURCE:-$BUILD/linux}")
export DEBFULLNAME="rawclock selftests" DEBEMAIL=selftests@rawclock.example

# build_debs VERSION [OPTION]: a release with that in VERSION, into /test/VERSION.
build_debs() {
	local source=$scratch/source-$1

	unpack_release "$source" && echo "$1" >"$source/VERSION" &&
		DEB_BUILD_OPTIONS="noautodbgsym ${2-}" \
			make -C "$source" deb KERNEL_SOURCE="$linux" &&
		cp -r "$source/build/deb" "$root/test/$1"
}

install_debs() {
	in_root sh -c "apt-get install -y /test/$1/*.deb"
}

installed() {
	# shellcheck disable=SC2016 # dpkg-query expands these
	in_root dpkg-query -W -f '${Package} ${Version} ${db:Status-Status}\n' '*rawclock*'
}

make_disk() {
	cp selftests/harness/tap.sh selftests/packaging/in-guest.sh "$root/test/"
	cp selftests/packaging/test.service "$root/etc/systemd/system/"
	# The guest is a running system, where packages may start their units.
	mv "$root/usr/sbin/policy-rc.d" "$scratch/"
	mkfs.ext4 -q -d "$root" "$disk" 2G || return
	mv "$scratch/policy-rc.d" "$root/usr/sbin/"
}

# So that dkms in the guest need not compile under emulation.
hand_over_module() {
	xz -dcf "$root/usr/lib/modules/$1/updates/dkms/"rawclock.ko* >"$scratch/rawclock.ko"
	debugfs -w -R "write $scratch/rawclock.ko test/rawclock.ko" "$disk" &>/dev/null
}

# boot KERNEL STAGE [KERNEL-OPTION]: print the results of that stage of in-guest.sh.
boot() {
	local dir=$BUILD/guests/packaging-$2 status=0

	rm -rf "$dir" && mkdir -p "$dir"
	select_flavour 6.12
	emulated_machine "$root/boot/vmlinuz-$1" "$root/boot/initrd.img-$1" \
		"$cmdline ${3-} root=/dev/nvme0n1 rw systemd.wants=test.service
		systemd.show_status=0 systemd.mask=serial-getty@ttyS0.service
		systemd.default_timeout_start_sec=900
		systemd.setenv=STAGE=$2 systemd.setenv=OLD=$version systemd.setenv=NEW=$next" 1 768
	timeout -k 10 1800 "${qemu[@]}" -device nvme,drive=root,serial=root \
		-drive "file=$disk,if=none,id=root,format=raw,snapshot=on" \
		</dev/null >"$dir/qmp.log" || status=$?
	tr -d '\r' <"$dir/output.pipe"
	echo "# The console is in $dir/console.log"
	return "$status"
}

new_root
old=${kernels[0]} new=${kernels[1]}

must "make deb" build_debs "$version"
tap_check "lintian has no error or warning" \
	lintian --allow-root --fail-on error,warning "$root/test/$version"/*.changes
must "make deb, after a change of VERSION alone" build_debs "$next" noopt

must "the packages install" install_debs "$version"
tap_equal "all five are there" "$(installed)" "$(printf "%s $version installed\n" "${PACKAGES[@]}")"
tap_equal "each kernel has its module" \
	"$(module_for "$old"), $(module_for "$new")" "$version $old, $version $new"
readme_example >"$root/test/example.c"
# shellcheck disable=SC2016 # the shell in the root expands it
tap_check "the README's example builds" \
	in_root sh -c 'cc -o /test/example /test/example.c $(pkg-config --cflags --libs rawclock)'
must "a disk image" make_disk

must "the packages upgrade" install_debs "$next"
tap_equal "module, command, library and manual have the new version" "$(
	module_for "$new"
	in_root rawclock --version
	in_root pkg-config --modversion rawclock
	zgrep '^\.Os' "$root/usr/share/man/man1/rawclock.1.gz"
)" "$(printf '%s\n' "$next $new" "rawclock $next" "$next" ".Os rawclock $next")"
tap_equal "dkms has forgotten the old one" "$(in_root dkms status | grep -vF "/$next,")" ""
hand_over_module "$new"

tap_check "the packages purge" in_root apt-get purge -y "${PACKAGES[@]}"
tap_equal "nothing is left" "$(in_root dkms status)$(traces)" ""

tap_merge "$old" boot "$old" use
tap_merge "$new" boot "$new" upgrade
tap_merge "$new, no module" boot "$new" serve module_blacklist=rawclock
tap_done
