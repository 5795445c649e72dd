#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The text of ftrace and of trace-cmd in rawclock merge. tracers has real files.
. selftests/merge/lib.sh

text=$scratch/trace.txt
printed=selftests/convert/samples

# listing PAYLOAD...: what merge makes of these events of one thread.
listing() {
	printf '              sh-7       [001] d..2.     1.000001: %s\n' "$@" |
		rawclock merge --to ftrace - | sed 's/^[^]]*\] //'
}

cp selftests/merge/samples/ftrace-sched.txt "$text"
merge_trace "ftrace's text" --to ftrace "$text"
sql_equal "what each CPU ran" "select ts, dur, cpu, tid, end_state, priority from sched
	join thread using (utid) where tid order by ts" "1000010000|10000|0|11|S|120
1000020000|30000|0|10|I|-1
1000030000|10000|1|11|R+|120"
sql_equal "the states of a thread, and who woke it" "select ts, dur, state,
	coalesce((select tid from thread where utid = waker_utid), '') from thread_state
	join thread using (utid) where tid = 11 order by ts" "1000010000|10000|Running|
1000020000|5000|S|
1000025000|5000|R|10
1000030000|10000|Running|
1000040000|-1|R+|"
sql_equal "markers as slices" "select ts, dur, s.name, pid from slice s
	left join thread_track t on t.id = track_id left join thread using (utid)
	left join process_track p on p.id = track_id
	join process on process.upid = coalesce(p.upid, thread.upid) where dur order by ts" \
	"1000011000|20000|outer|10
1000012000|4000|in|ner|10
1000014000|7000|load|10
1000015000|17000|load|10"
sql_equal "and as counters" "select ts, name, value from counter join process_counter_track t
	on t.id = track_id order by ts" "1000013000|queue|5
1000022000|queue|0.5"
sql_equal "other events" "select ts, replace(name, char(10), '/'),
	coalesce(extract_arg(arg_set_id, 'debug.details'), '') from slice where not dur order by ts" \
	"1000026000|sched_wakeup|comm=a prev_pid=1 pid=11 prio=120 target_cpu=001
1000033000|two/lines|
1000034000|sys_write|sys_write(fd: 1, count: 2)
1000041000|irq_handler_entry|irq=24 name=eth0"
tap_match "nothing is skipped" "$(summary_row "$text")" ' ftrace ftrace default 16 0 '

sed 's/([ 0-9-]*) //' "$text" >"$scratch/no-tgid.txt"
echo "             app 10/11 [000]     1.000012: 1 cycles: 10 f (/a)" >"$scratch/perf.txt"
merge_trace "with perf" --to ftrace "$scratch/no-tgid.txt" --from ftrace "$scratch/perf.txt"
sql_equal "one thread has the samples, the markers and the CPU" "select pid, tid from thread
	join process using (upid) where utid in (select utid from perf_sample) and
	utid in (select utid from sched) and utid in (select utid from thread_track)" "10|11"

# The second tracer stamps each switch 1 us later than the first.
for lag in 0 1; do
	printf '              sh-7       [001] d..2.     1.0000%s: sched_switch: %s\n' \
		1$lag 'a:7 [120] S ==> b:8 [120]' 2$lag 'b:8 [120] S ==> c:9 [120]' \
		2$((lag + 1)) 'c:9 [120] S ==> a:7 [120]' >"$scratch/lag$lag.txt"
done
merge_trace "two traces of one scheduler" --to ftrace "$scratch/lag0.txt" "$scratch/lag1.txt"
sql_equal "the first draws the CPU" "select ts, tid from sched join thread using (utid)
	order by ts" "1000010000|8
1000020000|9
1000021000|7"
sql_equal "the second gives instants" "select ts from slice where name = 'sched_switch'
	order by ts" "1000011000
1000021000
1000022000"
tap_match "a switch names a thread that ftrace has forgotten" \
	"$(printf '           <...>-7       [001] d..2.     1.000001: %s\n' 'a: b' \
		'sched_switch: worker:7 [120] S ==> c:8 [120]' | rawclock merge --to ftrace - 2>&1)" \
	'\[worker 7\] a '

for state in S:S D:D 'D|K:D' 'D|K|N:I' T:T t:t X:X Z:Z P:P I:I W:I x:X R:R R+:R+ 1:S 130:D 1024:R+; do
	tap_equal "the state ${state%:*}" "$(listing "sched_switch: a:b:7 [120] ${state%:*} ==> c:8 [0]" 2>/dev/null)" \
		"sched_switch on CPU 1: a:b 7 ${state#*:} ==> c 8"
done
tap_equal "sched_wakeup serves if there is no sched_waking" \
	"$(listing 'sched_wakeup: cat:8 [120] success=1 CPU:003' 2>/dev/null)" \
	"sched_waking on CPU 1: cat 8 for CPU 3"
tap_equal "trace-cmd's markers, and text that only looks like one" \
	"$(listing 'print: tracing_mark_write: I|7|now' 'print: 0xffff0010: C|7|n|many' \
		'tracing_mark_write: B|x|y' 'tracing_mark_write: Enter' 2>/dev/null)" "now
C|7|n|many
B|x|y
Enter"
tap_refuses "a switch that cannot be read" 0 'skipped 1 .* an unknown layout' \
	listing 'sched_switch: prev_comm=a prev_pid=7'
tap_equal "is kept as an instant" "$tap_stdout" "sched_switch details=prev_comm=a prev_pid=7 cpu=1"
tap_refuses "a missing switch" 0 'skipped 1 .* lack a context switch' \
	listing 'sched_switch: a:7 [1] S ==> b:8 [1]' 'sched_switch: a:7 [1] S ==> b:8 [1]'
for remark in 'LOST 12 EVENTS' '12 EVENTS DROPPED'; do
	tap_refuses "the remark $remark" 0 'skipped 12 events that the tracer itself lost' listing "a: b
CPU:1 [$remark]"
	tap_equal "is not part of an event" "$tap_stdout" "a details=b cpu=1"
done
tap_refuses "lines after a switch are counted" 0 'skipped 2 lines that are part of no event' \
	listing "sched_switch: a:7 [1] S ==> b:8 [1]
one
two"
awk 'BEGIN { print "              sh-7       [001] d..2.     1.000001: a: b"
	for (i = 0; i < 2000; i++) printf "%1023s\n", "x" }' >"$text"
tap_refuses "and so are those past the first MiB of an event" 0 'skipped 977 lines' \
	rawclock merge --to ftrace "$text"

for name in ftrace ftrace-noirq ftrace-pipe ftrace-tgid trace-cmd; do
	tap_equal "$name.txt: threads with names that look like headers" \
		"$(rawclock merge --to ftrace "$printed/$name.txt" 2>/dev/null |
			sed -n '3,8s/^[^[]*\[\(.*\) [0-9]*\] sched_process_exit.*/\1/p')" "Web Content
a-1 [002] 3.5:
7 1.000000: x"
done
tap_match "the latency layout" "$(rawclock merge --to ftrace "$printed/trace-cmd-latency.txt" 2>&1)" \
	'^15.892194158 .* \[plain 139\] sched_process_exit details=comm=plain pid=139 prio=120 cpu=0$'
tap_match "an instance, and a stack" "$(rawclock merge --to ftrace "$printed/trace-cmd-instance.txt" 2>&1)" \
	'^35.952144347 .* \[thread 171\] kernel_stack details=<stack trace >.n=> trace_event_raw'
tap_match "function_graph" "$(rawclock merge --to ftrace "$printed/ftrace-graph.txt" 2>&1)" \
	'^12.156304000 .* \[plain 217\] __task_pid_nr_ns\(\); details=.* 12.032 us .* cpu=1$'
printf '%s\n' '<!DOCTYPE html>' '<script class="trace-data" type="application/text">' \
	'              sh-7       [001] .....     1.000001: tracing_mark_write: B|7|draw' \
	'              sh-7       [001] .....     1.000003: tracing_mark_write: E' '</script>' >"$text"
tap_match "systrace's HTML" "$(rawclock merge --to ftrace "$text" 2>&1)" '\[sh 7\] draw \(0.000002000 s\)'

printf '\027\010\104tracing6' >"$scratch/trace.dat"
tap_refuses "trace-cmd is missing" 1 'trace.dat: reading it needs trace-cmd, .* install the package' \
	env PATH="$scratch" "$BUILD/bin/rawclock" merge "$scratch/trace.dat"
tap_done
