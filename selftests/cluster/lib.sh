# SPDX-License-Identifier: GPL-2.0-only
# What the suites of two hosts share. With an argument, they keep the results there.
# shellcheck shell=sh
. selftests/merge/pair.sh

results=${1:-$scratch/results}

# merge_hosts ARGUMENT...: merge as a user would, in $results, and set $bound.
merge_hosts() {
	tap_run env -C "$results" "$(realpath "$BUILD")/bin/rawclock" merge "$@"
	tap_diag "$tap_stderr"
	tap_equal "merge $* succeeds" "$tap_status" 0
	bound=$(echo "$tap_stderr" | stated_bound)
}

# messages_of PAIR: least_delay of the files HOST-pairPAIR.log in the latest listing.
messages_of() {
	echo "$tap_stdout" | grep -F -e "-pair$1.log " | least_delay
}

# Hold the messages of two pairs against the bound. The wall clocks are seconds apart.
check_run() {
	merge_hosts run/
	tap_check "the bound is far below the distance of the clocks" test "$bound" -lt 100000000
	for pair in 0 1; do
		# shellcheck disable=SC2046 # two numbers
		set -- $(messages_of $pair)
		tap_diag "the quickest of $1 messages took $2 ns"
		tap_equal "pair $pair: every message is there" "$1" 400
		tap_check "pair $pair: none arrives before it is sent, by more than the bound" \
			test "$2" -ge "-$bound"
	done
}
