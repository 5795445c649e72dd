#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# merge on several threads: the same outcome as on one, and no data race.
. selftests/merge/lib.sh

BUILD=$(realpath "$BUILD")
for sample in merge/samples/go1.26.trace merge/samples/chrome-phases.json \
	merge/samples/ftrace-sched.txt merge/samples/perf-mixed.txt merge/samples/nsys.sql; do
	cp "selftests/$sample" "$scratch"
done
sqlite3 "$scratch/nsys.sqlite" <"$scratch/nsys.sql"
mklog a.rclog 'snap host:1 utc:1 run:10000 snap utc:1'
mklog b.rclog 'snap host:2 utc:2 run:10000 snap utc:2'
root=$PWD
cd "$scratch" || exit

# The first file takes the longest, and the three together outgrow the memory for bodies.
for size in 12000 6000 4000; do
	seq "$size" | awk -v size="$size" '{
		print "B 7", size + $1 % 3, 50 * $1, "op" $1 % 700, "\"args\": {\"text\": \"" sprintf("%0500d", $1) "\"}"
		print "E 7", size + $1 % 3, 50 * $1 + 9, "op", "\"args\": {\"n\":", $1, "}"
		print ($1 % 2 ? "s" : "f"), 7, size + $1 % 3, 50 * $1 + 1, "flow \"bp\": \"e\", \"id\":", int(($1 - 1) / 2)
	}' | json "$size.json"
done
gzip -k nsys.sqlite 4000.json
for i in $(seq 150); do
	printf '2023-11-14T22:13:21.%03dZ line of %d\n' "$i" "$i" >"$i.log"
done
printf '1001.0 a\n2000.0 b\n' >wild.log

# outcome PROGRAM JOBS OUTPUT ARGUMENT...: sums of all that the command writes.
outcome() {
	program=$1 jobs=$2 output=$3
	shift 3
	rm -f "$output"
	"$program" merge -j "$jobs" -o "$output" "$@" 2>"messages.$jobs"
	echo "status $?"
	cat "messages.$jobs" "$output" 2>&1 | cksum
}

tsan=$BUILD/selftests/merge/rawclock-trace-tsan
sanitized() {
	# ThreadSanitizer has fixed addresses, which newer kernels' randomisation takes.
	setarch -R "$tsan" "$@"
}
sanitized merge --help >/dev/null 2>tsan.error || tsan=''

# alike NAME STATUS ARGUMENT...
alike() {
	name=$1 status=$2
	shift 2
	for output in out.txt out.pftrace; do
		one=$(outcome rawclock 1 "$output" "$@")
		tap_match "$name, $output: status $status" "$one" "^status $status"
		tap_equal "$name, $output: the same with 2, 3 and 16 jobs" \
			"$(for jobs in 2 3 16; do outcome rawclock $jobs "$output" "$@"; done | sort -u)" \
			"$(echo "$one" | sort)"
		if [ -z "$tsan" ]; then
			tap_skip "$name, $output: no data race" "ThreadSanitizer does not start: $(head -n 1 tsan.error)"
			continue
		fi
		outcome sanitized 4 "$output" "$@" >/dev/null
		tap_check "$name, $output: no data race" diff messages.1 messages.4
	done
}

alike "two hosts" 0 --same-host '*' --log a.rclog 4000.json 1.log nsys.sqlite.gz --log b.rclog 4000.json.gz 2.log
alike "large files" 0 12000.json 6000.json 4000.json
cd "$root" && check_trace "their trace" "$scratch/out.pftrace"
sql_equal "has every slice, with the args of its end" \
	"select count(*), sum(int_value) from slice join args using (arg_set_id) where key = 'debug.n' and dur = 9000" \
	"22000|$((6000 * 12001 + 3000 * 6001 + 2000 * 4001))"
sql_equal "and no arrow that leaves its file" "select count(*), max(abs(a.ts - b.ts)) from flow
	join slice a on a.id = slice_out join slice b on b.id = slice_in where a.name like 'op%'" "11000|50000"
cd "$scratch" || exit

alike "each kind of tracer" 0 --to monotonic go1.26.trace chrome-phases.json --from mono perf-mixed.txt \
	--from mono ftrace-sched.txt --from mono ftrace-sched.txt
# shellcheck disable=SC2046 # many words
alike "more files than take turns" 0 4000.json $(seq -f %.0f.log 150)
cd "$root" && check_trace "their trace" "$scratch/out.pftrace"
sql_equal "has every message" "select count(distinct msg) from android_logs" 150
cd "$scratch" || exit

mkdir folder && cp a.rclog folder
export RAWCLOCK_LOG_FOLDER=folder
touch -d @1700000002 wild.log
alike "the system's logs" 0 --skip --to raw 4000.json --from mono wild.log 1.log 2.log
tap_equal "are mentioned once" "$(grep -c 'so this uses the logs' messages.16)" 1

{ yes '1001.0 a' | head -n 300000 && echo '2000.0 b'; } >late.log
set -- --log a.rclog --from mono late.log
alike "two failures" 1 1.log "$@" --from mono wild.log 6000.json
tap_match "the first file's is reported, though it comes last" "$(cat messages.16)" 'late.log:300001: '

mkfifo idle
exec 5<>idle
cat 1.log 2.log >&5
tap_refuses "a failure does not wait for a pipe after it" 1 'late.log:300001: ' \
	timeout 120 "$BUILD/bin/rawclock" merge -j 2 "$@" idle
exec 5>&-

# Each name comes back only after 20,000 others.
seq 0 59999 | awk '{ printf "i 7 7 %d %0100d\n", $1, $1 % 20000 }' | json names.json
rawclock merge -o alone.pftrace names.json 2>/dev/null
# shellcheck disable=SC2046 # many words
rawclock merge -o out.pftrace names.json $(seq -f %.0f.log 150) 2>/dev/null
tap_check "small files do not make a large one repeat its names" \
	test "$(wc -c <out.pftrace)" -lt $(($(wc -c <alone.pftrace) + 100000))

for jobs in 0 257 many; do
	tap_refuses "-j $jobs" 2 'takes a number from 1 to 256' rawclock merge -j $jobs 1.log
done
tap_done
