# SPDX-License-Identifier: GPL-2.0-only
# Boot the scratch root in a guest, to see the packages on a running system.
# shellcheck shell=bash disable=SC2154 # common.sh and the guest's helpers set variables

. selftests/packaging/root.sh
here=selftests/harness/guest
. selftests/harness/guest/flavours.sh
. selftests/harness/guest/qemu.sh

# The version that the guest upgrades to.
next=$version.1

# make_disk VERSION: the root, which has that version installed, as $scratch/VERSION.disk.
make_disk() {
	cp selftests/harness/tap.sh selftests/packaging/in-guest.sh "$root/test/"
	cp selftests/packaging/test.service "$root/etc/systemd/system/"
	# The guest is a running system, where packages may start their units.
	mv "$root/usr/sbin/policy-rc.d" "$scratch/"
	mkfs.ext4 -q -d "$root" "$scratch/$1.disk" 2G || return
	mv "$scratch/policy-rc.d" "$root/usr/sbin/"
}

# So that dkms in the guest need not compile under emulation.
keep_module() {
	xz -dcf "$root/usr/lib/modules/$1/updates/dkms/"rawclock.ko* >"$root/test/rawclock.ko"
	debugfs -w -R "write $root/test/rawclock.ko test/rawclock.ko" \
		"$scratch/$version.disk" &>/dev/null
}

# boot KERNEL STAGE VERSION [KERNEL-OPTION]: print the results of that stage of in-guest.sh.
boot() {
	local dir=$BUILD/guests/packaging-${0##*/}-$2-$3 status=0

	rm -rf "$dir" && mkdir -p "$dir"
	select_flavour 6.12
	emulated_machine "$root/boot/vmlinuz-$1" "$root/boot/initrd.img-$1" \
		"$cmdline ${4-} root=/dev/nvme0n1 rw systemd.wants=test.service
		systemd.show_status=0 systemd.mask=serial-getty@ttyS0.service
		systemd.default_timeout_start_sec=900
		systemd.setenv=STAGE=$2 systemd.setenv=OLD=$3 systemd.setenv=NEW=$next" 1 768
	timeout -k 10 1800 "${qemu[@]}" -device nvme,drive=root,serial=root \
		-drive "file=$scratch/$3.disk,if=none,id=root,format=raw,snapshot=on" \
		</dev/null >"$dir/qmp.log" || status=$?
	tr -d '\r' <"$dir/output.pipe"
	echo "# The console is in $dir/console.log"
	return "$status"
}
