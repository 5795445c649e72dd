#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Logs in rawclock merge: each line has its own time, and damage costs only itself.
# shellcheck disable=SC2086 # $mono is several words
. selftests/merge/lib.sh

export TZ=UTC RAWCLOCK_LOG_FOLDER=''
mono='--from monotonic --to monotonic'
# It covers five minutes from 1798201100, which is 2026-12-25 12:18:20 UTC.
log=$BUILD/selftests/convert/steady.rclog

# check NAME EVENTS LOSS [ARG...]: merging the file "in" gives these EVENTS, each as
# its time and the last word of its first line. LOSS matches the line on what was
# skipped, and is empty if nothing was.
check() {
	name=$1 events=$2 loss=$3
	shift 3
	case " $* " in *" --to "*) ;; *) set -- --to realtime "$@" ;; esac
	tap_run rawclock merge "$@" "$scratch/in"
	tap_equal "$name" "$tap_status $(printf '%s\n' "$tap_stdout" |
		awk '!seen[$1]++ { sub(/\.?0*$/, "", $1); printf "%s%s:%s", n++ ? " " : "", $1, $NF }')" "0 $events"
	if [ -n "$loss" ]; then
		tap_match "$name: the loss" "$tap_stderr" "skipped $loss"
	else
		tap_equal "$name: no loss" "$(printf '%s\n' "$tap_stderr" | grep -E 'skipped [0-9]')" ""
	fi
}

# lists NAME INPUT EVENTS LOSS [ARG...]: INPUT has printf's escapes.
lists() {
	printf '%b' "$2" >"$scratch/in"
	name=$1
	shift 2
	check "$name" "$@"
}

# refuses NAME INPUT REGEX [ARG...]
refuses() {
	printf '%b' "$2" >"$scratch/in"
	name=$1 regex=$3
	shift 3
	tap_refuses "$name" 1 "$regex" rawclock merge "$@" "$scratch/in"
}

# lacks NAME WORD: the latest listing does not have WORD.
lacks() {
	tap_equal "$1" "$(printf '%s\n' "$tap_stdout" | grep -c -e "$2")" 0
}

# A line that has a time gets it.
a='2026-12-25 12:18:30 a\n' z='2026-12-25 12:18:39 z\n'
while read -r row; do
	lists "among dates: $row" "$a$row b\n$z" '1798201110:a 1798201111:b 1798201119:z' ''
	lists "among Unix times: $row" "1798201110.5 a\n$row b\n" '1798201110.5:a 1798201111:b' ''
done <<'END'
E0000 00:00:1798201111.000000   12345 cuda_dnn.cc:8310]
[rank0]:W1225 12:18:31.000000
1798201111000
(Worker pid=12) INFO 12-25 12:18:31
web-1  | 2026-12-25T12:18:31Z
level=info ts=1798201111
{"ts":1798201111}
\r 50%|##| 5/10 [00:05<00:05]2026-12-25 12:18:31
END
lists "Abseil's line comes first" "E0000 00:00:1798201109.223456 1 a.cc:8] b\n$a" '1798201109.223456:b 1798201110:a' ''
lists "seconds that are not padded" '20261225-12:18:30:250| a\n20261225-12:19:5:250| b\n20261226-0:1:10:250| c\n' \
	'1798201110.25:a 1798201145.25:b 1798243270.25:c' '' --time-format '%Y%m%d-%H:%M:%S:%f'
lists "a gap of years in a column" 'n1 1798201110 a\nn2 1700000000 b\nn3 1798201111 c\n' \
	'1700000000:b 1798201110:a 1798201111:c' '' --field 2
lists "and at the start" '1798201110 a\n1100000000 b\n2147483648 bytes\n' '1100000000:b 1798201110:a' ''
lists "a time after a cell of two lines" 'n,t\na,1798201110\n"b\nc",1798201111\n' \
	'1798201110:a,1798201110 1798201111:"b' '1 lines? before the first' --field t
lists "lone CRs" '1.5 a\r2.5 b\r' '1.5:a 2.5:b' '' $mono
lists "the JVM's uptime" '[0.512s][gc] a\n[1.733s][gc] b\n' '1798201110.512:a 1798201111.733:b' '' \
	--from realtime --offset 1798201110
received='{"__REALTIME_TIMESTAMP":"1798596000'
lists "the journal's source" "${received}500000\",\"_SOURCE_REALTIME_TIMESTAMP\":\"1798596000100000\", \"a\":1}
${received}600000\", \"b\":1}\n" '1798596000.1:"a":1} 1798596000.6:"b":1}' ''
lists "--zone" "$a" '1798197510:a' '' --zone +01:00
traceback='Traceback (most recent call last):\n  File "a.py", line 3\n  2026-12-25 12:18:31 x\n\n'
lists "a traceback has none" "$a${traceback}ValueError: 2026-12-25 12:18:31\neta 00:12:34\n$z" \
	'1798201110:a 1798201119:z' ''

# Or it is left out, with the lines that continue it.
while read -r row; do
	lists "unread: $row" "$a$row lost\n  lost\n\nlost\n$z" '1798201110:a 1798201119:z' '1 lines? whose time'
	lacks "and it is in no other event" lost
done <<'END'
25 Dez 2026 12:18:31
2026-12-25 12:1
12:18:31
[   12.345678]
expires: 2031-01-01 00:00:00
END
lists "a date among uptimes" "1.5 a\n${z}2.5 b\n" '1.5:a 2.5:b' '1 lines? whose time' $mono
lists "an uptime among Unix times" '1798201110.500 a\n12.250 b\n' '1798201110.5:a' '1 lines? whose time'
lists "another key" '{"ts":1798201110} a\n{"at":1798201111} b\n' '1798201110:a' '1 lines? whose time' --format jsonl
lists "no key" '{"ts":1798201110} a\n{"n":1} lost\n' '1798201110:a' '1 rows? with no time' --format jsonl
lacks "and it is in no other event" lost
lists "no key in logfmt" 'ts=1798201110 a\nlevel=info msg=lost\n' '1798201110:a' '1 rows? with no time'
lists "a cell that is empty" 't,n\n1798201110, a\n, b\nn/a, c\n' '1798201110:a' '2 rows with no time' --field t
lists "a cell that is no time" 't,n\n1798201110, a\n~17, b\n' '1798201110:a' '1 lines? whose time' --field t

# Or the cause is named.
for row in '081109 203615 148 INFO' '[10.30 16:49:06] chrome.exe' '20261225121830 a' '20171223-22:15:29:606|a'; do
	refuses "$row" "$row\n" 'no known layout.*--time-format$'
done
refuses "a Unix time in a column" '- 1117838570 R02 a\n- 1117838571 R02 t=4\n' "'1117838570' may be a Unix time.*--field"
refuses "and before a date with no year" '- 1131566461 dn228 Nov 9 12:01:01 a\n' "'1131566461'.*--field"
refuses "the journal of two boots" '[  104.500000] vm x[1]: a\n-- Boot 01 --\n[    1.500000] vm x[1]: b\n' \
	'in:2: .*journalctl -b' --to monotonic

# The clock log's host. These logs start at monotonic 100, which is 12:00:00 UTC.
python3 selftests/timeline/write-log.py "$scratch/east" zone=3600
lists "the zone of the log" '2026-12-25 13:00:04 a\n' '1798200004:a' '' --log "$scratch/east"
lists "or TZ, if only that fits" '2026-12-25 12:00:04 a\n' '1798200004:a' '' --log "$scratch/east"
python3 selftests/timeline/write-log.py "$scratch/apart" skew=0.002
lists "the kernel's lines in the journal" \
	'[  104.500000] hostA x[1]: a\n[  104.600000] hostA kernel: b\n[  104.700000] hostA x[1]: c\n' \
	'1798200004.5:a 1798200004.602:b 1798200004.7:c' '' --log "$scratch/apart"

# A missing year.
lists "the log's year" 'Mar  3 12:00:04 a\nDec 25 12:18:30 b\n' '1772539204:a 1798201110:b' '' --log "$log"
lists "a year before it" 'Dec 26 00:00:00 a\nJun  1 00:00:00 b\nDec 25 12:18:30 c\n' \
	'1766707200:a 1780272000:b 1798201110:c' '' --log "$log"
lists "that of the line before" '2019-12-31 23:59:59 a\nW0101 00:00:01.000000 b\nW1231 23:59:58.000000 c\n' \
	'1577836798:c 1577836799:a 1577836801:b' ''
lists "that of a later line" 'W1231 23:59:59.000000 a\n2020-01-01 00:00:01 b\n' '1577836799:a 1577836801:b' ''
rows='' events=''
for days in 500 300 100 3; do
	time=$(date -d "-$days days" +%s)
	[ "$(date -d "@$time" +%m%d)" != 0229 ] || time=$((time + 86400))
	rows="$rows$(LC_ALL=C date -d "@$time" '+%b %e %T') $days\n" events="${events:+$events }$time:$days"
done
lists "with no log, the last line is in the past year" "$rows" "$events" ''

# A job that has crashed.
cut='1 lines? that (is|are) cut off'
lists "a last line with no newline" '1.500 a\n2.500 b' '1.5:a 2.5:b' '' $mono
for end in 2.5 2. 2; do
	lists "the time $end at the end" "1.500 a\n$end" '1.5:a' "$cut" $mono
done
for end in '2026-12-25 12:18:3' '2026-12-25T12:18:31.2' '2026-12-25T12:18:31.250+0' 2026-1; do
	lists "the date $end at the end" "2026-12-25T12:18:30.250+00:00 a\n$end" '1798201110.25:a' "$cut"
done
lists "a time in the last cell" 'n,t\n a,1798201110.250\n b,1798201111.2' '1798201110.25:a,1798201110.250' "$cut" --field t
lists "JSON Lines" '{"ts":1798201110, "a":1}\n{"ts":1798201111, "b":' '1798201110:"a":1}' "$cut"
event='sh-1     [000] .....  7.000000: x: a\n'
for end in 'sh-1     [000] .....  8.0' 'sh-1     [000] .....  8.000000: sched_sw' \
	'sh-1     [000] .....  8.000000: sched_switch: prev_comm=a prev_pid=1 prev_prio=1 prev_state=S ==> next_comm=b next_pid=1'; do
	printf '%b' "$event$end" >"$scratch/in"
	tap_run rawclock merge --from ftrace --to ftrace "$scratch/in"
	tap_match "ftrace's line $end" "$tap_stderr" "skipped $cut"
	lacks "and it is in no event" '8\.0'
done
printf 'sh 5 7.000000: 1 c:\n\t1 f (/a)\n\nsh 5 8.000000: 1 c:\n\t1 f (/a)\n\t2 ma' >"$scratch/in"
tap_run rawclock merge --from perf --to perf "$scratch/in"
tap_equal "a sample with half a call chain" "$(printf '%s\n' "$tap_stdout" | grep -o '^[0-9]\.0')" 7.0
# The data ends inside a block that gzip has stored as it is.
printf '\037\213\010\0\0\0\0\0\0\003\001\144\0\233\3771.5 a\n2.5 half' >"$scratch/in"
check "gzip data that is cut off" '1.5:a' "$cut" $mono

nuls() {
	head -c "$1" /dev/zero
}
pad='# This comment keeps the NULs away from the start.\n'
for size in 2 5000000; do
	{ printf '%b1.500 a\n' "$pad" && nuls $size && printf '2.500 b\n3.5' && nuls $size && echo 4.500 c; } >"$scratch/in"
	check "$size NULs" '1.5:a 2.5:b 4.5:c' '2 runs of NUL' $mono
done
long() {
	printf '%s ' "$1" && nuls 9000000 | tr '\0' x && echo
}
{ long 0.5 && echo 1.5 a && long 2.5 && echo 3.5 b; } >"$scratch/in"
check "long lines" '1.5:a 3.5:b' '2 lines longer than 4 MiB' $mono
{ printf '%b' "$event" && long 'sh-1     [000] .....  8.000000: x:' && printf '%b' "$event"; } >"$scratch/in"
tap_equal "and in a tracer's text" "$(rawclock merge --from ftrace --to ftrace "$scratch/in" 2>/dev/null | grep -c '^7\.')" 2

# The head of a message. Each case has Android's priority, which is 4 for no level
# too, and the pid that the message goes to. Rank 3 has the pid 3, and "@" is a date.
cat >"$scratch/cases" <<'END'
5 50 @,000 WARNING [pid 50] slow storage
5 - @,000 - loader - WARNING - got ERROR from [pid 7]
6 - @,000:app.db:ERROR:lost
3 - @,000 [main] DEBUG org.x.Y - child [pid 7] is up
3 - @.000 | DEBUG    | app:f:3 - a
3 50 @.000 | DEBUG    | pid=50 a
5 - [@,000: WARNING/MainProcess] a
6 50 (Worker pid=50) ERROR @ a
5 50 W1114 22:13:20.000000 50 train.py:10] ERROR
5 - W1114 22:13:20.000000 501 train.py:10] a
5 3 [rank3]:[W1114 22:13:20.000000 ProcessGroupNCCL.cpp:12] a
7 - F1114 22:13:20.000000 504294967296050 run.py:10] a
6 50 E0000 00:00:1700000000.000000      50 cuda_dnn.cc:8310] a
4 3 [rank3]: @ waits for [rank0]: ERROR
2 50 11-14 22:13:20.000    50     7 V Tag: a
6 50 11-14 22:13:20.000 E/Tag(   50): a
4 50 [@] node7:50:7 [0] NCCL INFO WARN
5 50 [@] node:50:7 [0] misc/socket.cc:49 NCCL WARN lost
4 50 Nov 14 22:13:20 host sshd[50]: ERROR in other[7]: a
6 50 [Tue Nov 14 22:13:20 2023] [core:error] [pid 50:tid 7] a
5 - 2023-11-14T22:13:20Z	warn	main.go:3	a
4 - @ Error reading a
4 - @ error: a
4 - @ retry after ERROR level=warn pid=7
4 - @ done. ERROR count 0
4 - @ "ERROR" is a word
5 50 level=warn ts=1700000000 msg="pid=7 level=error" pid=50
6 3 time="2023-11-14T22:13:20Z" level=error rank=3
6 50 {"ts":1700000000,"a":{"pid":7},"msg":"\"level\":\"warn\"","severity":"ERROR","pid":50}
5 50 {"ts":1700000000,"PRIORITY":"4","_PID":"50"}
END
# Each row comes twice, since a head that is known takes another path.
cut -d ' ' -f 3- "$scratch/cases" | sed 's/@/2023-11-14 22:13:20/; p' >"$scratch/heads"
printf '%s\n' '50  1700000000.000000 write(1, "ERROR [pid 7]", 13) = 13' \
	'[pid    50] 1700000000.000000 open("a") = -1 ENOENT (ERROR)' >"$scratch/strace"
printf 'time,level,pid,message\n1700000000.5,warn,50,a\n' >"$scratch/table"
printf 'X %s %s 0 a "dur": 1\n' 50 50 7 7 | json others.json
echo 'X 3 3 0 a "dur": 1' | json rank.json '"distributedInfo": {"rank": 3}'
merge_trace "heads" "$scratch/others.json" "$scratch/rank.json" "$scratch/heads" "$scratch/strace" "$scratch/table"
heads="select prio || ' ' || iif(pid in (3, 7, 50), pid, '-') || ' ' || replace(msg, '2023-11-14 22:13:20', '@')
	from android_logs join thread using (utid) join process using (upid) where tag glob"
sql_equal "the level and the writer" "$heads '*heads:*' order by 1" "$(sed p "$scratch/cases" | LC_ALL=C sort)"
sql_equal "in strace's text" "$heads '*strace:*' order by 1" "$(sed 's/^/4 50 /' "$scratch/strace")"
sql_equal "in a table" "$heads '*table:*'" "5 50 1700000000.5,warn,50,a"
echo '11,339,1000000,-;WARNING: a' >"$scratch/kmsg"
printf '<7>[    2.000000] ERROR a\nkern  :warn  : [    3.000000] a\n' >"$scratch/raw"
echo '[    4.000000] WARNING: a' >"$scratch/dmesg"
merge_trace "the kernel's heads" --to perf "$scratch/kmsg" --from perf "$scratch/raw" "$scratch/dmesg"
sql_equal "their levels" "select group_concat(prio) from (select prio from android_logs order by ts)" 6,3,5,4
tap_done
