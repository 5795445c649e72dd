#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Build as docs/operations.md says, in a scratch root that has a compiler, libc
# and kernel headers but no other library's headers. Then run the result.
# shellcheck disable=SC2317 # tap_check calls the functions
. selftests/packaging/root.sh

source_make() {
	in_root make -s -j"$(nproc)" -C /test/source KDIR="/lib/modules/$kernel/build" "$@"
}

# Only those files of the kernel's source that the guide unpacks.
copy_harness() {
	mkdir "$root/test/source/linux-6.12" &&
		(cd "$linux" && cp --parents -t "$root/test/source/linux-6.12" \
			tools/testing/selftests/{kselftest.h,kselftest_harness.h,lib.mk})
}

new_root
kernel=${kernels[1]}
must "make dist" unpack_release "$root/test/source"

tap_refuses "make install lists what the second program lacks" 0 \
	'apt install libsqlite3-dev zlib1g-dev$' source_make CFLAGS=-O0 install
tap_equal "the command is installed" "$(in_root /usr/local/bin/rawclock --version)" "rawclock $version"

tap_refuses "make modules names the headers that it lacks" 2 'apt install linux-headers-' \
	source_make modules KDIR=/none
must "make modules" source_make modules
tap_check "make modules_install, staged" source_make modules_install INSTALL_MOD_PATH=/test/stage
tap_equal "that installs only there" \
	"$(find "$root/test/stage" "$root/usr/lib/modules" -name 'rawclock.ko*' -printf '%H\n')" \
	"$root/test/stage"
tap_check "make modules_install" source_make modules_install
tap_equal "modprobe then finds it, for that kernel alone" \
	"$(module_for "${kernels[0]}"), $(module_for "$kernel")" ", $version $kernel"

tap_refuses "make host-tests says where the harness comes from" 2 'set KERNEL_SOURCE' \
	source_make host-tests
must "the harness" copy_harness
must "make host-tests" source_make host-tests KERNEL_SOURCE=linux-6.12

# The runner's own module is for the kernel in its cache, and is never loaded here.
tap_merge "$kernel" env BUILD="$BUILD" selftests/harness/guest/run --name packaging-source \
	--no-load --cpus 1 --kernel "$root/boot/vmlinuz-$kernel" \
	--kdir "$(selftests/harness/fetch kernel 6.12-cloud amd64)/build" \
	--add "$root/test/source/build/kselftest/host/installed:/tests" \
	--add "$root/usr/local/bin/rawclock:/usr/bin/rawclock" selftests/packaging/in-guest-source.sh
tap_done
