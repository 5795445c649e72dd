#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Two guests whose clocks differ in offset and in the rate of raw. While they exchange
# messages, both wall clocks are slewed and stepped.
. selftests/cluster/lib.sh

PPM=200
khz=$("$BUILD/selftests/harness/guest/tsc-khz") || exit

# With no other timer, the kernel cannot correct the rate that it is given.
host() {
	linked_guest "$1" --name "cluster-clocks$1" --results "$results" \
		--append "nohpet pmtmr=0 tsc_early_khz=$((khz + ($1 - 1) * khz * PPM / 1000000))" \
		selftests/cluster/in-guest-clocks.sh "$1"
}
run_pair host
[ "$tap_failed" = 0 ] || tap_done

frequency() {
	rawclock dump "$results/run/host$1.rclog" | sed -n 's/^generation .* frequency \([0-9]*\) Hz/\1/p'
}
apart=$((($(frequency 2) - $(frequency 1)) * 1000000 / $(frequency 1)))
tap_check "the rates of raw differ as planted" test "$apart" -ge $((PPM - 2))
check_run

cp "$results"/run/*.log "$results/plain/"
reference_bound=$bound
merge_hosts plain/
tap_equal "with no reference, there is no bound" "$bound" ""
tap_check "and a message arrives before it is sent" \
	test "$(messages_of 0 | cut -d ' ' -f 2)" -lt "-$reference_bound"
tap_done
