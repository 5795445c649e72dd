#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What Perfetto makes of a merged trace: slices, flows, logs and who is who.
. selftests/merge/lib.sh

# Slices in no order. Those of thread 1 have many ties, those of thread 2 overlap
# by the hundred, and those of thread 3 nest 600 deep.
awk 'BEGIN {
	srand(1)
	for (i = 0; i < 3000; i++)
		print 1, int(rand() * 300), int(rand() * rand() * 12)
	for (i = 0; i < 3000; i++)
		print 2, int(rand() * 1e6), int(rand() * 1e5)
	for (i = 600; i > 0; i--)
		print 3, i, 2000 - 2 * i
}' >"$scratch/slices"
awk '{ printf "X 7 %d %.3f s%d \"dur\": %.3f\n", $1, $2 / 1000, NR, $3 / 1000 }' \
	"$scratch/slices" | json overlaps.json
merge_trace "overlapping slices" "$scratch/overlaps.json"
sql_equal "each keeps its thread, its start and its length" \
	"select tid || ' ' || (ts - $EPOCH) || ' ' || dur from thread_slice
	order by cast(substr(name, 2) as int)" "$(cat "$scratch/slices")"
sql_equal "and they share lanes" "select count(*) < 400 from track" 1

json pairs.json <<'END'
E 7 7 9 outer "args": {"result": 0}
B 7 7 1 outer "args": {"path": "a\"b\u0000c"}
B 7 7 1 inner
E 7 7 4 inner
B 7 7 4 next
E 7 7 8 next
E 7 8 2 lone
B 7 8 3 unfinished
X 7 9 1 parent "dur": 8
X 7 9 1 child "dur": 3
X 7 9 4 sibling "dur": 5
i 7 9 4 instant
END
merge_trace "begins and ends" "$scratch/pairs.json"
sql_equal "they pair by time, and nest where they can" \
	"select name, ts - $EPOCH, dur, depth from thread_slice order by tid, ts, depth" \
	"outer|1000|8000|0
inner|1000|3000|1
next|4000|4000|1
unfinished|3000|-1|0
parent|1000|8000|0
child|1000|3000|1
sibling|4000|5000|1
instant|4000|0|2"
sql_equal "a slice has the args of both, as valid text" \
	"select key, display_value from args join slice using (arg_set_id) order by key" \
	"debug.path|a\"b$(printf '\357\277\275')c
debug.result|0"
tap_match "an end with no begin is counted" "$summary" 'pairs.json: skipped 1 ends that have no begin'
tap_match "in the table too" "$(summary_row "$scratch/pairs.json")" ' realtime the file 8 1 1000 ns$'

# rank FILE MEMBER: a process that launches kernels on GPU 0, with the same ids.
rank() {
	json "$1" "$2" <<-END
	X 7 7 10 launch-$1 "dur": 5
	s 7 7 12 launch "id": 1
	X "GPU" 3 20 kernel-$1 "dur": 5
	f "GPU" 3 20 launch "id": 1, "bp": "e"
	M 7 7 0 process_name "args": {"name": "python"}
	END
}

arrows="select a.name || '>' || b.name from flow
	join slice a on a.id = slice_out join slice b on b.id = slice_in order by 1"
homes="select distinct process_name, pid, dense_rank() over (order by utid) from thread_slice order by 1"

json flows.json <<'END'
X 7 7 0 outer "dur": 100
X 7 7 10 a "dur": 5
X 7 8 20 b "dur": 20
X 7 8 30 c "dur": 20
X 7 9 60 d "dur": 5
X 7 9 70 e "dur": 5
X 7 7 80 f "dur": 9
X 7 9 82 g "dur": 5
s 7 7 12 one "id": 1
t 7 8 35 one "id": 1
f 7 9 55 one "id": 1
s 7 7 66 one "id": 1
f 7 9 71 one "id": 1, "bp": "e"
s 7 7 84 early "id": 2
f 7 9 82 early "id": 2, "bp": "e"
s 7 8 90 nowhere "id": 3
f 7 9 295 nowhere "id": 4
X 7 7 200 h "dur": 1, "bind_id": 1, "flow_out": true
X 7 9 210 i "dur": 1, "bind_id": 1, "flow_in": true
END
merge_trace "flows" "$scratch/flows.json"
sql_equal "each point finds its slice, in any lane" "$arrows" "a>c
c>d
f>g
h>i
outer>e"
tap_match "points with no slice are counted" "$summary" 'skipped 2 points of flows'

rank a '"distributedInfo": {"rank": 0}'
rank b '"distributedInfo": {"rank": 1}'
merge_trace "two ranks with one pid" "$scratch/a" "$scratch/b"
sql_equal "their flows stay apart" "$arrows" "launch-a>kernel-a
launch-b>kernel-b"
sql_equal "and so do their GPUs" \
	"select count(distinct track_id), count(distinct upid) from slice
	join process_track on process_track.id = track_id where slice.name glob 'kernel*'" "2|2"
sql_equal "and their processes, which keep their pids" "$homes" "rank 0: python|7|1
rank 1: python|7|2"

rank a '"host_name": "north"'
rank b '"host_name": "south"'
rank c '"host_name": "north.example.org"'
merge_trace "hosts that name themselves" "$scratch/a" "$scratch/b" "$scratch/c"
sql_equal "two files of one host share a thread" "$homes" "python (north)|7|1
python (south)|7|2"

rank a
rank b
mklog north.rclog 'snap run:1000 snap'
mklog south.rclog 'snap run:1001 snap'
merge_trace "two logs" --log "$scratch/north.rclog" "$scratch/a" \
	--log "$scratch/south.rclog" "$scratch/b"
sql_equal "are two hosts or containers" "select count(distinct utid), count(distinct upid) from thread_slice" "2|2"
merge_trace "one log named twice" --log "$scratch/north.rclog" "$scratch/a" \
	--log "$scratch/./north.rclog" "$scratch/b"
sql_equal "is one" "$homes" "python|7|1"

echo 'X 5 7 10 contained "dur": 5' | json b
merge_trace "one tid in two processes" "$scratch/a" "$scratch/b"
sql_equal "is two threads" "select name, pid, tid from thread_slice order by 1" "contained|5|7
launch-a|7|7"

# kernel FILE NAME: thread 1, called NAME, runs for 1 us, and thread 7 for 2 us.
kernel() {
	while read -r time prev tid next next_tid; do
		printf '%16s-%-7d [000] d..2. 1000.%06d: sched_switch: %s prev_prio=120 %s next_prio=120\n' \
			"$prev" "$tid" "$time" "prev_comm=$prev prev_pid=$tid" \
			"prev_state=S ==> next_comm=$next next_pid=$next_tid"
	done >"$scratch/$1" <<-END
	10 swapper 0 $2 1
	11 $2 1 python 7
	13 python 7 swapper 0
	END
}

runs="select tid, sum(dur) from sched join thread using (utid) where tid and dur > 0 group by utid order by 1"
kernel host.txt systemd
printf '%s\n' 'X 1 1 10 contained "dur": 5' 'M 1 1 0 process_name "args": {"name": "python"}' | json b
merge_trace "a host and a container" --log "$scratch/north.rclog" "$scratch/a" "$scratch/b" \
	--from raw "$scratch/host.txt"
sql_equal "the kernel's thread 7 is the program's, but its pid 1 is not" \
	"select name, utid in (select utid from sched) from thread_slice order by 1" "contained|0
launch-a|1"
merge_trace "the schedulers of two hosts" --log "$scratch/north.rclog" --from raw "$scratch/host.txt" \
	--log "$scratch/south.rclog" --from raw "$scratch/host.txt"
sql_equal "each has its own CPU 0" "$runs" "1|1000
1|1000
7|2000
7|2000"
merge_trace "one scheduler, traced twice" --to raw --from raw "$scratch/host.txt" \
	--from raw --offset 0.0000001 "$scratch/host.txt"
sql_equal "is drawn once" "$runs" "1|1000
7|2000"

printf '1700000000.000000001 first \377\r\n1700000001.5 second\n  at frame 1\n\n  at frame 2\n\n' \
	>"$scratch/app.log"
echo '1700000001.25 other' >"$scratch/other.log"
trace=$scratch/trace.pftrace.gz
merge_trace "logs, gzipped" "$scratch/app.log" "$scratch/other.log"
tap_check "the trace is compressed" gzip -t "$trace"
sql_equal "each message is in the table of logs, with its continuation" \
	"select ts - $EPOCH, tag, msg from android_logs order by ts" \
	"1|$scratch/app.log:1|1700000000.000000001 first $(printf '\357\277\275')
1250000000|$scratch/other.log:1|1700000001.25 other
1500000000|$scratch/app.log:2|1700000001.5 second
  at frame 1

  at frame 2"
sql_equal "and on its file's track" \
	"select process_name, thread_name, count(*) from thread_slice group by 2" "Logs|$scratch/app.log|2
Logs|$scratch/other.log|1"

# More names than the writer remembers, and more text than the store has in memory.
awk 'BEGIN { for (i = 0; i < 400000; i++) print "i 7 7", (i * 7919) % 400000, "n" (i * 7919) % 400000 % 390000 }' |
	json many.json
trace=$scratch/trace.pftrace
rawclock merge -o "$trace" "$scratch/many.json" 2>/dev/null
load_trace "$trace"
sql_equal "400,000 events in no order keep their names" \
	"select count(*) from slice where name = 'n' || ((ts - $EPOCH) / 1000 % 390000)" 400000
tap_done
