#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# in-guest.sh GUIDE: rawclock record, the live page and the guide, in a guest.
. selftests/harness/tap.sh
tap_guest_only

built=$(realpath "$BUILD")
three_sources=$PWD/selftests/timeline/three-sources
export PATH="$built/bin:$PATH"
mkdir -m 777 /tmp/timeline && cd /tmp/timeline || exit

snapshots() {
	rawclock dump --json "$1" 2>/dev/null | grep -c '"offset"'
}

# await LOG COUNT: wait until LOG has COUNT snapshots.
await() {
	until [ "$(snapshots "$1")" -ge "$2" ]; do
		sleep 0.1
	done
}

tap_run su nobody -c "$built/bin/rawclock record -o log -- sh -c 'echo out; exit 7'"
tap_equal "an unprivileged record passes on output and status" "$tap_stdout $tap_status" "out 7"
tap_refuses "it does not overwrite a log" 1 'exists; pass --force' rawclock record -o log -- true
tap_check "unless asked" rawclock record --force -o log -- sh -c 'rawclock now >inside'
tap_check "the log covers the command's life" rawclock convert --log log --from raw --to tai inside
tap_refuses "a missing command" 127 'absent: No such file' rawclock record -o new -- ./absent
tap_check "leaves no log in the way" test ! -e new
# shellcheck disable=SC2016 # the script's
echo 'echo "$1"' >bare && chmod +x bare
tap_equal "a script with no #! runs" "$(rawclock record -f -o log -- ./bare 'a b')" "a b"
# shellcheck disable=SC2016 # the inner shell's
tap_run rawclock record -f -o log -- sh -c 'kill -KILL $$'
tap_equal "a killed command" "$tap_status" 137

rawclock record -o stopped &
await stopped 2
before=$(rawclock now)
kill -INT $!
wait $!
tap_equal "SIGINT ends a recording" $? 0
tap_check "after a last snapshot" \
	sh -c "echo $before | rawclock convert --log stopped --from raw --to tai"
cp stopped joined
rawclock record -f -o /dev/stdout -- true >>joined
tap_check "appending to a log keeps what it had" cmp -n "$(wc -c <stopped)" stopped joined
tap_check "and adds to it" test "$(snapshots joined)" -gt "$(snapshots stopped)"
head -c -3 stopped >torn
tap_refuses "a log that is cut off is not appended to" 1 'is cut off' \
	sh -c 'rawclock record -f -o /dev/stdout -- true >>torn'

rawclock record -o passed -- sh -c 'trap "exit 9" TERM; : >ready; while :; do sleep 0.1; done' &
until [ -e ready ]; do sleep 0.1; done
kill -TERM $!
wait $!
tap_equal "SIGTERM goes on to the command" $? 9

rawclock record -o killed &
await killed 2
kill -KILL $!
wait $! 2>/dev/null
tap_check "after kill -9 the log is read" rawclock dump killed

# Each step brings a snapshot at once, so the disk's one page fills quickly.
mkdir full && mount -t tmpfs -o size=4k none full
# shellcheck disable=SC2016 # the inner shell's
tap_refuses "a full disk is reported, and the command runs on" 1 'No space left' \
	sh -c 'rawclock record -o full/log -- sh -c "
		until [ -s complaint ]; do date -s @1700000000 >/dev/null; done
		: >finished" 2>complaint; status=$?; cat complaint >&2; exit $status'
tap_check "to its end" test -e finished
tap_check "and the records before it are read" test "$(snapshots full/log)" -gt 50
tap_refuses "a disk that is full from the start" 1 'No space left' \
	rawclock record -o full/new -- touch started
tap_check "starts no command and leaves no log" test ! -e started -a ! -e full/new

now=$(rawclock now --clock realtime)
tap_refuses "the live page warns of what it cannot know" 0 'past steps' \
	sh -c "rawclock now | rawclock convert --from raw --to realtime"
tap_check "and converts the present" test "$now" -lt "$tap_stdout" -a \
	"$tap_stdout" -lt "$(rawclock now --clock realtime)"
tap_refuses "a time before the last step has no bound" 0 'no error bound: they lie before' \
	rawclock convert --from raw --to realtime inside

# The second line is made after the first came out, and after a step.
mkfifo back
# shellcheck disable=SC2094 # a FIFO
{
	rawclock now
	read -r _ <back
	date -s @1800000000 >/dev/null
	rawclock now
} | rawclock convert --from raw --to realtime 2>/dev/null | {
	read -r _
	echo >back
	cat >streamed
}
tap_match "a stream follows a step that comes after its start" "$(cat streamed)" '^180000[0-9]{13}$'

tap_check "perf, ftrace and a log are converted" /usr/bin/bash "$three_sources"
tap_diag "$(cat timeline.txt)"
tap_equal "and list the three sources in the order of cause and effect" \
	"$(grep -o -E 'request [a-z]*|exec: filename=[a-z/]*sleep|sys_e[a-z]*_clock_nanosleep|sched_process_exit: comm=sleep' \
		timeline.txt | sed 's/[:].*//' | tr '\n' ,)" \
	'request begins,exec,sys_enter_clock_nanosleep,sys_exit_clock_nanosleep,sched_process_exit,request ends,'

mkdir guide && cd guide && cp "$built/selftests/demo/job" . || exit
tap_run /usr/bin/bash -e "$1"
tap_diag "$tap_stderr"
tap_equal "the guide's commands run" "$tap_status" 0
tap_equal "and merge events from each of four files, and skip none" \
	"$(echo "$tap_stderr" | sed -nE 's/^([a-z.]+) .* [1-9][0-9]* +0 .*/\1/p' | xargs)" \
	"perf.data trace.dat profile.json app.log"

RAWCLOCK_DESTRUCTIVE=1 rawclock record -o /results/rclog -- \
	"$built/selftests/timeline/witness" /results/rclog >/results/readings
tap_equal "recording across a slew, steps, a suspend and two switches" $? 0

tap_done
