#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The command line of rawclock merge, its listing, its messages and its limits.
. selftests/merge/lib.sh

BUILD=$(realpath "$BUILD")
cd "$scratch" || exit
export TZ=UTC

# Here realtime is 1700000000 s where raw is 1000 s and monotonic is 1000.02 s.
mklog run.rclog 'snap run:10000 snap'
mklog later.rclog 'step:5000 snap run:10000 snap'
mklog back.rclog 'snap run:5000 step:-3000 snap run:5000 snap'

# lists NAME LISTING ARGUMENT...
lists() {
	name=$1 expected=$2
	shift 2
	tap_run rawclock merge "$@"
	summary=$tap_stderr
	tap_equal "$name" "$tap_status $tap_stdout" "0 $expected"
}

# names ARGUMENT...: the last word of each line of the listing, on one line.
names() {
	rawclock merge "$@" 2>/dev/null | sed 's/ (.*//; s/.* //' | paste -sd' '
}

refuses() {
	name=$1 status=$2 regex=$3
	shift 3
	tap_refuses "$name" "$status" "$regex" rawclock merge "$@"
}

printf 'title\n1700000001.5 one\n  more\n1700000003.0 three\033[0m\n' >app.log
printf '1002.02 two\n1004.02 four' >mono.log
json job.json <<'END'
X 7 8 1000000 load "dur": 2500000.001, "args": {"n": 3, "s": "a\nb"}
C 7 8 2000000 memory "args": {"used": 1.5}
B 7 8 4000000 open
M 7 8 0 thread_name "args": {"name": "worker"}
END

lists "files with wall times need no log and no module" \
	"1700000001.000000000 job.json [worker 8] load (2.500000001 s) n=3 s=a\\nb
1700000001.500000000 app.log 1700000001.5 one
1700000001.500000000 app.log   more
1700000002.000000000 job.json [process 7 / memory used] 1.5
1700000003.000000000 app.log 1700000003.0 three\\x1b[0m
1700000004.000000000 job.json [worker 8] open (unfinished)" app.log job.json
tap_equal "the table tells what each was" "$(summary_row job.json)" \
	"job.json chrome realtime the file 3 0 1000 ns"
tap_match "and counts what has no time" "$summary" '^app.log: skipped 1 lines before the first'
tap_equal "there is no warning" "$(echo "$summary" | grep warning)" ""

lists "--log and --from apply to the file after them" \
	"1700000001.500000000 app.log 1700000001.5 one
1700000001.500000000 app.log   more
1700000002.000000000 mono.log 1002.02 two
1700000003.000000000 app.log 1700000003.0 three\\x1b[0m
1700000004.000000000 mono.log 1004.02 four" --log run.rclog --from mono mono.log app.log
tap_equal "the table says so" "$(summary_row mono.log)" "mono.log plain monotonic --from 2 0 10 ms"
lists "each --log has its own files, and --offset only the next" \
	"1700000002.500000000 mono.log 1002.02 two
1700000004.500000000 mono.log 1004.02 four
1700000007.000000000 mono.log 1002.02 two
1700000009.000000000 mono.log 1004.02 four" --log run.rclog --from mono --offset 0.5 mono.log \
	--log later.rclog --from mono mono.log
lists "--to names the clock of the output" "1001.520000000 app.log 1700000001.5 one
1001.520000000 app.log   more" --to monotonic --log run.rclog app.log --end 0
echo '1002.020000001 two' | rawclock merge --log run.rclog --from raw - 2>table >/dev/null
tap_match "a conversion that is not exact has a bound" "$(cat table)" ' [1-9][0-9]* ns$'
tap_equal "standard input, gzipped" "$(gzip <app.log | rawclock merge - 2>/dev/null | head -n 1)" \
	"1700000001.500000000 - 1700000001.5 one"
hostile="-o \$(a); b"
cp app.log "./$hostile"
tap_equal "a name after -- is only a name" "$(names -- "$hostile")" 'one more three\x1b[0m'

printf '17000000%02d.0 s%d\n' 1 1 2 2 3 3 4 4 >ticks.log
tap_equal "--start and --end count from the first event" "$(names --start 1 --end 2.5 ticks.log)" "s2 s3"
tap_equal "or are dates" "$(names --start 2023-11-14T22:13:22.000000001Z ticks.log)" "s3 s4"
tap_equal "in any zone" "$(names --end '2023-11-14 23:13:22+01:00' ticks.log)" "s1 s2"
tap_equal "or in the local one" "$(TZ=EST5 names --end '2023-11-14 17:13:23' ticks.log)" "s1 s2 s3"
tap_equal "with no seconds" "$(names --start 2023-11-14T22:13Z --end 2023-11-15 ticks.log)" "s1 s2 s3 s4"
refuses "a day that does not exist" 2 'not in the calendar' --end 2023-02-30 ticks.log
tap_equal "or times from the listing" "$(names --start 1700000003.000000000 ticks.log)" "s3 s4"
lists "a slice that reaches into the window stays whole" \
	"1700000001.000000000 job.json [worker 8] load (2.500000001 s) n=3 s=a\\nb" \
	--start 2 --end 2.1 job.json
tap_match "what lies outside is counted" "$summary" 'job.json: skipped 2 events outside the window'
refuses "an empty window" 0 'no event lies in the window.* 3.000 s from 2023-11-14T22:13:21' \
	--start 60 ticks.log
refuses "a window that is backwards" 2 'is after --end' --start 2 --end 1 ticks.log
refuses "a time that is none" 2 "'noon' is neither" --start noon ticks.log
refuses "a date with more after it" 2 'is neither' --start '2023-11-14T22:13:22Z or so' ticks.log
refuses "a date on a clock that has none" 2 'raw has no dates' --to raw \
	--start 2023-11-14T22:13:22Z ticks.log

echo '1700003600.0 late' >late.log
refuses "an input that lies apart gets a warning" 0 \
	'warning: late.log does not overlap .* starts 3596.000000 s after ticks.log ends' \
	late.log ticks.log app.log
tap_equal "and it alone" "$(echo "$tap_stderr" | grep -c overlap)" 1

printf '1001.0 a\n2000.0 b\n1003.0 c\n' >wild.log
refuses "a time outside the log names its place" 1 'wild.log:2: .*outside the log.*--skip' \
	--log run.rclog --from mono wild.log
tap_equal "--skip leaves it out" "$(names --log run.rclog --from mono wild.log --skip)" "a c"
refuses "and says so" 0 'wild.log: skipped 1 events that cannot be converted' \
	--skip --log run.rclog --from mono wild.log
tap_match "with the first one's cause" "$tap_stderr" 'the first skipped event: .*outside the log'
{ yes '1001.0 a' | head -n 70000 && printf '2000.0 b\n' && yes ' more' | head -n 70000; } >long.log
refuses "the place of a long message is its first line" 1 'long.log:70001: ' \
	--log run.rclog --from mono long.log
printf '2023-11-05 %s\n  more\n' '00:30:00 a' '01:30:00 b' '02:30:00 c' >autumn.log
tap_equal "and a date that daylight saving repeats, with its continuation" \
	"$(TZ=EST5EDT,M3.2.0,M11.1.0 names --skip autumn.log)" "a more c more"
tap_refuses "its cause is given too" 0 'autumn.log:3: warning: the first skipped event: ' \
	env TZ=EST5EDT,M3.2.0,M11.1.0 "$BUILD/bin/rawclock" merge --skip autumn.log
summary=$tap_stderr
tap_equal "dates tell their clock" "$(summary_row autumn.log)" "autumn.log dated realtime the file 2 1 1000 ms"

# The wall clock is set back by 3 s in "inner", which lasts for 2 s.
echo '[{"ph": "B", "ts": 1001e6, "name": "outer"}, {"ph": "B", "ts": 1004e6, "name": "inner"},
	{"ph": "E", "ts": 1006e6}, {"ph": "E", "ts": 1009e6}]' >back.json
refuses "a slice is never bent by a step" 1 'back.json: .*set back.*--to monotonic' \
	--to realtime --log back.rclog back.json
tap_run rawclock merge --to realtime --skip --log back.rclog back.json
tap_match "and its end never goes to another" "$tap_stdout" '^[^(]* outer \(5.000000000 s\)$'
printf '1004.0 before\n1006.0 after\n' >back.log
refuses "events that a step reorders get a warning" 0 'realtime was set back' \
	--to realtime --log back.rclog --from mono back.log

refuses "a clock that nothing tells" 1 'mono.log:1: .*--from DOMAIN' --log run.rclog mono.log
tap_run rawclock merge --from mono mono.log app.log
tap_match "a clock that needs a log gets advice" "$tap_stderr" 'mono.log: .*--log'
tap_equal "but not for its own clock" "$(names --to mono --from mono mono.log)" "two four"
echo '-1.0 early' >negative.log
refuses "Perfetto takes no negative time" 1 'negative.log:1: .*negative' \
	--to raw -o out.pftrace --from raw negative.log
: >empty.log
refuses "an empty file" 0 'empty.log: warning: it has no events' empty.log -o out.pftrace
echo 'no time here' >words.log
refuses "a file of no known format" 1 'words.log: found no timestamps' words.log
refuses "a missing file" 1 'absent: No such file' app.log absent
mkdir none
refuses "a folder with nothing in it" 1 'none: this folder holds no trace or log' none
refuses "a log that is none" 1 'app.log: ' --log app.log ticks.log

refuses "no file" 2 'at least one file'
refuses "a --log with no file after it" 2 'no file follows --log' --log later.rclog app.log --log run.rclog
refuses "two in a row" 2 'no file follows --log run' --log run.rclog --log later.rclog app.log
refuses "an input option with no file after it" 2 'no file follows --from' app.log --from raw
refuses "an unknown clock" 2 "unknown domain 'sun'" --from sun app.log
refuses "a clock that counts ticks" 2 'counts ticks' --to cycles app.log
refuses "two outputs" 2 'takes one -o' -o a -o b app.log
refuses "standard input twice" 2 'standard input' --log - -
# shellcheck disable=SC2046 # many words
refuses "too many files" 2 'at most 10000 files' $(yes app.log | head -n 10001)

mkdir out && echo '1.000000000 app.log old' | tee old >out/run.pftrace
refuses "a failure" 1 'wild.log:2: ' -o out/run.pftrace --log run.rclog app.log --from mono wild.log
tap_equal "leaves the old output, and nothing else" "$(cat out/*)" "$(cat old)"
refuses "an input is never overwritten" 1 'also an input' -o ./app.log ticks.log app.log
refuses "nor is a log" 1 'also an input' -o run.rclog --log run.rclog app.log
refuses "a full disk" 1 'No space' -o /dev/full app.log
rawclock merge -o out/listing.gz ticks.log 2>/dev/null
tap_equal "any other name gets the listing" "$(zcat out/listing.gz | head -n 1)" \
	"1700000001.000000000 ticks.log 1700000001.0 s1"

# 100 MB of messages, in reverse order.
awk 'BEGIN { for (i = 10000; i > 0; i--) printf "%d.0 %10000d\n", 1700000000 + i, i }' >large.log
tap_equal "memory does not follow the size of events" \
	"$(prlimit --data=40000000 "$BUILD/bin/rawclock" merge large.log 2>/dev/null |
		awk '$4 == NR { right++ } END { print right }')" 10000
tap_refuses "a temporary directory that is missing" 1 'absent: No such file.*TMPDIR' \
	env TMPDIR="$scratch/absent" "$BUILD/bin/rawclock" merge large.log
tap_match "progress on a terminal" \
	"$(script -qec "'$BUILD/bin/rawclock' merge -o /dev/null large.log" /dev/null </dev/null)" \
	'reading file 1 of 1 +[0-9]+% [0-9]+ MB'
tap_equal "none elsewhere" "$(rawclock merge -o /dev/null large.log 2>&1 | wc -l)" 2
tap_done
