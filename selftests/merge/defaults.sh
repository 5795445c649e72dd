# SPDX-License-Identifier: GPL-2.0-only
# What the suites on merge's defaults share. They run in $scratch, with the logs of
# write-log.py, in which monotonic 104 is 1798200004, or 2026-12-25 12:00:04 UTC.
# shellcheck shell=sh
. selftests/merge/lib.sh

root=$PWD
BUILD=$(realpath "$BUILD")
cd "$scratch" || exit
export TZ=UTC RAWCLOCK_LOG_FOLDER=

write_log() {
	"$root/selftests/timeline/write-log.py" "$@"
}

# places NAME TIMES ARGUMENT...: merge succeeds, and lists these times, with no final
# zeros. Those from 1798200000 to 1798209999 count from the first of these. Its messages are left in $summary.
places() {
	name=$1 expected=$2
	shift 2
	tap_run rawclock merge "$@"
	summary=$tap_stderr
	tap_equal "$name" "$tap_status $(echo "$tap_stdout" |
		sed 's/ .*//; s/^179820\{1,4\}\([0-9]\)/\1/; s/\.\{0,1\}0*$//' | paste -sd' ')" "0 $expected"
}

refuses() {
	name=$1 regex=$2
	shift 2
	tap_refuses "$name" 1 "$regex" rawclock merge "$@"
}

# bound_is NAME INPUT BOUND: by the table in $summary. BOUND is a regular expression.
bound_is() {
	tap_match "$1" "$(summary_row "$2")" " $3\$"
}

# perf_text TIME...: samples as perf script prints them, with no header.
perf_text() {
	printf '         app 50   %s:    5000000 cpu-clock:            4fff0b main (/app)\n' "$@"
}

# events PID TS...: a trace of no known producer, with an instant at each TS.
events() {
	pid=$1
	shift
	for ts; do
		echo "{\"ph\":\"i\",\"name\":\"e\",\"pid\":$pid,\"tid\":$pid,\"ts\":$ts}"
	done | paste -sd, | sed 's/.*/[&]/'
}
