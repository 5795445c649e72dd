#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Two linked guests start 200 ms apart, and a real chronyd slews each towards one
# server. Merge the messages between them. With an argument, keep the results there.
. selftests/timeline/common.sh

results=${1:-$scratch}
chrony=$(selftests/harness/fetch package chrony) || exit

# host HERE THERE
host() {
	selftests/harness/guest/run --name "merge-host$1" --cpus 1 --timeout 400 \
		--link "$scratch/wire$1:$scratch/wire$2" --results "$results/$1" \
		--modprobe virtio_pci --modprobe virtio_net --add "$BUILD/bin/rawclock" \
		--add "$BUILD/selftests/merge/peer" \
		--add "$chrony/usr/sbin/chronyd:/usr/sbin/chronyd" \
		selftests/merge/in-guest-host.sh "$1"
}
host 1 2 >"$scratch/first" 2>&1 &
first=$!
tap_merge "host 2" host 2 1
tap_check "host 1 ends well" wait $first
tap_merge "host 1" cat "$scratch/first"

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

# shellcheck disable=SC2046 # two numbers
set -- $(rawclock merge "$results"/[12]/messages 2>/dev/null | least_delay)
tap_check "by the wall clocks, a message arrives over 100 ms before it is sent" \
	test "$2" -lt -100000000

tap_run rawclock merge --log "$results/1/log" "$results/1/messages" \
	--log "$results/2/log" "$results/2/messages"
tap_diag "$tap_stderr"
tap_match "the first host is corrected forwards" "$tap_stderr" 'host1: chrony corrects .* \+0\.0'
tap_match "and the second backwards" "$tap_stderr" 'host2: chrony corrects .* -0\.0'
bound=$(echo "$tap_stderr" | sed -n 's/^error bound between the hosts: //p' |
	sed 's/ ns//; s/ us/000/; s/ ms/000000/')
tap_check "the bound is far below the distance of the clocks" test "$bound" -lt 50000000
# shellcheck disable=SC2046 # two numbers
set -- $(echo "$tap_stdout" | least_delay)
tap_diag "the quickest of $1 messages took $2 ns"
tap_equal "every message is there" "$1" 400
tap_check "none arrives before it is sent, by more than the bound" test "$2" -ge "-$bound"

# On the first host, the server's time is known: raw plus a constant.
worst=0
for raw in $(rawclock dump --json "$results/1/log" | jq '.generations[].snapshots[].raw'); do
	tap_run one "$raw" --log "$results/1/log" --from raw --to utc
	error=$((tap_stdout - raw - $(cat "$results/1/lead")))
	bound=$(echo "$tap_stderr" | sed -n 's/.*bound of some times is \([0-9]*\) ns.*/\1/p')
	[ "${error#-}" -le "${bound:-1000}" ] || worst=$error
done
tap_equal "utc is the server's time, within its bound" "$worst ${error:+checked}" "0 checked"
tap_done
