#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Chrome and PyTorch JSON in rawclock merge.
. selftests/merge/lib.sh

phases=selftests/merge/samples/chrome-phases.json
gpu=selftests/merge/samples/chrome-gpu.json
pytorch=selftests/convert/samples/pytorch.json
arrows="select a.name, b.name from flow join slice a on a.id = slice_out
	join slice b on b.id = slice_in order by b.ts, a.ts"

# args_of CONDITION: a query for the args of the slices that meet it.
args_of() {
	echo "select substr(key, 7), value_type, display_value from slice
		join args using (arg_set_id) where $1 and key like 'debug.%' order by key"
}

# places ARGUMENT...: the listing's track and first word for each event but flows.
places() {
	rawclock merge "$@" 2>/dev/null | sed -n '/\] flow /!s/^[^[]*\(\[[^]]*\] [^ ]*\).*/\1/p'
}

merge_trace "every phase" --to monotonic "$phases"
sql_equal "slices and instants" "select ts, dur, name from slice where ts < 60000 order by ts" \
	"10000|20000|outer
20001|15002|overlaps
40000|0|empty
41000|10000|quoted
42000|-1|cut off
43000|-1|no dur
45000|1000|no phase
50000|0|of the thread
51000|0|of the process
52000|0|of all
53000|0|mark"
sql_equal "a thread's slice is on the thread's own track" "select tid, t.parent_id is null
	from thread_slice s join track t on t.id = s.track_id where s.name = 'outer'" "101|1"
sql_equal "the args of a begin and of its end" "$(args_of "name = 'outer' and category = 'app'")" \
	"input|int|1
result|string|done"
sql_equal "other members become args" "$(args_of "name = 'overlaps'")" "tdur|int|3"
# SQL has no unsigned numbers, so it shows 2^64 - 1 as -1.
sql_equal "args of every type, and escapes" "$(args_of "name = 'caf' || char(233, 32, 128512)")" \
	'big|uint|-1
huge|string|18446744073709551616
least|int|-9223372036854775808
list[0][0]|int|4
list[0][1]|string|]
list[1].k|int|2
real|real|-0.0015
text|string|a
"b"
ts|int|1
yes|bool|true'
sql_equal "counters" "select ts, t.name, value, pid from counter
	join process_counter_track t on t.id = track_id join process using (upid) order by ts, t.name" \
	"60000|heap free|0.5|100
60000|heap used|9007199254740992|100
61000|heap b used|-7|100"
sql_equal "asynchronous operations" "select ts / 1000, dur / 1000, s.name, pid from slice s
	join process_track t on t.id = track_id join process using (upid) where category = 'async' order by ts" \
	"100|3|get|100
101|8|get|100
102|0|got a part|100
110|4|end first|100
120|5|crosses|100
130|6|local|100
131|2|local|200
140|7|old|100
141|0|old|100"
sql_equal "flows" "$arrows" "send|relay
send|enclosing
relay|next
post|run"
sql_equal "names that come after the events" "select p.name, t.name from thread t
	join process p using (upid) where tid = 101" "Renderer (Home page)|main"
for skipped in "events with no time" "counter values that are no numbers" "args of flow events" \
	"metadata events other than names" "ends that have no begin"; do
	tap_match "it counts the $skipped" "$summary" "skipped 1 $skipped"
done
tap_equal "the scope of an instant" "$(places --to monotonic "$phases" | grep ' of$')" \
	"[main 101] of
[Renderer (Home page) 100] of
[Global events] of"

tap_equal "pid 1 is both a process and a GPU" "$(places "$gpu")" "[Spans / PyTorch Profiler] PyTorch
[thread 7] aten::mm
[thread 7] cudaLaunchKernel
[python 1 / thread -549452224] cudaMemcpyAsync
[GPU 1 / stream 7] gemm
[GPU 1 / stream 9] copy
[GPU 0 / stream 7] relu"

sed 's/"rank": 0/"rank": 1/; s/alpha/beta/; s/gemm/gemm of 1/; s/cudaLaunchKernel/launch of 1/' "$gpu" |
	gzip >"$scratch/rank1.json.gz"
merge_trace "two ranks" "$gpu" "$scratch/rank1.json.gz"
sql_equal "a base after the events" "select ts, dur from slice where name = 'gemm'" \
	"1798201100000025002|10003"
sql_equal "each rank has its own flows" "$arrows, 1" "cudaLaunchKernel|gemm
launch of 1|gemm of 1
cudaMemcpyAsync|copy
cudaMemcpyAsync|copy"
sql_equal "and its own threads and streams" "select count(distinct track_id) from slice
	where name in ('aten::mm', 'relu')" 4
sql_equal "a GPU is in its rank, which is named for its host" "select p.name, t.name from process_track t
	join process p using (upid) where t.name like '%GPU 0%' order by 1" \
	"rank 0: python (alpha)|GPU 0: stream 7
rank 1: python (beta)|GPU 0: stream 7"
sql_equal "an idle GPU is no process" "select count(*) from process where pid = 2" 0

# Its times have three decimals, so without their points they are nanoseconds.
merge_trace "real PyTorch" "$pytorch"
sql_equal "every slice is exact" "select ts - 1790857026000000000, dur from slice where dur > 0 order by ts" \
	"$(mawk -F '[ ,]+' '$2 == "\"ts\":" { ts = $3 } $2 == "\"dur\":" { print ts "|" $3 }' "$pytorch" |
		sed 's/\.//g; s/|0*/|/' | sort -n)"
sql_equal "from forward to backward" "$arrows" "aten::sum|SumBackward0
aten::mul|MulBackward0"

# first_time JSON [OPTION...]
first_time() {
	printf '%s\n' "$1" >"$scratch/in.json"
	shift
	rawclock merge "$@" "$scratch/in.json" | sed -n '1s/ .*//p'
}
events='"traceEvents":[{"ph":"i","ts":5.001,"args":{"due":1798201100000006}}]'
tap_run first_time "{$events,\"viztracer_metadata\":{\"baseTimeNanoseconds\":1798201100000000000}}"
tap_equal "VizTracer needs no log" "$tap_stdout" 1798201100.000005001
tap_equal "and a time in args is no cause for a warning" "$(echo "$tap_stderr" | grep -c warning)" 0
tap_run first_time "{$events,\"beginningOfTime\":1798201100000000}"
tap_equal "nor does clang" "$tap_stdout" 1798201100.000005001
tap_run first_time '[{"ph":"i","ts":1798201100000005.001}' --offset 2
tap_equal "Unix time in ts, with --offset" "$tap_stdout" 1798201102.000005001
tap_refuses "a counter with no value" 0 'skipped 1 counter events with no value' \
	first_time '[{"ph":"C","ts":1,"name":"n","args":{}}]' --to monotonic
tap_refuses "an embedded trace" 0 'skipped 1 traces in systemTraceEvents' \
	first_time "{$events,\"systemTraceEvents\":\"x\"}" --to monotonic
tap_refuses "a table of stacks" 0 'skipped 2 frames .* in stackFrames' \
	first_time "{$events,\"stackFrames\":{\"1\":{\"name\":\"f\"},\"2\":{}}}" --to monotonic
printf '[{"ph":"i","ts":1,"args":{"a": [\r\n 1, "b \\" c"\r\n]}}]' >"$scratch/in.json"
tap_match "an arg loses only its layout" "$(rawclock merge --to monotonic "$scratch/in.json" 2>&1)" \
	' a=\[1,"b \\+" c"\]$'

# The times in args follow ts. Here realtime is 1700000000 s where monotonic is 1000.02 s.
mklog run.rclog 'snap run:10000 snap'
# moved NAME ARGS [OPTION...]: the args of an event at monotonic 1001 s, in the listing.
moved() {
	echo "[{\"args\":$2,\"ph\":\"i\",\"ts\":1001e6,\"name\":\"$1\"}]" >"$scratch/in.json"
	shift 2
	rawclock merge --log "$scratch/run.rclog" "$@" "$scratch/in.json" | cut -d ' ' -f 7-
}
tap_equal "a time in args moves as in convert" \
	"$(moved ResourceFinish '{"data":{"finishTime":1002.27,"networkTime":0}}' 2>/dev/null)" \
	'data={"finishTime":1700000002.25,"networkTime":0}'
tap_equal "with --offset too" "$(moved clock_sync '{"issue_ts":1000020000}' --offset 1 2>/dev/null)" \
	issue_ts=1700000001000000
tap_equal "and keeps digits that a double would lose" \
	"$(moved clock_sync '{"issue_ts":1000020000.001}' 2>/dev/null)" issue_ts=1700000000000000.001
tap_equal "in other events it is no time" "$(moved own '{"issue_ts":7}' 2>/dev/null)" issue_ts=7
tap_run moved clock_sync '{"issue_ts":-1}'
tap_equal "one outside the log is left out, and its event stays" "$tap_stdout" issue_ts=null
tap_match "it is counted" "$tap_stderr" 'skipped 1 times in args that cannot be converted'

echo '[{"ph":"X","ts":1001e6,"dur":0,"name":"a"},{"ph":"i","ts":1001e6,"name":"b"},
	{"ph":"X","ts":1001e6,"dur":0,"name":"c"}]' >"$scratch/in.json"
tap_equal "events that tie keep their order on any clock" \
	"$(places --log "$scratch/run.rclog" "$scratch/in.json" | sed 's/.* //' | xargs)" "a b c"

echo '[{"ph":"i","ts":1,"pid":5,"tid":6,"name":"a"},{"ph":"i","ts":2,"tid":5,"name":"b"}]' >"$scratch/in.json"
tap_equal "a tid with no pid is no process" "$(places --to monotonic "$scratch/in.json")" \
	"[thread 6] a
[process / thread 5] b"

# known_from JSON [OPTION...]: the clock in the closing table, and how it is known.
known_from() {
	first_time "$@" 2>&1 | sed -n 's/.*in\.json  *chrome  *\([a-z ]*[a-z]\).*/\1/p' | tr -s ' '
}
for category in v8 node,node.async_hooks devtools.timeline fee; do
	tap_equal "the category $category shows the clock" \
		"$(known_from "[{\"ph\":\"i\",\"cat\":\"$category\",\"ts\":1001e6}]" --to monotonic)" "monotonic the file"
done
tap_equal "another does not" "$(known_from '[{"ph":"i","cat":"app","ts":1001e6}]' --to monotonic)" "monotonic default"
tap_equal "Unix times count more than the producer" \
	"$(known_from '{"traceEvents":[{"cat":"v8","ts":1798201100e6}],"metadata":{"clock-domain":"LINUX_CLOCK_MONOTONIC"}}')" \
	"realtime the file"
tap_equal "VizTracer's ts is monotonic, whatever its base says" \
	"$(first_time '{"traceEvents":[{"ts":1001e6}],"viztracer_metadata":{"baseTimeNanoseconds":1699999000.48e9}}' \
		--log "$scratch/run.rclog" --to realtime 2>/dev/null)" 1700000000.980000000
tap_equal "unless --from realtime asks for that" \
	"$(first_time '{"traceEvents":[{"ts":1001e6}],"viztracer_metadata":{"baseTimeNanoseconds":1699999000.48e9}}' \
		--from realtime --to realtime 2>/dev/null)" 1700000001.480000000
bazel='{"otherData":{"output_base":"/o","profile_start_ts":1798201100250},
	"traceEvents":[{"ph":"X","name":"build","pid":1,"tid":30,"ts":-7,"dur":9}]}'
tap_equal "Bazel's base" "$(first_time "$bazel" 2>/dev/null)" 1798201100.249993000

tap_equal "Bazel's ids are made up" "$(places "$scratch/in.json")" "[process 1 / thread 30] build"
echo '{"displayTimeUnit":"ns","metadata":{"highres-ticks":true},"traceEvents":[
	{"ph":"M","pid":701,"name":"process_name","args":{"name":"/host:CPU"}},
	{"ph":"X","pid":701,"tid":12,"ts":1234.5,"dur":10,"name":"f"},{}]}' >"$scratch/in.json"
tap_equal "and so are JAX's" "$(places --from monotonic --offset 0 --to monotonic "$scratch/in.json")" \
	"[/host:CPU / thread 12] f"
echo '{"traceEvents":[{"pid":50,"tid":50,"ph":"X","ts":20e6,"dur":5,"name":"Frontend"},
	{"pid":50,"tid":51,"ph":"X","ts":0,"dur":5,"name":"Total Frontend","args":{"count":1,"avg ms":0}},
	{"pid":50,"tid":549452224,"ph":"X","ts":21e6,"dur":5,"name":"pthread"}],
	"beginningOfTime":1798201100000000}' >"$scratch/in.json"
tap_equal "the tids of clang's sums, and those that Linux cannot give out" "$(places "$scratch/in.json")" \
	"[process 50 / Total Frontend] Total
[thread 50] Frontend
[process 50 / thread 549452224] pthread"

# relative NAME JSON
relative() {
	echo "$2" >"$scratch/in.json"
	tap_refuses "$1 is on no known clock" 1 'in.json: .*--offset' rawclock merge "$scratch/in.json" "$gpu"
}
events='"traceEvents":[{"ph":"i","ts":1001e6}]'
relative JAX "{\"metadata\":{\"highres-ticks\":true},$events}"
relative "Bazel before 8" "{\"otherData\":{\"output_base\":\"/o\",\"profile_finish_ts\":1798201100000},$events}"
relative "Chrome on Windows" "{$events,\"metadata\":{\"clock-domain\":\"WIN_QPC\"}}"
relative "PyTorch with its base cut off" '{"schemaVersion":1,"traceEvents":[{"ph":"i","ts":1001e6}],"baseTime'
relative "clang with its base cut off" '{"traceEvents":[{"ph":"X","ts":2e6,"dur":1},{"ph'
tap_equal "Node.js has no base to lose" \
	"$(known_from '{"traceEvents":[{"ph":"i","cat":"v8","ts":1001e6},{"ph')" "monotonic the file"

# bound JSON [OPTION...]: the end of its row in the closing table.
bound() {
	first_time "$@" 2>&1 | sed -n 's/.*in\.json  *chrome .*  //p'
}
for case in '5:1000' '5.2:100' '5.25:10' '5.251:0'; do
	tap_equal "the resolution of a ts of ${case%:*}" \
		"$(bound "[{\"ts\":${case%:*}},{\"ts\":6}]" --from monotonic --to monotonic)" "${case#*:} ns"
done
# The wall clock steps after the profile, which only PyTorch's own span can show.
mklog step.rclog 'snap run:5000 snap step:60000 snap run:5000 snap'
torch='{"baseTimeNanoseconds":1700000000e9,"traceEvents":[{"ph":"X","cat":"cpu_op","ts":2e6,"dur":1}'
span='{"ph":"X","cat":"Trace","name":"PyTorch Profiler (0)","ts":1e6,"dur":2e6}'
tap_match "PyTorch's bound covers a step that may be in its profile" \
	"$(bound "$torch]}" --log "$scratch/step.rclog" --to monotonic)" '^6[01] s$'
tap_match "but not one outside its span" \
	"$(bound "$torch,$span]}" --log "$scratch/step.rclog" --to monotonic)" '^[0-9]+ [nu]s$'
mklog host.rclog 'snap host:1 run:10000 snap'
for count in 10 10000; do
	{
		echo '{"baseTimeNanoseconds":1699999000e9,"traceEvents":['
		yes '{"ph":"i","ts":9001e6,"name":"an event that is outside the log"},' | head -n $count
		echo '{}],"host_name":"elsewhere"}'
	} >"$scratch/in.json"
	tap_refuses "a host after $count events is known before the first" 1 elsewhere \
		rawclock merge --log "$scratch/host.rclog" --to raw "$scratch/in.json"
done

# kept MEMBERS CATEGORY TS...: the ts of the slices that merge keeps, by their names.
kept() {
	members=$1 category=$2
	shift 2
	for ts; do
		printf '{"ph":"X","cat":"%s","name":"%s","pid":7,"tid":7,"ts":%s,"dur":1},' "$category" "$ts" "$ts"
	done | sed "s/.*/{$members\"traceEvents\":[&{}]}/" >"$scratch/in.json"
	places --to "$clock" "$scratch/in.json" | sed 's/.* //' | xargs
}
clock=realtime now=1798201110e6 base='"baseTimeNanoseconds":1790857026000000000,'
tap_equal "a ts of 0 among Unix times" "$(kept '' kernel $now 0 $now)" "$now $now"
tap_equal "also if it comes first" "$(kept '' kernel 0 0 0 0 0 0 $now)" $now
tap_equal "and with a base" "$(kept "$base" cuda_runtime 0 60e6)" 60e6
tap_equal "any time far from the others" "$(kept '' app 5 $now $now 9e15)" "$now $now"
clock=monotonic
tap_equal "Chrome's ts of 0" "$(kept '' toplevel 0 60e6)" 60e6
tap_equal "a trace that starts at 0" "$(kept '' cpu_op 0 900000)" "0 900000"
tap_equal "even slowly" "$(kept '' app 0 60e6)" "0 60e6"
kept '' app 1e9 1e9 1e9 $now $now $now $now >/dev/null
tap_refuses "a trace on two clocks" 1 'mix two clocks' rawclock merge --to monotonic "$scratch/in.json"
tap_run first_time '[{"ph":"X","ts":0,"dur":1798201110e6},{"ph":"f","ts":0,"id":1},{"ph":"i","ts":1798201110e6}]'
tap_match "such an event is counted" "$tap_stderr" 'skipped 1 events far outside'
tap_match "and so is its flow point" "$tap_stderr" 'skipped 1 flow points far outside'

echo '[{"time":"2026-12-25T12:18:30.25Z","msg":"a"}]' >"$scratch/in.json"
tap_refuses "a list of log records" 1 'log records.*jq -c' rawclock merge "$scratch/in.json"
echo '{"traceEvents":[{"ph":"i"}]}' >"$scratch/in.json"
tap_refuses "events with no times" 1 'none of its events has a ts' rawclock merge "$scratch/in.json"
printf '<script class="trace-data">\n{"traceEvents": []}</script>\n' |
	cat selftests/convert/samples/systrace.html - >"$scratch/in.html"
tap_refuses "JSON beside systrace" 0 'skipped 1 JSON traces beside' \
	rawclock merge --from ftrace --to ftrace "$scratch/in.html"
tap_done
