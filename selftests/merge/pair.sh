# SPDX-License-Identifier: GPL-2.0-only
# Two linked guests, and the messages that peer.c sends between them.
# shellcheck shell=sh
. selftests/timeline/common.sh

# linked_guest 1|2 OPTION... SCRIPT 1|2: the script starts by sourcing in-guest-pair.sh.
linked_guest() {
	link=$scratch/wire$1:$scratch/wire$((3 - $1))
	shift
	selftests/harness/guest/run --cpus 1 --timeout 400 --link "$link" \
		--modprobe virtio_pci --modprobe virtio_net --add "$BUILD/bin/rawclock" \
		--add "$BUILD/selftests/merge/peer" --add selftests/merge/in-guest-pair.sh "$@"
}

# run_pair COMMAND: run "COMMAND 1" and "COMMAND 2" together, and adopt their results.
run_pair() {
	"$1" 1 >"$scratch/first" 2>&1 &
	first=$!
	tap_merge "host 2" "$1" 2
	tap_check "host 1 ends well" wait $first
	tap_merge "host 1" cat "$scratch/first"
}

# Print how many messages a listing has, and the least time of one in nanoseconds.
least_delay() {
	awk '{ split($1, part, "."); if (NR == 1) start = part[1]
		time[$(NF - 1), $NF] = (part[1] - start) * 1e9 + part[2] }
	END {
		for (n = 1; ("sent", n) in time && ("received", n) in time; n++) {
			delay = time["received", n] - time["sent", n]
			if (n == 1 || delay < least) least = delay
		}
		printf "%d %.0f\n", n - 1, least
	}'
}

# Print the bound in merge's closing lines, in nanoseconds.
stated_bound() {
	sed -n 's/^error bound between the hosts: //p' |
		sed 's/ ns//; s/ us/000/; s/ ms/000000/'
}
