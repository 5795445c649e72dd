# SPDX-License-Identifier: GPL-2.0-only
# Run each binding's own tests, on the host or in a guest. Source this file.
# shellcheck shell=sh disable=SC2317 # tap_merge calls the functions
. selftests/harness/tap.sh

built=$(realpath "${BUILD:-build}")/bindings
rawclock=${built%/*}/bin/rawclock
python=${PYTHON:-/usr/bin/python3}
export RAWCLOCK_TEST_PAGES="$built/pages" PYTHONDONTWRITEBYTECODE=1

# as_tap COMMAND...: turn the verbose output of Go's, Python's and Rust's test
# runners into TAP. Their other lines become comments.
as_tap() {
	output=$("$@" 2>&1)
	status=$?
	output=$(echo "$output" | sed -E '/^=== /d
		s/^--- PASS: ([^ ]*).*/ok - \1/; t
		/^ +[a-z_]+_test.go:[0-9]+: /h
		/^--- SKIP/G
		s/^--- SKIP: ([^ ]*).*_test.go:[0-9]+: /ok - \1 # SKIP /; t
		s/^--- FAIL: ([^ ]*).*/not ok - \1/; t
		s/^(test )?([a-z_0-9]+) .*\.\.\. ok$/ok - \2/; t
		s/^(test )?([a-z_0-9]+) .*\.\.\. (FAIL|ERROR).*/not ok - \2/; t
		s/^/# /')
	echo "$output"
	echo "1..$(echo "$output" | grep -cE '^(not )?ok')"
	return $status
}

# test_go LABEL PATTERN
test_go() {
	tap_merge "$1, Go" as_tap "$built/go.test" -test.v -test.run "$2"
}

# test_others LABEL [PYTHON'S CLASS RUST'S PREFIX]
test_others() {
	tap_merge "$1, Python" as_tap env PYTHONPATH="$built/python:bindings/python/tests" \
		"$python" -m unittest -v "test_clock${2:+.$2}"
	tap_merge "$1, Rust" as_tap "$built/rust.test" "${3-}"
	tap_merge "$1, C++" "$built/cxx.test"
}

# test_live LABEL SOURCE: every binding reads the live page, which has SOURCE.
test_live() {
	export RAWCLOCK_TEST_SOURCE="$2"
	test_go "$1" '^TestLive'
	[ -n "${GO_ONLY-}" ] || test_others "$1" Live live
}

# check_example NAME COMMAND...: COMMAND runs an example from the documentation,
# whose two times must lie between two reads of the host's clock.
check_example() {
	name=$1
	shift
	before=$("$rawclock" now)
	tap_run "$@"
	times=$(echo "$before" && echo "$tap_stdout" | sed -nE 's/^(raw|converted) //p' && "$rawclock" now)
	if [ "$tap_status" = 0 ] && [ "$(echo "$times" | sort -nu)" = "$times" ] &&
		[ "$(echo "$times" | wc -l)" = 4 ] && echo "$tap_stdout" | grep -qE '^asleep [0-9]+$'; then
		tap_pass "$name"
	else
		tap_fail "$name" "exit status $tap_status; in order:" "$times" "$tap_stdout" "$tap_stderr"
	fi
}

# sandbox DIRECTORY COMMAND...: run COMMAND in runsc, which keeps state in DIRECTORY.
sandbox() {
	state=$1
	shift
	# Through a pipe, because runsc would write to a file from its start.
	result=$(runsc --root="$state" --rootless --network=none --ignore-cgroups \
		--platform=ptrace 'do' -force-overlay=false "$@" 2>&1)
	status=$?
	echo "$result"
	return $status
}
