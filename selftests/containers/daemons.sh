# SPDX-License-Identifier: GPL-2.0-only
# On the host: what the guests for Docker and Kubernetes have in common.
# shellcheck shell=sh disable=SC2154 # shim.sh sets the variables
. selftests/harness/fixtures/shim.sh
. selftests/containers/runtimes.sh

fetch=selftests/harness/fetch

# An image that knows nothing of rawclock. Its entrypoint is the reader.
pack_test_image() {
	make_glibc_image
	install -D "$("$fetch" package busybox-static)/bin/busybox" "$image/bin/busybox"
	for applet in sh env sleep; do
		ln -s busybox "$image/bin/$applet"
	done
	packaging/pack-image localhost/plain:1 x86_64 "$image" /reader
}

# run_guest OPTION... SCRIPT
run_guest() {
	pack_test_image >"$scratch/plain.tar"
	containerd=$("$fetch" package containerd)/usr/bin
	for file in containerd containerd-shim-runc-v2 ctr; do
		set -- --add "$containerd/$file:/usr/bin/$file" "$@"
	done
	for file in selftests/containers selftests/harness/fixtures/shim.sh \
		selftests/serve/lib.sh packaging/cdi "$BUILD/selftests/containers/reader" \
		"$BUILD/rawclock-image.tar" "$scratch/plain.tar:/plain.tar" VERSION \
		runc /usr/bin/unshare; do
		set -- --add "$file" "$@"
	done
	tap_merge 6.12 selftests/harness/guest/run --tmpfs --timeout 3000 "$@"
}
