#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What merge, convert, dump and plot make of a log's exchanges with a reference.
. selftests/job/lib.sh

EPOCH=1798199900

# asker LOG AHEAD KEY...: its clocks are AHEAD microseconds ahead of the reference's, and
# each trip takes 2 us.
asker() {
	log=$1 ahead=$2
	shift 2
	for half in $(seq 200 600); do
		sent=$((half * 500000000))
		echo "$sent 9000 $((sent + 2000 - ahead * 1000 + EPOCH * 1000000000)) 5000 ${EPOCH}000000000"
	done >notes
	write_log "$log" seconds=200 reference=node0:1 exchanges=notes "$@"
}
reference() {
	log=$1
	shift
	write_log "$log" seconds=200 host=node0 reference=node0:1 serving=$EPOCH "$@"
}
no_bound='^there is no bound between the hosts$'

mkdir -p run/0 run/1
reference run/0/log
asker run/1/log 250000 host=node1 boot=2
echo '1798200004.000000000 sent' >run/0/app.log
echo '1798200004.250100000 received' >run/1/app.log
places "an asker's files go onto the reference's clock" '4 4.0001' run
tap_match "the correction is shown" "$summary" '401 exchanges .* by -0.250000 to -0.250000 s$'
tap_match "and the bound" "$summary" '^error bound between the hosts: [23][0-9]{3} ns$'
reference run/0/log step=-0.5 slew=80000@200
echo '1798200003.000000000 sent' >run/0/app.log
sums_up "a step and a slew of the reference leave that bound" 'between the hosts: [2-4][0-9]{3} ns$' run
tap_equal "and the distance of two events" \
	"$(echo "$tap_stdout" | awk '{ t = substr($1, 8) } NR == 2 { print t - u } { u = t }')" 1.0001

tap_equal "convert gives the reference's time" \
	"$(echo 104250000000 | rawclock convert --log run/1/log --from raw --to utc 2>bound)" 1798200004000000000
tap_match "with its bound" "$(cat bound)" 'is 2[0-9]{3} ns: the exchanges'
tap_equal "and the same by the reference's own log" \
	"$(echo 104000000000 | rawclock convert --log run/0/log --from raw --to utc)" 1798200004000000000
tap_match "dump prints an exchange" "$(rawclock dump run/1/log)" \
	"^exchange  *100000000000  *9000 1798199999750002000  *5000 ${EPOCH}000000000\$"
tap_equal "also as JSON" "$(rawclock dump --json run/1/log | jq -c '[.origin.reference, .exchanges[1].sent]')" \
	'["node0:1",100500000000]'
tap_match "plot draws the reference's time" "$(rawclock plot run/1/log)" '>utc'

reference run/0/log
write_log run/1/log seconds=200 host=node1 boot=2 reference=node0:1
sums_up "a reference that never answered is named" '^run/1/log: its reference node0:1 never answered$' run
tap_match "and gives no bound" "$summary" "$no_bound"
tap_refuses "convert says so too" 1 'no exchange with the reference' \
	rawclock convert --log run/1/log --from raw --to utc /dev/null
write_log run/1/log seconds=200 host=node1 boot=2 reference=node0:1 serving=1798199901
sums_up "two hosts that each took themselves for it are not aligned" 'is not that of the other logs$' run
tap_match "and have no bound" "$summary" "$no_bound"

asker run/1/log 250000 host=node1 boot=2
awk 'NR > 4 { $5 = "1798199960000000000" } 1' notes >slept
write_log run/1/log seconds=200 host=node1 boot=2 reference=node0:1 exchanges=slept
sums_up "nor has a host whose reference has slept or booted anew" "$no_bound" run
asker run/1/log 250000 host=node1 boot=2
write_log run/0/log seconds=1 host=node0 reference=node0:1 serving=$EPOCH
write_log run/0/later start=102 sleep=60 host=node0 reference=node0:1 serving=1798199960 page=5
sums_up "nor that reference" "$no_bound" run
rm run/0/later

mkdir run/2
echo '1798200004.000000000 other' >run/2/app.log
reference run/0/log service=chrony:0:0.001
asker run/1/log 250000 host=node1 boot=2 service=chrony:-0.25:0.001
write_log run/2/log seconds=200 host=node2 boot=3 service=chrony:0:0.002
sums_up "a host that did not ask is bound by the time services" 'between the hosts: 30[0-9]{2} us$' run
rm -r run/2
sums_up "exchanges that are closer than those are used" 'between the hosts: [23][0-9]{3} ns$' run
asker run/1/log 250000 host=node1 boot=2 service=chrony:0:0.001
sums_up "services that contradict them are reported" 'services contradict the exchanges' run
tap_match "and no bound is claimed" "$summary" "$no_bound"
reference run/0/log service=PTP:0:0.0000001
asker run/1/log 250000 host=node1 boot=2 service=PTP:-0.25:0.0000001
sums_up "services that are closer are used" 'node1: PTP corrects' run

simulate job 'offsets=(0, 2_000_000)'
reference job/0.rclog
asker job/1.rclog 2000 host=node1 boot=2
echo '1798200100 a coarse line' >job/rank3.log
sums_up "exchanges narrow the interval of the collectives" '^node1  *0.000 .*, and the clock logs$' job
asker job/1.rclog 3000 host=node1 boot=2
sums_up "and the two check each other" 'contradict the clock logs$' job
tap_match "in which case there is no bound" "$summary" "$no_bound"

mkdir flat
reference flat/node0.rclog containers=node1
asker flat/node1.rclog 250000 host=node1 boot=2
echo '1798200004.000 sent' >flat/job-7-node0.out
echo '1798200004.251 received' >flat/job-7-node1.out
places "a file goes with the host in its name" '4 4.001' flat
tap_match "the clocks' own bound is told apart from its resolution" "$summary" 'clocks are within [23][0-9]{3} ns$'
echo '1798200004.002 whose' | tee flat/node0-to-node1.log >flat/node10.log
sums_up "but not with one of two" '^flat/node0-to-node1.log: nothing tells its host' flat
tap_match "nor with a part of a word" "$summary" '^flat/node10.log: nothing tells its host'

mkdir tasks
write_log tasks/a.rclog seconds=3 start=100.3
write_log tasks/a.2.rclog seconds=9 start=101 page=7
echo '1798200003.5 between' >tasks/app.log
places "the log of one task takes over from another's with no gap" 103.5 --to raw --log tasks tasks/app.log
tap_done
