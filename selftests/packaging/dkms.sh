#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Real dkms on a release tarball, for two kernels, neither of them running.
. selftests/packaging/root.sh

module=rawclock/$version

new_root
old=${kernels[0]} new=${kernels[1]}

must "make dist" unpack_release "$root/test/source"
must "dkms add" in_root dkms add /test/source
tap_equal "its version is that of VERSION" "$(in_root dkms status)" "$module: added"
rm -r "$root/test/source"
tap_refuses "a kernel before 5.14 is skipped" 77 BUILD_EXCLUSIVE \
	in_root dkms build "$module" -k 5.10.0 --kernelsourcedir "/lib/modules/$old/build"

for kernel in "${kernels[@]}"; do
	must "dkms build for $kernel" in_root dkms build "$module" -k "$kernel"
	tap_equal "no warning, and nothing of userspace" "$(grep -iE 'warning|userlib' \
		"$root/var/lib/dkms/$module/$kernel"/*/log/make.log 2>&1)" ""
	tap_check "dkms install for $kernel" in_root dkms install "$module" -k "$kernel"
done
tap_equal "each kernel has its own module" \
	"$(module_for "$old"), $(module_for "$new")" "$version $old, $version $new"

tap_check "dkms remove for $old" in_root dkms remove "$module" -k "$old"
tap_equal "the other kernel keeps its module" \
	"$(module_for "$old"), $(module_for "$new")" ", $version $new"

tap_check "dkms remove --all" in_root dkms remove "$module" --all
rm -r "$root/usr/src/rawclock-$version"
tap_equal "nothing but the source was left" "$(in_root dkms status)$(traces)" ""
tap_done
