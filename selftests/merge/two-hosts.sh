#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Two linked guests start 200 ms apart, and a real chronyd slews each towards one
# server. Merge the messages between them. With an argument, keep the results there.
. selftests/merge/pair.sh

results=${1:-$scratch}
chrony=$(selftests/harness/fetch package chrony) || exit

host() {
	linked_guest "$1" --name "merge-host$1" --results "$results/$1" \
		--add "$chrony/usr/sbin/chronyd:/usr/sbin/chronyd" \
		selftests/merge/in-guest-host.sh "$1"
}
run_pair host

# shellcheck disable=SC2046 # two numbers
set -- $(rawclock merge "$results"/[12]/messages 2>/dev/null | least_delay)
tap_check "by the wall clocks, a message arrives over 100 ms before it is sent" \
	test "$2" -lt -100000000

tap_run rawclock merge --log "$results/1/log" "$results/1/messages" \
	--log "$results/2/log" "$results/2/messages"
tap_diag "$tap_stderr"
tap_match "the first host is corrected forwards" "$tap_stderr" 'host1: chrony corrects .* \+0\.0'
tap_match "and the second backwards" "$tap_stderr" 'host2: chrony corrects .* -0\.0'
bound=$(echo "$tap_stderr" | stated_bound)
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
