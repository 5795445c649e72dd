#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# merge converts a file only with the clocks of its own host, boot, namespace and zone.
. selftests/merge/defaults.sh

write_log plain host=old,hostA containers=web
write_log forward step=3600
write_log other host=hostB boot=2 service=chrony:0:0.001
write_log synced service=chrony:0:0.001

# header HOST [COMMENT]: perf's text, at monotonic 104.
header() {
	printf '# %s\n' "hostname : $1" 'event : name = cpu-clock, use_clockid = 1, clockid = 1' "${2-}"
	perf_text 104.000000
}
for host in hostA.example.org old web hostB; do
	header $host >$host.txt
done
echo '2026-12-25T12:00:04.5Z x' >app.log

refuses "a file of another host" "names the host 'hostB', but the clock log is from 'hostA'" \
	--log plain hostB.txt
places "the host's other names, and its containers" '4 4 4' --log plain hostA.example.org.txt old.txt web.txt
tap_equal "are one host" "$(echo "$summary" | grep -c 'between the hosts')" 0
places "a container that is named by hand" 4 --log plain --same-host 'db,host?' hostB.txt
refuses "two hosts are not on one clock" 'each host has a monotonic clock of its own' web.txt hostB.txt
places "unless they are called one" '104 104' --same-host web web.txt hostB.txt

# torch HOST: its name comes after the events, and gzip hides it from a quick look.
torch() {
	echo "{\"baseTimeNanoseconds\":1798200000000000000,\"traceEvents\":$(events 9 4000000),
		\"host_name\":\"$1\"}"
}
torch hostA >a.json
torch hostB >b.json
places "wall times of two hosts need no log" '4 4' a.json b.json
tap_match "but get a line on their bound" "$summary" '^there is no bound between the hosts$'
places "a lone log does not serve another host" '4 3604' --log forward a.json b.json
tap_match "which has no bound" "$summary" '^there is no bound between the hosts$'
refuses "nor does the wrong one of two" "b.json: this names the host 'hostB'" \
	--log synced b.json --log other app.log
printf 'Dec 25 12:00:04 %s x[1]: a\n' hostA hostB >both.log
refuses "nor a host further down" "names the host 'hostB'" --log forward both.log
places "one file can bring several hosts" '4 4' --log plain both.log
tap_match "and their line" "$summary" '^there is no bound between the hosts$'

header hostA 'reference time: 2026-12-25 12:00:03.0 = 1798200003.000000 (TOD) = 103.000000000 (monotonic)' >now.txt
places "a reference time that is the log's" 4 --log plain now.txt
sed 's/1798200003/1772445600/' now.txt >then.txt
refuses "one of another boot" 'not from the boot of the clock log: the reference' --log plain then.txt
sed 's/1798200003/1798199950/; s/103\.0/50.0/' now.txt >before.txt
places "one from before the log" 4 --log plain before.txt
for boot in 1 2; do
	echo "{\"__MONOTONIC_TIMESTAMP\":\"104000000\",\"_BOOT_ID\":\"$(printf "0${boot}000000%.0s" 1 2 3 4)\"}" >$boot.jsonl
done
set -- --log plain --from mono --unit us --field __MONOTONIC_TIMESTAMP
places "a journal of this boot" 4 "$@" 1.jsonl
refuses "and of another" 'its boot id differs' "$@" 2.jsonl

mkdir -p folder/1 folder/2
write_log folder/1/log step=3600
write_log folder/2/log boot=2 start=500
export RAWCLOCK_LOG_FOLDER=folder
echo '104.0 x' >mono.log
set -- --from mono mono.log
places "the system's logs are not needed for one clock" 104 "$@"
touch -d @1798203610 mono.log
places "they serve a file that was written as its events ended, and the dates beside it" \
	'3604 3604.5' "$@" app.log
touch -d @1798300000 mono.log
places "or one that meets the other inputs" '3604 3604.5' "$@" app.log
refuses "but not one that any boot would date" 'mono.log: nothing shows .* --log, which may be folder' \
	--to realtime "$@"
places "unless they are named" 4 --log folder --to realtime "$@"
touch -d @1798100000 mono.log
refuses "nor one that is older than its events" 'mono.log: nothing shows' "$@" app.log
touch -d @1798200005 hostB.txt
refuses "nor one of another host" 'hostB.txt: ' --to realtime hostB.txt
tap_equal "for which they are not even tried" "$(echo "$tap_stderr" | grep -c 'logs in folder')" 0
refuses "merge says if they do not cover an input" 'mono.log: the logs in folder no longer cover it' \
	--to realtime --offset -50 "$@"
export RAWCLOCK_LOG_FOLDER=

write_log shifted namespace=500:900 namespace=2:2:106:108:41,42
events 7 604000000 >far.json
places "a time namespace is undone" 4 --log shifted far.json
echo '1004.0 x' >boot.log
places "on boottime too" 4 --log shifted --from boot boot.log
events 7 104000000 >host.json
places "one that did not yet exist is no choice" 4 --log shifted host.json
events 7 109000000 >either.json
refuses "where two fit, --offset must choose" 'two clocks; say which with --offset 0 or --offset -2,' \
	--log shifted either.json
places "and does" 9 --log shifted --offset 0 either.json
events 42 109000000 >inside.json
places "a process that was seen in it settles that" 7 --log shifted inside.json
perf_text 109.000000 >kernel.txt
places "the kernel's own times are not shifted" 9 --log shifted --from mono kernel.txt
write_log older command=500:900
places "an old log's shift is undone too" 4 --log older far.json

echo '2026-12-25 13:00:04,000 x' >local.log
write_log east zone=3600
TZ=CET-1 places "a date with no zone" 4 --log plain local.log
places "is in the zone that the log noted" 4 --log east local.log
refuses "one that misses the log by a zone is refused" 'local.log: .*miss the clock log.*--zone' \
	--log plain local.log
refuses "or misses the other inputs" 'local.log: .*miss the other inputs.*--zone' local.log app.log
places "--zone settles it" '4 4.5' --zone +01:00 local.log app.log
tap_done
