#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The guest's part of the suite "ptp". Its wall clock is stepped, and utc is not.
. selftests/harness/tap.sh
tap_guest_only

built=$(realpath "$BUILD")
export PATH="$built/bin:$PATH"
cd /tmp || exit

# shellcheck disable=SC2016 # the inner shell's
tap_check "record follows the clock" rawclock record --ptp /dev/ptp0 -o log -- sh -c '
	rawclock now >raw; date -s "@$(($(date +%s) + 4))" >/dev/null; rawclock now >>raw'
tap_diag "$(rawclock dump log | grep -A 9 '^time service')"

# How many milliseconds DOMAIN has gained on raw from the first time to the second.
gain() {
	# shellcheck disable=SC2046 # four numbers
	set -- $(cat raw) $(rawclock convert --log log --from raw --to "$1" raw 2>/dev/null)
	echo $(((($4 - $3) - ($2 - $1)) / 1000000))
}
tap_match "its notes have a bound" "$(rawclock dump log)" '^PTP( +[-+]?[0-9]+){4}$'
tap_check "realtime jumps" test "$(gain realtime)" -gt 1000
tap_match "and utc runs on" "$(gain utc)" '^-?[0-9]$'
tap_done
