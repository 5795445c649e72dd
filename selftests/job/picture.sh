#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What Perfetto makes of a job: who waits for whom, the ranks' processes, logs and clocks.
. selftests/merge/lib.sh

run=$scratch/run
mkdir "$run"

# rank NUMBER HOST START...: pid 7 with a worker, and an all-reduce from each START,
# in microseconds, to the next full millisecond.
rank() {
	number=$1 host=$2
	shift 2
	{
		echo 'X 9 9 1 fetch "dur": 5'
		echo 'X 7 7 0 forward "dur": 5'
		echo 'X 7 8 6 backward "dur": 5'
		echo 'X "Spans" "Profiler" 0 span "dur": 3000'
		echo 'M 7 7 0 process_name "args": {"name": "python"}'
		echo 'M 9 9 0 process_name "args": {"name": "worker"}'
		for start; do
			echo "X 0 20 $start ncclDevKernel_AllReduce \"cat\": \"kernel\"," \
				"\"dur\": $((1000 - start % 1000)), \"args\": {\"Collective name\": \"allreduce\"," \
				"\"Process Group Name\": \"0\", \"Group size\": 3, \"Seq\": $((start / 1000 + 1))}"
		done
	} | json "run/rank$number.json" "\"distributedInfo\": {\"rank\": $number}, \"host_name\": \"$host\""
}

# Rank 10 is late for the first, rank 0 for the second, and nobody for the third.
rank 0 north 100 1990 2990
rank 2 north 300 1200 2990
rank 10 south 990 1500 2990

# Levels count from verbose, which is 2. The tag of a message is its file and row.
# A made-up pid shows as 99.
logs="select replace(tag, '$run/', ''), prio, substr(process.name, 1, 15), min(pid, 99)
	from android_logs
	join thread using (utid) join process using (upid) order by 1"
arrows="select r.name, a.name, a.ts - $EPOCH, a.dur, s.name, b.name, b.ts - $EPOCH, b.dur from flow
	join slice a on a.id = slice_out join track r on r.id = a.track_id
	join slice b on b.id = slice_in join track s on s.id = b.track_id order by b.ts"
marks="select process.name, ts - $EPOCH, extract_arg(slice.arg_set_id, 'debug.wait'),
	extract_arg(slice.arg_set_id, 'debug.last rank') from slice
	join process_track t on t.id = track_id join process using (upid) where slice.name glob 'nccl*'"

merge_trace "a job" "$run"
sql_equal "arrows run from the last rank to each wait, also between hosts" "$arrows" \
	"rank 10 (south)|rank 10 is late|100000|890000|rank 00 (north)|waits for rank 10|100000|890000
rank 10 (south)|rank 10 is late|100000|890000|rank 02 (north)|waits for rank 10|300000|690000
rank 00 (north)|rank 0 is late|1200000|790000|rank 02 (north)|waits for rank 0|1200000|790000
rank 00 (north)|rank 0 is late|1200000|790000|rank 10 (south)|waits for rank 0|1500000|490000"
sql_equal "each collective has its wait, and the last rank if there is one" "$marks order by 1, 2" \
	"rank 00: python (north)|100000|890000|10
rank 00: python (north)|1990000|0|0
rank 00: python (north)|2990000|0|NULL
rank 02: python (north)|300000|690000|10
rank 02: python (north)|1200000|790000|0
rank 02: python (north)|2990000|0|NULL
rank 10: python (south)|990000|0|10
rank 10: python (south)|1500000|490000|0
rank 10: python (south)|2990000|0|NULL"
tap_match "so has the listing" "$(rawclock merge "$run" 2>/dev/null)" \
	'000300000 .*rank2.json .* wait=690000 last rank=10$'
sql_equal "the GPU and the spans are in the rank's main process" \
	"select t.name, count(distinct upid), max(pid) from process_track t join process using (upid)
	where t.id in (select track_id from slice) group by 1" "GPU 0: stream 20|3|7
Spans: Profiler|3|7"
sql_equal "ranks with equal pids keep their threads and their workers" \
	"select process_name, pid, group_concat(tid) from (select * from thread_slice order by tid)
	group by upid order by 1" "rank 00: python (north)|7|7,8
rank 00: worker (north)|9|9
rank 02: python (north)|7|7,8
rank 02: worker (north)|9|9
rank 10: python (south)|7|7,8
rank 10: worker (south)|9|9"

# Only newer versions of Perfetto read the places, so they are taken from the bytes.
places() {
	protoc --decode_raw <"$trace" |
		awk '/^    12: / { place = $2 } /^      6: "/ && place { print place, $0; place = "" }' |
		LC_ALL=C sort | cut -d '"' -f 2
}
tap_equal "the ranks are placed in order, each before its children" "$(places)" "rank 00: python (north)
rank 00: worker (north)
rank 02: python (north)
rank 02: worker (north)
rank 10: python (south)
rank 10: worker (south)"
tap_match "and the root asks for that order" "$(protoc --decode_raw <"$trace")" '^    19: 1$'
tap_check "an earlier output is still recognised" rawclock merge -o "$trace" "$run"

merge_trace "without the late rank" --rank 0,2 "$run"
sql_equal "only the arrow between the others is left" "select count(*) from flow" 1
sql_equal "but they still name it" "$marks and ts = $EPOCH + 300000" "rank 02: python (north)|300000|690000|10"
merge_trace "the late rank alone" --rank 10 "$run"
merge_trace "a window that ends before the late rank comes" --end 1700000000.0005 "$run"
sql_equal "has the waits, and no arrow" "select name, (select count(*) from flow) from slice
	where name like '%rank%'" "waits for rank 10|0
waits for rank 10|0"

# Rank 1 is late for two groups at once, and they overlap in part.
for number in 0 1; do
	for call in "a 20 $((100 + 500 * number))" "b 21 $((300 + 500 * number))"; do
		# shellcheck disable=SC2086
		set -- $call
		echo "X 0 $2 $3 ncclDevKernel_AllReduce \"cat\": \"kernel\", \"dur\": $((1000 - $3))," \
			"\"args\": {\"Collective name\": \"allreduce\", \"Process Group Name\": \"$1\", \"Seq\": 1}"
	done | json "groups$number.json" "\"distributedInfo\": {\"rank\": $number}, \"host_name\": \"north\""
done
merge_trace "two groups" "$scratch"/groups?.json
sql_equal "waits that overlap keep their lengths" "$arrows" \
	"rank 1|rank 1 is late|100000|500000|rank 0|waits for rank 1|100000|500000
rank 1|rank 1 is late|300000|500000|rank 0|waits for rank 1|300000|500000"

for pid in 11 12; do
	echo "X $pid $pid $((pid * 100 - 1000)) gloo:all_reduce \"cat\": \"user_annotation\", \"dur\": $((2000 - pid * 100))" |
		json "pid$pid.json" '"host_name": "north"'
done
merge_trace "processes with no rank" "$scratch"/pid1?.json
sql_equal "go by their pids" "select name, extract_arg(arg_set_id, 'debug.last rank') from slice order by 1" \
	"gloo:all_reduce|pid 12
gloo:all_reduce|pid 12
pid 12 is late|NULL
waits for pid 12|NULL"

# The clock of south is a second ahead. Times in whole microseconds add 1 us to each bound.
sed -i "s/$EPOCH/$((EPOCH + 1000000000))/" "$run/rank10.json"
merge_trace "a clock that is off" "$run"
sql_equal "the trace holds each input's clock, correction and bounds" \
	"select replace(name, '$run/', ''), ifnull(str_value, int_value / 1000) from metadata
	where name glob '*rawclock.clock' or name glob '*rank10.json' order by 1" \
	"cr-rawclock.bound.rank10.json|1
cr-rawclock.clock|realtime
cr-rawclock.clock.rank10.json|realtime
cr-rawclock.correction.rank10.json|-1000000
cr-rawclock.host_bound.rank10.json|12"
clock="select int_value from metadata where name = 'trace_time_clock_id'"
sql_equal "it names realtime as its own" "$clock" 1
sql_equal "which moves no time" "select start_ts - $EPOCH, end_ts - $EPOCH from trace_bounds" "0|3000000"
merge_trace "and is not corrected" --no-align "$run"
sql_equal "no correction is claimed" "select int_value from metadata where name glob '*correction*rank10.json'" 0
sed -i "s/$((EPOCH + 1000000000))/$EPOCH/" "$run/rank10.json"
echo '1000.5 tick' >"$scratch/mono.log"
merge_trace "a monotonic log" --from mono "$scratch/mono.log"
sql_equal "names that clock" "select ($clock), ts from slice" "3|1000500000000"

# line LEVEL PID [PREFIX]: as glog writes it.
line() {
	echo "${3:-}${1}20231114 22:13:20.001000 $2 train.py:10] text"
}
export TZ=UTC
{
	line W 7
	line E 9
	line I 8
	line I 555
} >"$run/rank2.log"
{
	line I 7
	line W 7 '[rank10]:'
	line F 9 '[rank0]:'
} >"$run/all.log"
line I 555 >"$run/rank5.log"
merge_trace "logs" "$run"
sql_equal "a line goes to the process of its rank and its pid, with its level" "$logs" \
	"all.log:1|4|Logs (north)|99
all.log:2|5|rank 10: python|7
all.log:3|7|rank 00: worker|9
rank2.log:1|5|rank 02: python|7
rank2.log:2|6|rank 02: worker|9
rank2.log:3|4|rank 02: python|7
rank2.log:4|4|rank 02: python|7
rank5.log:1|4|rank 05 (north)|99"

{
	line I 9
	line I 555
} >"$run/all.log"
merge_trace "one host" "$run/rank0.json" "$run/all.log"
sql_equal "a pid is enough, unless nobody knows it" "$logs" "all.log:1|4|worker|9
all.log:2|4|Logs|99"
merge_trace "two containers" "$run/rank0.json" "$run/rank2.json" "$run/all.log"
sql_equal "or two do" "select distinct substr(process_name, 1, 4) from thread_slice where name like '%text'" Logs

# The kernel of north sees rank 0 fork 20, and that fork 21. 30 is another's child.
while read -r pid child; do
	printf '%16s-%-7d (%7d) [000] ..... 1700000000.%06d: sched_process_fork: %s\n' python "$pid" "$pid" \
		"$child" "comm=python pid=$pid child_comm=python child_pid=$child"
done >"$scratch/kernel.txt" <<-END
	7 20
	20 21
	29 30
	21 40
	30 41
END
for pid in 20 21 30; do
	echo "X $pid $pid 50 work \"dur\": 5"
done | json children.json
merge_trace "forks" "$run/rank0.json" --from realtime "$scratch/kernel.txt" "$scratch/children.json"
tap_equal "what a rank forks is placed after it" "$(places | wc -l)" 4

# A kernel's pids need a machine of their own, from which no flow could leave.
merge_trace "a host with a kernel's trace" --from realtime "$scratch/kernel.txt" "$run"/rank*.json "$run/rank2.log"
sql_equal "has the same arrows" "select count(*) from flow" 4
sql_equal "and the same logs" "select count(*) from android_logs join thread using (utid)
	join process using (upid) where process.name glob 'rank 02*'" 4
tap_done
