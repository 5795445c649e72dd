#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The files that merge finds in a job's folder, their hosts, and the choice among them.
. selftests/job/lib.sh

# The clock of node1 is 37 s ahead. Each log has a line at the true time 100.010.
simulate run 'offsets=(0, 37 * 10**9)'
echo '1798200100.010 a' | tee run/rank0.log >run/launcher.log
echo '1798200137.010 b' >run/rank2.log
mkdir run/checkpoints run/.git
printf 'PK\003\004\0\0' >run/checkpoints/model.pt
printf '\010\0\0\0\0\0\0\0{"a": 1}' >run/checkpoints/model.safetensors
echo 'import torch' >run/train.py
echo '{"layers": 12}' >run/config.json
echo '1798200100.010 hidden' >run/.git/log
gzip -k run/rank1.json
ln -s . run/latest
rawclock merge -o run/old.txt run 2>/dev/null
rawclock merge -o run/old.pftrace run 2>/dev/null
all='run/launcher.log run/rank0.json run/rank0.log run/rank1.json run/rank2.json run/rank2.log run/rank3.json'

sums_up "other files are counted" '^passed over [0-9]+ files that are no trace' run
tap_equal "each trace and log is read once" "$(inputs)" "$all"
tap_equal "a log moves with the rank in its name" "$(time_of run/rank2.log)" 100.010
tap_match "one that tells no host is named" "$summary" '^run/launcher.log: nothing tells its host'
tap_equal "an earlier listing is known from another folder too" \
	"$(cd run && rawclock merge . 2>/dev/null | grep -c old.txt)" 0
cp -r run lora_rank2
tap_run rawclock merge lora_rank2
tap_equal "a folder's name gives no rank" "$(time_of lora_rank2/launcher.log)" 100.010

cp run/rank2.log lora_rank2/slurm-node1.out
tap_run rawclock merge lora_rank2
tap_equal "a log moves with the host in its name" "$(time_of lora_rank2/slurm-node1.out)" 100.010

echo '[  104.600000] eth0: link up' >run/dmesg.txt
events 7 0 900000 >run/zero.json
sums_up "a file that needs a clock log is left out" '^run/dmesg.txt: it is on perf.* left out$' run
tap_match "and one that needs an option" "$summary" '^run/zero.json: .*--offset.* left out$'
tap_equal "and the others are read" "$(inputs)" "$all"
refuses "but not if it is named" 'zero.json: .*--offset' run/zero.json run/rank0.json
rm run/dmesg.txt run/zero.json

mkdir -p tree/a/traces tree/b/traces tree/b/logs
cp run/rank[01].json tree/a/traces
cp run/rank[23].json tree/b/traces
cp run/rank2.log tree/b/logs/rank0.log
echo '[  200.010000] eth0: link up' >tree/a/dmesg.txt
echo '[  237.010000] eth0: link up' >tree/b/dmesg.txt
write_log tree/a/clock seconds=200 host=node0
sums_up "a subfolder's clock log serves no other" '^tree/b/dmesg.txt: .* left out$' tree
tap_equal "but its own files" "$(time_of tree/a/dmesg.txt)" 100.010
tap_equal "a log moves with its subfolder, whatever its name" "$(time_of tree/b/logs/rank0.log)" 100.010
write_log tree/node1.rclog seconds=200 host=node1 boot=2
tap_run rawclock merge tree
tap_equal "a clock log is found by the host that its neighbours name" "$(time_of tree/b/dmesg.txt)" 100.010

simulate zones 'offsets=(0, 37 * 10**9)'
sed -i 's/"node\([01]\)"/"worker.zone\1"/' zones/*
sums_up "hosts may differ after their first dot" '^worker.zone1  *-3[67][0-9]{6}\.' zones

simulate large 'hosts=3, ranks_per_host=8, steps=4'
truncate -s -100 large/rank9.json
sums_up "many files are summed up by host and kind" '^8 files of node2  *chrome .* 192  *0  *0 ns$' large
tap_equal "and only one that needs attention is named" "$(echo "$summary" | grep -o '^large/[^:]*')" \
	large/rank9.json

sums_up "with --rank, all ranks still count" '^node1  *-3[67][0-9]{6}\.' --rank 3,0-0 run
tap_equal "but only those are written" "$(inputs)" 'run/launcher.log run/rank0.json run/rank0.log run/rank3.json'
tap_match "and the others are counted" "$summary" '^run/rank1.json: skipped 60 events of other ranks'
tap_run rawclock merge --rank 2 tree
tap_equal "a file with no rank goes with its host" "$(inputs)" \
	'tree/b/dmesg.txt tree/b/logs/rank0.log tree/b/traces/rank2.json'
printf '[rank%s]:2026-12-25 12:01:40,010 shared\n' 0 1 >shared.log
tap_equal "so do the lines of a log that ranks share" \
	"$(rawclock merge --rank 1 run/rank?.json shared.log 2>/dev/null | grep -o 'rank.]')" 'rank1]'
refuses "a rank that is not there" 'no input has any of --rank 9' --rank 9 run

tap_run rawclock merge --step 3-4 run/rank?.json
tap_equal "--step keeps the time of those steps on each host" \
	"$(echo "$tap_stdout" | grep -c 'Step#[34]') $(echo "$tap_stdout" | grep -c 'Step#[0167]')" '8 0'
refuses "a step that is not there" 'they have steps from 0 to 9' --step 12 run
refuses "inputs that have no steps" 'use --start and --end' --step 1 run/rank0.log

events 7 104000000 >7.json
events 8 104000000 | sed 's/]$/,/' | cat - 7.json | tr -d '\n' | sed 's/,\[/,/' >both.json
tap_run rawclock merge --pid 8-9 7.json both.json
tap_equal "--pid keeps those processes" "$(echo "$tap_stdout" | cut -d ' ' -f 2-4)" 'both.json [thread 8]'
refuses "a pid that is not there" 'no input has any of --pid 9' --pid 9 both.json
for list in '' 1- 3-2 1,,2 -1 x 1.5; do
	tap_refuses "the list '$list'" 2 'takes numbers such as' rawclock merge --rank "$list" run
done
tap_refuses "--step beside a window" 2 'in place of --start' rawclock merge --step 1 --end 2 run

ln -s /dev/null null.pftrace
awk 'BEGIN { line = sprintf("%8000d", 0); for (i = 0; i < 35000; i++) print "1798200100.010", i, line }' |
	rawclock merge -o null.pftrace - run 2>summary
tap_match "a trace that is too large gets a suggestion" "$(cat summary)" \
	'warning: the trace has 5[0-9]{2} MB.* --rank 0-2, or --step 5, or --start'
tap_done
