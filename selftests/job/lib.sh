# SPDX-License-Identifier: GPL-2.0-only
# What the shell suites on whole jobs share.
# shellcheck shell=sh
. selftests/merge/defaults.sh

# simulate FOLDER ARGUMENTS: the arguments are those of simulator.py's Job, in Python.
# The job starts at 1798200100.
simulate() {
	mkdir -p "$1"
	PYTHONPATH=$root/selftests/job python3 -B -c \
		"from simulator import Job, simulate; simulate(Job(1, $2), '$1')"
}

# sums_up NAME REGEX ARGUMENT...: merge succeeds, and a closing line matches. The listing
# is left in $tap_stdout, and the closing lines in $summary.
sums_up() {
	name=$1 regex=$2
	shift 2
	tap_refuses "$name" 0 "$regex" rawclock merge "$@"
	summary=$tap_stderr
}

# time_of INPUT: the time of its first event in the listing, to a millisecond.
time_of() {
	echo "$tap_stdout" | awk -v input="$1" '$2 == input { printf "%.3f\n", substr($1, 7); exit }'
}

# inputs: the names of those that the listing has events of.
inputs() {
	echo "$tap_stdout" | cut -d ' ' -f 2 | sort -u | paste -sd' '
}
