#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The picture has what was observed, and no more: gaps, the edges of a window,
# flame graphs, processes that share a pid, and the arrows of one launch.
. selftests/merge/lib.sh

ms=1000000
runs="select ts / $ms, iif(dur < 0, 'open', dur / $ms), cpu, tid from sched
	join thread using (utid) where tid and dur order by ts, cpu"

# states TID...: those that have a length. "open" is Perfetto's word for none known.
states() {
	echo "select tid, ts / $ms, iif(dur < 0, 'open', dur / $ms), state from thread_state
		join thread using (utid) where tid in ($1) and dur order by tid, ts"
}

# sched FILE <ROWS: ftrace's text. A row is "SECONDS CPU PREV STATE NEXT", where a
# thread is NAME:TID and the STATE "wakes" makes a waking. Other rows are copied.
sched() {
	awk '!/^[0-9]/ { print; next }
	{
		split($3, prev, ":")
		split($5, to, ":")
		printf "%16s-%-7d [%03d] d..2. %.6f: ", prev[1], prev[2], $2, $1
		if ($4 == "wakes")
			printf "sched_waking: comm=%s pid=%d prio=120 target_cpu=%03d\n", to[1], to[2], $2
		else if (NF == 4)
			print $4 ": x"
		else
			printf "sched_switch: %s [120] %s ==> %s [120]\n", $3, $4, $5
	}' >"$scratch/$1"
}

# draw NAME ARGUMENT...: as merge_trace, with all inputs on one clock. Perfetto
# counts a gap as lost data, but must have no other complaint.
draw() {
	name=$1
	shift
	for argument; do
		shift
		[ ! -e "$scratch/$argument" ] || set -- "$@" --from raw
		[ ! -e "$scratch/$argument" ] || argument=$scratch/$argument
		set -- "$@" "$argument"
	done
	rm -f "$trace"
	tap_run rawclock merge -o "$trace" --to raw "$@"
	summary=$tap_stderr
	tap_equal "$name: merges" "$tap_status" 0
	load_trace "$trace"
	sql_equal "$name: no import error" "select name from stats where value > 0 and
		severity != 'info' and name != 'mismatched_sched_switch_tids'" ""
}

# program FILE PID [NAME [TID [THREAD-NAME]]]: a slice, called FILE, from 100 to 109 s.
program() {
	printf '[{"ph":"M","name":"%s_name","pid":%d,"tid":%d,"args":{"name":"%s"}},' \
		process "$2" "$2" "${3:-}" >"$scratch/$1"
	printf '{"ph":"M","name":"thread_name","pid":%d,"tid":%d,"args":{"name":"%s"}},
		{"ph":"X","name":"%s","pid":%d,"tid":%d,"ts":100000000,"dur":9000000}]\n' \
		"$2" "${4:-$2}" "${5:-}" "$1" "$2" "${4:-$2}" >>"$scratch/$1"
}

sched missing <<'END'
101 0 app:50 S sshd:60
108 0 app:50 S bash:70
108.001 0 bash:70 S app:50
108.002 0 app:50 wakes sshd:60
108.003 0 app:50 S sshd:60
108.004 0 sshd:60 S swapper:0
END
draw "a missing switch" missing
sql_equal "leaves a gap on the CPU" "$runs" "108000|1|0|70
108001|2|0|50
108003|1|0|60"
sql_equal "which is no idle time" "select count(*) from sched where dur > 1000 * $ms" 0
sql_equal "and in the states of both threads" "$(states 50,60)" "50|101000|open|S
50|108000|1|S
50|108001|2|Running
50|108003|open|S
60|101000|open|I
60|108003|1|Running
60|108004|open|S"
tap_match "it is counted" "$summary" 'skipped 1 stretches of a CPU that lack a context switch'
tap_equal "with no warning" "$(echo "$summary" | grep -c warning)" 0

sched lost <<'END'
101 0 app:50 S sshd:60
101 1 swapper:0 R cat:80
101.5 0 sshd:60 irq
CPU:0 [LOST 12 EVENTS]
107 0 sshd:60 irq
108 0 sshd:60 S app:50
108 1 cat:80 S swapper:0
END
draw "lost events" lost
sql_equal "end the run of their CPU where it was last seen" "$runs" "101000|500|0|60
101000|7000|1|80"

program step 10
sched short <<'END'
100 0 b:11 D a:10
101 1 c:12 R+ d:13
102 1 d:13 irq
END
draw "another input goes on" short step
sql_equal "the runs end with their own" "$runs" "100000|2000|0|10
101000|1000|1|13"
sql_equal "and so do the states" "$(states 11,12)" "11|100000|2000|D
11|102000|open|I
12|101000|1000|R+
12|102000|open|I"
sched later <<'END'
105 0 swapper:0 R b:11
106 0 b:11 S swapper:0
END
draw "two recordings" short later
sql_equal "nothing lasts from one to the other" "select count(*) from thread_state
	where dur > 2000 * $ms" 0
sched overlap <<'END'
100.5 0 e:14 S f:15
105 0 f:15 S e:14
END
draw "two that overlap and disagree" short overlap
sql_equal "no run is taken over" "$runs" "100000|2000|0|10
101000|1000|1|13
105000|open|0|14"
sched own <<'END'
100 0 a:10 wakes kworker:7
100.5 0 a:10 S kworker:7
103 1 a:10 S other:8
104 1 a:10 irq
END
draw "only one thread is traced" own step
sql_equal "the others get no time" "select count(*) from thread_state where dur > 0" 0

sched window <<'END'
100 0 b:11 S a:10
100.5 1 c:12 D d:13
102 0 a:10 S b:11
102.5 0 b:11 wakes c:12
102.9 0 b:11 S a:10
103.1 0 a:10 S b:11
108 1 d:13 S c:12
109 0 b:11 S a:10
END
printf '[%s{}]' "$(printf '{"ph":"C","name":"n","pid":10,"ts":%d000000,"args":{"v":%d}},' \
	100 1 100 2 102 3 104 4)" | sed 's/,{}//' >"$scratch/counter"
draw "a window" --start 1 --end 3 window step counter
sql_equal "has the runs at its edges, up to the next switch" "$runs" "101000|1000|0|10
101000|2100|1|13
102000|900|0|11
102900|200|0|10"
sql_equal "and the states" "$(states 12)" "12|101000|1500|D
12|102500|600|R
12|103100|open|I"
sql_equal "and a counter's value" "select ts / $ms, value from counter" "101000|2
102000|3"
tap_match "what lies outside is counted" "$(summary_row "$scratch/window")" ' --from 3 5 '
draw "a window with no switch" --start 4 --end 5 window
sql_equal "has its runs too" "$runs" "104000|4000|0|11
104000|4000|1|13"
tap_equal "but lists no event from outside" \
	"$(rawclock merge --to raw --start 4 --end 5 --from raw "$scratch/window" 2>/dev/null)" ""

# perf FILE <ROWS: perf's text, where a row is "SECONDS CPU TID REST", or "-" for CPU.
perf_text() {
	awk '/^#/ { print; next }
	{
		printf "%16s %5d/%-5d %s %.9f: ", "app", $3 < 0 ? -1 : 50, $3,
			$2 == "-" ? "" : sprintf("[%03d]", $2), $1
		sub(/^[^ ]* [^ ]* [^ ]* /, "")
		print
	}' >"$scratch/$1"
}

for release in '' 4.9.0-1-amd64 6.12.3; do
	perf_text states <<-END
	#${release:+ os release : $release}
	100 0 50 sched:sched_switch: app:50 [120] I ==> b:51 [120]
	101 0 51 sched:sched_switch: b:51 [120] R+ ==> c:52 [120]
	102 0 52 sched:sched_switch: c:52 [120] P ==> app:50 [120]
	END
	draw "the release '$release'" states
	sql_equal "is that of the trace" "select coalesce(max(str_value), '') from metadata
		where name = 'system_release'" "$release"
	sql_equal "and does not change the states" "select state from thread_state
		where state != 'Running' order by ts" "I
R+
P"
done

perf_text notes <<'END'
100 1 50 PERF_RECORD_SWITCH IN
101 1 50 PERF_RECORD_SWITCH OUT preempt
102 0 50 PERF_RECORD_SWITCH IN
103 0 50 PERF_RECORD_SWITCH OUT
104 0 51 PERF_RECORD_SWITCH IN
105 0 51 1 cycles: 10 f (/a)
107 0 50 PERF_RECORD_SWITCH IN
108 0 50 PERF_RECORD_SWITCH OUT
END
draw "perf's notes of switches" notes
sql_equal "give states, and a thread that exits runs until its last sample" "$(states 50,51)" \
	"50|100000|1000|Running
50|101000|1000|R+
50|102000|1000|Running
50|103000|4000|S
50|107000|1000|Running
50|108000|open|S
51|104000|1000|Running
51|105000|open|I"
sed -i 's/\[00.\]//' "$scratch/notes"
draw "with no CPU" notes
sql_equal "they are slices" "select ts / $ms, dur / $ms, name from slice order by ts, dur desc" \
	"100000|1000|running
101000|1000|runnable
102000|1000|running
103000|4000|waiting
104000|1000|running
107000|1000|running"
sql_equal "and on no CPU" "select count(*) from sched" 0
perf_text wide <<'END'
100 0 50 PERF_RECORD_SWITCH_CPU_WIDE IN prev pid/tid: 0/0
101 0 50 sched:sched_switch: app:50 [120] D ==> app:51 [120]
101.001 0 50 PERF_RECORD_SWITCH_CPU_WIDE OUT next pid/tid: 50/51
101.002 0 51 PERF_RECORD_SWITCH_CPU_WIDE IN prev pid/tid: 50/50
102 0 -1 PERF_RECORD_SWITCH_CPU_WIDE OUT next pid/tid: 0/0
END
draw "notes of a whole CPU, and tracepoints" wide
sql_equal "tell each switch once" "$(states 50,51)" "50|100000|1000|Running
50|101000|open|D
51|101000|1000|Running
51|102000|open|X"

graphs="select p.name, count(distinct perf_session_id), count(*) from perf_sample
	join thread using (utid) join process p using (upid) group by upid order by 1"
perf_text two <<'END'
104 - 50 1 page-faults: 10 touch (/a)
104.1 - 50 5000000 cpu-clock: 10 compute (/a)
104.2 - 51 1 page-faults: 10 touch (/a)
END
echo '104.3 1 50 5000000 cpu-clock: 10 compute (/a)' | perf_text more
draw "two events and two files" two more
sql_equal "have a flame graph each" "$graphs" "app|1|1
app 50: cpu-clock ($scratch/more)|1|1
app 50: page-faults ($scratch/two)|1|2"
sql_equal "no counter climbs" "select count(*) from counter where value" 0
tap_equal "only the sample that has a CPU names one" \
	"$(protoc --decode_raw <"$trace" | sed -n '/^  66 {/{n;s/^ *1: //p;}')" 1
perf_text hybrid <<'END'
104 - 50 1212775 cpu_core/cycles:P/: 10 work (/a)
104.1 - 50 1212775 cpu_atom/cycles:P/: 10 work (/a)
104.2 - 50 1212775 cpu_core/cycles/P: 10 work (/a)
END
printf '%16s 50/50 18446744069.414584320: 1000000 offcpu-time: \n\t%16s read (/a)\n' app 10 \
	>>"$scratch/hybrid"
draw "a hybrid CPU, and time off it" hybrid
sql_equal "each event has its sample" "select count(*) from perf_sample" 3
tap_match "the one with no time is counted" "$summary" 'skipped 1 records with no time'

# programs SAME NAME-1 NAME-2 [THREAD-NAME]: whether two programs of pid 7 are one.
programs() {
	program first 7 "$2" 7 "${4:-}"
	program second 7 "$3"
	draw "$2 and $3" first second
	sql_equal "are $1 process" "select iif(count(distinct upid) = 1, 'one', 'not one')
		from thread_slice" "$1"
}

programs "not one" frontend database
programs "not one" Browser Renderer
programs one python /usr/bin/python3.11
programs one python MainProcess
programs one python pt_main_thread "thread 7 (pt_main_thread)"

sched kernel <<'END'
100 0 swapper:0 R kworker/0:7
101 0 kworker/0:7 I sshd:8
102 0 sshd:8 S sh:9
103 0 sh:9 irq
104 0 launcher:9 S a-very-long-nam:10
105 0 a-very-long-nam:10 S chrome:11
106 0 chrome:11 S swapper:0
END
program contained 7
program other 8 python
program renamed 9 python
program long 10 a-very-long-name-indeed
program role 11 Renderer
draw "programs and the kernel" contained other renamed long role kernel
sql_equal "share a thread unless its name rules that out" "select name from thread_slice
	where dur and utid in (select utid from sched) order by 1" "long
renamed
role"
printf '%16s %d/%d 104.000000: 1 cycles: 10 f (/a)\n' clang 50 50 clang 51 51 >"$scratch/build"
program total 50 clang 51
draw "a thread id that is invented" build total
sql_equal "does not split its process" "select pid, tid = 51, upid in (select upid from perf_sample
	join thread using (utid)) from thread_slice" "50|0|1"

json graph.json <<'END'
X 7 7 10 launch "dur": 8
s 7 7 10 ac2g "id": 1
X 7 9 20 k1 "dur": 5
f 7 9 20 ac2g "id": 1, "bp": "e"
X 7 9 40 k2 "dur": 5
f 7 9 40 ac2g "id": 1, "bp": "e"
X 7 9 60 k3 "dur": 5
f 7 9 60 ac2g "id": 1, "bp": "e"
X 7 7 70 again "dur": 8
s 7 7 70 ac2g "id": 1
X 7 9 80 k4 "dur": 5
f 7 9 80 ac2g "id": 1, "bp": "e"
END
merge_trace "a launch of a graph" "$scratch/graph.json"
sql_equal "has an arrow to each kernel" "select a.name || '>' || b.name from flow
	join slice a on a.id = slice_out join slice b on b.id = slice_in order by b.ts" "launch>k1
launch>k2
launch>k3
again>k4"

# record NAME OPTION...: merge perf's notes of a shell that sleeps for 30 ms.
record() {
	name=$1
	shift
	perf record -q -N -o "$scratch/perf.data" -e cpu-clock --switch-events "$@" \
		sh -c 'sleep 0.03; true' 2>"$scratch/error" || {
		tap_skip "$name" "perf record fails here: $(head -n 1 "$scratch/error")"
		return 1
	}
	tap_check "$name: merges" rawclock merge --to perf -o "$trace" "$scratch/perf.data"
	load_trace "$trace"
}

asleep="select count(*) > 0 from thread_state join thread using (utid)
	where name = 'sleep' and state = 'S' and dur > 25 * $ms"
record "real perf" && sql_equal "sleep waits" "select count(*) > 0 from slice
	where name = 'waiting' and dur > 25 * $ms" 1
record "real perf with CPUs" --sample-cpu && sql_equal "sleep sleeps" "$asleep" 1
record "real perf of all CPUs" -a && sql_equal "sleep sleeps" "$asleep" 1
tap_done
