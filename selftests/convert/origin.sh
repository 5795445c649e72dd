#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What rawclock convert does about another host and about a time namespace,
# with a log that is recorded here.
# shellcheck disable=SC2086 # $shifted and $wall are several words
. selftests/convert/lib.sh

export TZ=UTC
log=$scratch/recorded.rclog
shifted='unshare --user --map-root-user --time --monotonic 5 --boottime 5 --fork'

if ! $shifted true 2>errors ||
	! "$rawclock" record -o "$log" -- true 2>errors; then
	tap_skip "a log of this host" "$(head -n 1 errors)"
	tap_done
fi
rm "$log"
"$rawclock" record -o "$log" -- $shifted sh -c \
	'sleep 0.5; date +%s%N >before; cut -d " " -f 1 /proc/uptime >uptime; date +%s%N >after; sleep 1' \
	2>errors

# quiet NAME INPUT [ARG...]: it converts, with no warning about its origin.
quiet() {
	name=$1
	shift
	tap_run convert_text "$@"
	tap_equal "$name" "$tap_status $(echo "$tap_stderr" | grep -E 'names the host|namespace')" '0 '
}

uptime=$(cat uptime)
quiet "--offset undoes a shift" "$uptime\n" --from boottime --to realtime --offset -5
tap_equal "and so does the log alone" "$(convert --from boottime --to realtime uptime 2>&1)" "$tap_stdout"
# /proc/uptime is cut down to a hundredth of a second.
time=$(echo "$tap_stdout" | tr -d .)
tap_check "and gives the true time" test "$time" -ge $(($(cat before) - 10100000)) -a "$time" -le "$(cat after)"
quiet "the kernel's own stamps are not shifted" "sh-1     [000] .....  $((time / 1000000000)).000000: a\n" \
	--from boottime --to boottime

date=$(date -d "@$(sed 's/.........$/.&/' after)" +%FT%T.%NZ)
here=$(uname -n)
wall='--from realtime --to raw'
quiet "this host's syslog" "$date ${here%%.*}.example app[7]: a\n" $wall
quiet "a level is no host" "$date INFO app[7]: a\n" $wall
refuses "another host in syslog" "$date node1 app[7]: a\n" "names the host 'node1', but" $wall
quiet "unless it is called a container" "$date node1 app[7]: a\n" $wall --same-host 'db,node*'
refuses "or further down" "$date localhost kernel: a\n$date node2 kernel: b\n" "the host 'node2'" $wall
refuses "in JSON Lines" "{\"time\":\"$date\",\"hostname\":\"node1\"}\n" "the host 'node1'" $wall
refuses "in perf's header" '# hostname : node1\nsh 5 7.000000: c\n' "the host 'node1'"
quiet "but not if the log is not used" '# hostname : node1\nsh 5 7.000000: c\n' --to raw
refuses "in a PyTorch trace, even at its end" \
	"{\"baseTimeNanoseconds\":$(cat after),\"traceEvents\":[{\"ts\":1}],\"host_name\":\"node1\"}" \
	"the host 'node1'" $wall

# live TEXT: convert it with no log.
live() {
	printf '%b' "$1" | "$rawclock" convert --from monotonic --to realtime
}
tap_refuses "the live clocks are not for another host" 1 "but this machine is '$here'" \
	live '# hostname : node1\nsh 5 7.000000: c\n'
tap_refuses "nor for a boot that has lasted longer" 1 'not from this boot: .* in the future' \
	live "$((${uptime%.*} + 3600)).5 a\n"
tap_refuses "nor for one that began at another time" 1 'not from this boot: the reference time' live \
	"$(grep -e '^# event' -e '^# reference' "$samples/other-boot.txt")\nsh 5 7.000000: c\n"
tap_done
