# SPDX-License-Identifier: GPL-2.0-only
# Keep several readers going that allow no error; see exact.c. Source this file.
# shellcheck shell=sh disable=SC2154,SC2034 # lib.sh sets the variables, suites read them

exact=$build/selftests/serve/exact
witnesses='' witness_pids=''
: >"$scratch/questions"
echo end >"$scratch/end"

# A time namespace, and the arguments that tell `exact` of it.
OFFSETS='31536000 77'
in_timens() {
	/usr/bin/unshare --time --fork --kill-child --monotonic "${OFFSETS% *}" --boottime "${OFFSETS#* }" "$@"
}

# go_exact [MONOTONIC BOOTTIME]: Go's own reader, as the same kind of witness.
go_exact() {
	RAWCLOCK_TEST_OFFSETS="${*:-0 0}" "$build/bindings/go.test" -test.run '^TestWitness$'
}

# add_witness NAME COMMAND...
add_witness() {
	witnesses="$witnesses $1"
	output=$scratch/witness-$1
	shift
	"$@" <"$scratch/questions" >"$output" 2>&1 3>&- 4>&- 5<&- &
	witness_pids="$witness_pids $!"
}

# stays_exact NAME [SOURCE]: no witness has had a wrong or failed read so far. Each
# reads some more first, and then has that source.
stays_exact() {
	question=$((${question:-0} + 1))
	echo "$question" >>"$scratch/questions"
	for witness in $witnesses; do
		eventually grep "^$question: " "$scratch/witness-$witness" >/dev/null
		if ! grep -q "^$question: exact ${2:-counter}" "$scratch/witness-$witness"; then
			tap_fail "$1" "$witness:" "$(tail "$scratch/witness-$witness")"
			return
		fi
	done
	tap_pass "$1"
}

# at_once COMMAND...: run a new witness for one round.
at_once() {
	"$@" <"$scratch/end"
}

stop_witnesses() {
	echo end >>"$scratch/questions"
	for pid in $witness_pids; do
		wait "$pid" || return
	done
	witnesses='' witness_pids=''
	: >"$scratch/questions"
}
