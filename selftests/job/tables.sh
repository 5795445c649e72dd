#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Tables in rawclock merge: numbers become counters, and intervals become slices.
. selftests/merge/lib.sh

export TZ=UTC RAWCLOCK_LOG_FOLDER=''
in=$scratch/in
# Its boottime 2000 is 1798201100.000000123.
log=$BUILD/selftests/convert/steady.rclog

# lists NAME INPUT LISTING LOSS [ARG...]: INPUT and LISTING have printf's escapes. The
# listing has only the last digit of each second, and calls the file "in".
lists() {
	printf '%b' "$2" >"$in"
	name=$1 listing=$3 loss=$4
	shift 4
	tap_run rawclock merge "$@" "$in"
	tap_equal "$name" "$tap_status $(printf '%s\n' "$tap_stdout" |
		sed "s|^[0-9]*\([0-9]\)\.[0-9]* $in |\1 |; s|$in|in|g; s/0* s)/ s)/")" "0 $(printf '%b' "$listing")"
	tap_equal "$name: the loss" "$(printf '%s\n' "$tap_stderr" | sed -n 's/.*: skipped //p')" "$loss"
}

# nvidia-smi --format=csv
a='2026/12/25 12:00:04.000' b='2026/12/25 12:00:05.000'
smi="timestamp, index, utilization.gpu [%], power.draw [W], clocks.current.sm [MHz]
$a, 0, 98 %, 612.31 W, 1980 MHz
$a, 1, 97 %, 598.02 W, 1980 MHz
$b, 0, 41 %, 350.10 W, 1410 MHz
$b, 1, 98 %, 601.77 W, 1980 MHz"
echo "$smi" >"$in"
merge_trace "nvidia-smi" "$in"
sql_equal "three counters for each GPU" "select t.name, group_concat((ts / 1000000000 % 10) || ':' || value, ' ')
	from counter join track t on t.id = track_id group by 1" \
	"GPU 0: clocks.current.sm [MHz]|4:1980.0 5:1410.0
GPU 0: power.draw [W]|4:612.31 5:350.1
GPU 0: utilization.gpu [%]|4:98.0 5:41.0
GPU 1: clocks.current.sm [MHz]|4:1980.0 5:1980.0
GPU 1: power.draw [W]|4:598.02 5:601.77
GPU 1: utilization.gpu [%]|4:97.0 5:98.0"
tap_match "and nothing else" "$(summary_row "$in")" ' 12 0 '
plain=$(rawclock merge "$in" 2>/dev/null)
for change in 's/ \(%\|W\|MHz\)//g' 's/, /;/g; s/\([0-9]\)\.\([0-9]* W\)/\1,\2/' 's/, /\t/g' \
	's/\([^,]*\), \([^,]*\)/\2, \1/' 's/$/\r/' '3s/$/\n/' '3a,,,,'; do
	echo "$smi" | sed "$change" >"$in"
	tap_equal "the same after $change" "$(rawclock merge "$in" 2>/dev/null)" "$plain"
done
lists "a GPU by its name and bus" "name, pci.bus_id, timestamp, fan.speed [%], temperature.gpu
NVIDIA H100, 00000000:1B:00.0, $a, [N/A], 40\nNVIDIA H100, 00000000:43:00.0, $a, [Not Supported], 41\n" \
	'4 [NVIDIA H100 00000000:1B:00.0 / temperature.gpu] 40\n4 [NVIDIA H100 00000000:43:00.0 / temperature.gpu] 41' \
	'2 cells with no value'
lists "by its uuid, with text" "timestamp, uuid, pstate, power.draw [W]\n$a, GPU-1f, P0, 5 W\n" \
	"4 [GPU-1f / power.draw [W]] 5\n4 $a, GPU-1f, P0, 5 W" ''
lists "GPUs that nothing tells apart" "timestamp, name, power.draw [W]\n$a, H100, 5 W\n${a%0}4, H100, 6 W\n$b, H100, 7 W\n" \
	"4 [H100 / power.draw [W]] 5\n4 ${a%0}4, H100, 6 W\n5 $b, H100, 7 W" ''
tap_match "and the cure" "$tap_stderr" 'in:3: .*add index'
lists "a second run with other columns" "timestamp, index, power.draw [W]\n$a, 0, 5\ntimestamp, index, temperature.gpu\n$b, 0, 40\n" \
	'4 [GPU 0 / power.draw [W]] 5\n5 [GPU 0 / temperature.gpu] 40' ''
lists "a first cell that is damaged" "timestamp, power.draw [W]\n$a, ?\n$b, 5 W\n" "4 $a, ?\n5 [in / power.draw [W]] 5" ''
lists "a complaint among the rows" "timestamp, power.draw [W]\n$a, 5 W\nGPU is lost\n" '4 [in / power.draw [W]] 5\n4 GPU is lost' ''
lists "a number that may be cut off" "timestamp, clocks.sm [MHz]\n$a, 1980 MHz\n$b, 19" "4 [in / clocks.sm [MHz]] 1980\n5 $b, 19" ''

# Other tables of numbers.
a=1798200004.5 b=1798200005.5
lists "numbers" "time,loss,lr\n$a,-2,1e-3\n$b,,.5\n" '4 [in / loss] -2\n4 [in / lr] 0.001\n5 [in / lr] 0.5' ''
lists "units that only the cells have" "time,rss\n$a,900 MiB\n$b,1.2 GiB\n" '4 [in / rss [MiB]] 900\n5 [in / rss [GiB]] 1.2' ''
lists "ids are no counters" "time,request_id,index,n\n$a,7,0,1\n" "4 [in / n] 1\n4 $a,7,0,1" ''
lists "nor are these" "time,a,b,c,d\n$a,0x1f,\"1,234\",3 errors,1.2.3\n" "4 $a,0x1f,\"1,234\",3 errors,1.2.3" '1 lines before the first time'
lists "a track for each rank" "n,rank,at\n1,0,$a\n2,1,$a\n" '4 [rank 0 / n] 1\n4 [rank 1 / n] 2' '' --field at
lists "a row that does not fit the header" "time,a,b\n$a,1,2\n$b,1,5,2\n" "4 [in / a] 1\n4 [in / b] 2\n5 $b,1,5,2" ''
lists "a format of logs keeps the rows" "time,n\n$a,1\n" "4 $a,1" '1 lines before the first time' --format plain
lists "a log stays a log" "time,level,ms,message\n$a,INFO,12,\"a,\nb\"\n$b,INFO,13,42\n" \
	"4 $a,INFO,12,\"a,\n4 b\"\n5 $b,INFO,13,42" '1 lines before the first time'

# rocprof
cat >"$in" <<'END'
"Kind","Agent_Id","Kernel_Name","Correlation_Id","Start_Timestamp","End_Timestamp"
"KERNEL_DISPATCH",1,"gemm",1,2010000000000,2010000250000
"KERNEL_DISPATCH",1,"relu",2,2010000300000,2010000310000
END
merge_trace "rocprof" --to realtime --log "$log" --from boottime --field Start_Timestamp,End_Timestamp "$in"
sql_equal "its slices" "select ts, dur, s.name, t.name, extract_arg(arg_set_id, 'debug.Correlation_Id')
	from slice s join track t on t.id = track_id order by ts" "1798201110000000123|250000|gemm|Agent_Id 1|1
1798201110000300123|10000|relu|Agent_Id 1|2"
plain=$(rawclock merge --from boottime --field Start_Timestamp,End_Timestamp "$in" 2>/dev/null)
for field in '' '--field=End_Timestamp,Start_Timestamp' '--field=5,6'; do
	# shellcheck disable=SC2086 # $field may be no word
	tap_equal "the same with '$field'" "$(rawclock merge --from boottime $field "$in" 2>/dev/null)" "$plain"
done
tap_refuses "its clock must be named" 1 '--from' rawclock merge "$in"
lists "its first version" 'Index,KernelName,gpu-id,DispatchNs,BeginNs,EndNs\n0,"f<int, 2>",3,900,1000000000,1500000000\n' \
	'1 [in / GPU 3] f<int, 2> (0.5 s) Index=0 gpu-id=3 DispatchNs=900' '' --from boottime
lists "calls are on their thread" 'Function,Process_Id,Thread_Id,Start (us),End (us)\nhipMalloc,7,8,1000000,1250000\n' \
	'1 [thread 8] hipMalloc (0.25 s) Process_Id=7 Thread_Id=8' '' --from boottime
lists "any two times" "what,sent,seen,code\nping,$a,$b,007\n" '4 [in] ping (1. s) what=ping code=007' '' --field sent,seen
lists "an interval that is damaged" "name,start,end\na,$b,\nb,$b,$a\nc,$a,$b\n" "4 [in] c (1. s)\n5 a,$b," \
	'1 events that end before they start'
lists "positions are no times" "time,start_line,end_line\n$a,1,2\n" '4 [in / start_line] 1\n4 [in / end_line] 2' ''
lists "words are no header" "begin, end\n$a a\n" "4 $a a" '1 lines before the first time'
tap_done
