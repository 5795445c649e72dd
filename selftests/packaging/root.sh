# SPDX-License-Identifier: GPL-2.0-only
# A scratch Debian root, in which nothing can touch this machine's kernel.
# shellcheck shell=bash disable=SC2154,SC2034 # variables are shared with the suites

. selftests/packaging/common.sh

root=$scratch/root
linux=$(realpath -e "${KERNEL_SOURCE:-$BUILD/linux}")

unshare --mount --pid --fork --mount-proc true 2>/dev/null ||
	tap_skip_all "a scratch root needs root, with mount namespaces"

# in_root COMMAND...: with no network, no /sys, a read-only /proc, and without
# the capabilities to load modules, set clocks or mount.
in_root() {
	# shellcheck disable=SC2016 # the inner shell expands these
	unshare --mount --pid --net --ipc --uts --fork --kill-child \
		sh -ec 'mount -t proc -o ro proc "$1/proc"; shift; exec "$@"' sh "$root" \
		setpriv --inh-caps -all --bounding-set \
		-all,+chown,+dac_override,+fowner,+fsetid,+setuid,+setgid,+sys_chroot \
		chroot "$root" env -i PATH=/usr/sbin:/usr/bin HOME=/root \
		DEBIAN_FRONTEND=noninteractive "$@" </dev/null
}

cannot_load_modules() {
	local CAP_SYS_MODULE=16 set

	set=$(in_root sed -n 's/^CapBnd:\t//p' /proc/self/status) &&
		((!(0x$set >> CAP_SYS_MODULE & 1)))
}

copy_base_root() {
	local base kernel

	base=$(selftests/packaging/base-root) && cp -a "$base" "$root" || return
	printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
	mkdir "$root/test"
	mapfile -t kernels < <(find "$root/usr/lib/modules" -mindepth 1 -maxdepth 1 \
		-printf '%f\n' | sort -V)
	# dkms runs depmod at every step, which reads each module. Guests need none.
	for kernel in "${kernels[@]}"; do
		find "$root/usr/lib/modules/$kernel/kernel" -type f ! -name 'autofs*' -delete
	done
}

# Sets the array kernels, oldest first.
new_root() {
	must "a scratch root" copy_base_root
	must "it has two kernels" test "${#kernels[@]}" = 2
	must "nothing in it can load a module" cannot_load_modules
}

# module_for KERNEL: the version of the module that modprobe would load, and the
# kernel that it was built for.
module_for() {
	local field

	for field in version vermagic; do
		in_root modinfo -k "$1" -F $field rawclock 2>/dev/null | cut -d' ' -f1
	done | xargs
}

traces() {
	(cd "$root" && find . -path ./test -prune -o -name '*rawclock*' -print | sort)
}
