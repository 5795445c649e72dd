#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Go traces in rawclock merge. go/toolchains has made the samples.
. selftests/merge/lib.sh
. selftests/merge/go/compare.sh

old=selftests/merge/samples/go1.22
new=selftests/merge/samples/go1.26

go_compare "Go 1.22" "$old.trace" "$old.oracle"
go_compare "Go 1.26" "$new.trace" "$new.oracle"
sql_equal "goroutines are named after their functions" "select distinct substr(name, instr(name, '('))
	from track where name like '%(main.%' order by 1" "(main.main)
(main.main) regions
(main.main.func1)
(main.worker)
(main.worker) regions"
sql_equal "a state says where the program waits" "select distinct extract_arg(arg_set_id, 'debug.at')
	from slice where name = 'waiting: chan send'" \
	"main.main workload/main.go:$(grep -n 'jobs <- i' selftests/merge/go/main.go | cut -d : -f 1)"
sql_equal "a log has its category, and its task has a parent" "select distinct
	extract_arg(l.arg_set_id, 'debug.category'), t.name, extract_arg(t.arg_set_id, 'debug.parent')
	from slice l join slice t on t.category = 'go.task' and
	extract_arg(t.arg_set_id, 'debug.task') = extract_arg(l.arg_set_id, 'debug.task')
	where l.category = 'go.log'" "heap|job|1"
sql_equal "the samples have their stacks" "select count(*) > 0 from perf_sample s,
	experimental_ancestor_stack_profile_callsite(s.callsite_id) c
	join stack_profile_frame f on f.id = c.frame_id where f.name = 'main.main'" 1

tap_run rawclock merge "$new.trace"
tap_match "a recent trace has wall time, and needs no log" "$tap_stdout" '^1[0-9]{9}\.'
tap_equal "gzipped, it gives the same" \
	"$(gzip <"$new.trace" >"$scratch/z" && rawclock merge "$scratch/z" 2>/dev/null | cut -d ' ' -f 1)" \
	"$(echo "$tap_stdout" | cut -d ' ' -f 1)"
tap_refuses "an older one needs a log for that" 1 'put --log LOG before it' \
	rawclock merge --to realtime "$old.trace"

tid=$(rawclock merge "$new.trace" 2>/dev/null | sed -n 's/.*\[thread \([0-9]*\)\].*/\1/p' | head -n 1)
time=$(rawclock merge --to monotonic "$new.trace" 2>/dev/null | sed -n '1s/ .*//p')
echo "        workload 77/$tid [000] $time: 1 cycles: 1000 main.main (/workload)" >"$scratch/perf"
merge_trace "with perf" --to monotonic "$new.trace" --from monotonic "$scratch/perf"
sql_equal "its threads and goroutines are in the process that perf saw" "select distinct pid
	from process where upid in (select upid from process_slice) or upid in
	(select upid from thread_slice)" 77
sql_equal "the two profilers share no flame graph" "select count(distinct upid),
	count(distinct upid || '/' || perf_session_id) from perf_sample join thread using (utid)" "2|2"

for sample in "$old" "$new"; do
	head -c $(($(wc -c <"$sample.trace") - 100)) "$sample.trace" >"$scratch/cut"
	tap_run rawclock merge --to monotonic "$scratch/cut"
	tap_match "${sample##*/}, cut off: the last generation is counted" \
		"$tap_status $(echo "$tap_stderr" | tr '\n' ' ')" \
		'^0 .*call trace.Stop.*skipped [0-9]+ events of a generation that is cut off'
	tap_match "the others are merged" "$tap_stdout" '\] whole \(unfinished\)'
done

# varints NUMBER...
varints() {
	for number; do
		while [ "$number" -ge 128 ]; do
			printf %b "\\0$(printf %o $((number % 128 + 128)))"
			number=$((number / 128))
		done
		printf %b "\\0$(printf %o "$number")"
	done
}

# batch THREAD TICKS NUMBER...: a batch of generation 1.
batch() {
	(shift 2 && varints "$@") >"$scratch/batch"
	varints 1 1 "$1" "$2" "$(wc -c <"$scratch/batch")"
	cat "$scratch/batch"
}

# The header, and the batch that makes a tick 64 ns long.
trace_start() {
	printf 'go 1.26 trace\0\0\0'
	batch 0 100 50 8 15625000 51 0 6400 1700000000 0
}

# made_up FIRST SECOND: the events of the threads 11 and 12, from the tick 100 on,
# in which goroutine 1 runs on the first and goroutine 2 waits.
# shellcheck disable=SC2086 # lists of numbers
made_up() {
	{
		trace_start
		batch 11 100 25 0 1 11 2 25 0 2 0 4 $1
		batch 12 100 $2
		batch 0 200 4 5 1 1 120
		[ -n "${3-}" ] || varints 52
	} >"$scratch/made"
	rawclock merge --to monotonic "$scratch/made"
}

# Thread 12 starts goroutine 2 at tick 109, but thread 11 wakes it only at 110.
wake="21 10 2 1 0"
tap_run made_up "$wake" "16 9 2 2 20 11 1 0"
tap_equal "sequence numbers overrule ticks" \
	"$(echo "$tap_stdout" | sed -n 's/ .*goroutine 2\]//p' | sort)" \
	"0.000006400 waiting (0.000000640 s)
0.000007040 runnable (0.000000000 s) by goroutine=1
0.000007040 running (0.000000640 s)
0.000007680 waiting: x (0.000000000 s)"
tap_match "a state that never ends lasts until the last event" "$tap_stdout" \
	'^0.000006400 .*goroutine 1\] running \(0.000001280 s\)'
tap_refuses "an event that can never come" 1 \
	'made: byte 62: an event of goroutine 2 follows one that the trace lacks' \
	made_up "$wake" "16 9 2 3"
tap_refuses "an unknown event" 1 'made: byte 57: unknown event type 99' made_up "" "99 1"
tap_refuses "half an event" 1 'made: byte 57: a malformed event' made_up "" "16 1"
tap_refuses "an event with no goroutine" 1 'byte 57: .* thread 12 runs none' made_up "" "17 1"
tap_refuses "a string that is not there" 1 'byte 52: cannot find string 7' \
	made_up "20 1 7 0" ""
tap_refuses "a stack that is not there" 1 'byte 52: cannot find stack 7' made_up "20 1 1 7" ""
tap_refuses "a goroutine that exists" 1 'goroutine 2 is created twice' made_up "14 1 2 0 0" ""
tap_refuses "a trace that was never stopped" 1 'first generation; .* call trace.Stop' \
	made_up "" "" unended

# Past 8 MiB, strings go to a temporary file. Each of these is 1,000 digits that
# spell its number, and goroutine 1 waits for the last.
{
	trace_start
	batch 11 100 25 0 1 11 2 20 1 9999 0
	for first in $(seq 1000 50 9950); do
		varints 1 1 0 200 $((1 + 50 * 1005)) 4
		LC_ALL=C awk -v first="$first" 'BEGIN { for (i = first; i < first + 50; i++)
			printf "\005%c%c\350\007%01000d", i % 128 + 128, int(i / 128), i }'
	done
	varints 52
} >"$scratch/made"
tap_match "more strings than memory keeps" "$(rawclock merge --to monotonic "$scratch/made" 2>&1)" \
	"waiting: $(printf %01000d 9999) "
printf 'go 1.21 trace\0\0\0' >"$scratch/made"
tap_refuses "an old version" 1 'Go 1.21 trace .* record it with' rawclock merge "$scratch/made"
from_pipe() {
	gzip <"$new.trace" | rawclock merge -
}
tap_refuses "from a pipe" 1 'this is a Go trace, which can be read only from a file' from_pipe
tap_done
