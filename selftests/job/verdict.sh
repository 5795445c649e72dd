#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What merge does with a job's collectives, and what it says of them.
. selftests/job/lib.sh

# kernels RANK HOST START LENGTH [ARGS]: three all-reduces, 5 ms apart, in microseconds.
kernels() {
	for step in 0 1 2; do
		echo "X 0 7 $(($3 + 5000 * step)).001 ncclDevKernel_AllReduce \"cat\": \"kernel\", \"dur\": $4," \
			"\"args\": {${5-\"Collective name\": \"allreduce\"}, \"Process Group Name\": \"0\"}"
	done | json "$1.json" "\"distributedInfo\": {\"rank\": $1}${2:+, \"host_name\": \"$2\"}"
}
starts() {
	echo "$tap_stdout" | head -n 2 | cut -c 12-17,21-27 | paste -sd,
}

kernels 0 a 1000 100
kernels 1 b 1720 80
sums_up "a host is moved by the ends of its calls" \
	'^b  *-700.000  *-80[0-9.]*  *-61[0-9.]*  *\+0.000  the ends of 3 calls$' 0.json 1.json
tap_equal "with its events" "$(starts)" '001000 0.json,001020 1.json'
tap_match "the bound is the wider side of the interval" "$summary" '^error bound between the hosts: 10[01] us$'
tap_match "a lateness within it is blamed on nobody" "$summary" '3 had no rank that was last by more'
sums_up "--no-align reports the same" '^b  *-700.000 ' --no-align 0.json 1.json
tap_equal "and moves nothing" "$(starts)" '001000 0.json,001720 1.json'
tap_match "so its bound includes the correction" "$summary" 'between the hosts: 80[01] us$'

kernels 1 a 1720 80
sums_up "ranks of one host never move against each other" '3 calls still do' 0.json 1.json
tap_equal "whatever they say" "$(starts)" '001000 0.json,001720 1.json'
kernels 1 a 601000000 80
sums_up "a profile of another run is not paired" 'none matched' 0.json 1.json
kernels 1 b 1060 80
sums_up "a host is moved even if the order is sound" '^b  *-40.000 ' 0.json 1.json
kernels 0 '' 1000 100
kernels 1 '' 1060 80
sums_up "but not a rank that names no host" '^rank 1  *0.000 ' 0.json 1.json
kernels 1 '' 1720 80
sums_up "unless it must be" '^rank 1  *-700.000 ' 0.json 1.json
mklog lone 'snap run:5000 snap'
sums_up "also beside a lone log" '^rank 1  *-700.000 ' --log lone 0.json 1.json

for args in '"Collective name": "broadcast"' '"Collective name": "allreduce", "In msg nelems": 0' \
	'"Collective name": "all_to_allv", "In split size": "[4, 0]", "Out split size": "[4, 4]"'; do
	kernels 0 a 1000 100 "$args"
	kernels 1 b 1720 80 "$args"
	sums_up "calls that need not wait are not used: $args" '6 calls are not used' 0.json 1.json
	tap_match "and give no bound" "$summary" '^there is no bound between the hosts$'
done
args='"Collective name": "all_to_allv", "In split size": "[4, 8]", "Out split size": "[4, 4]"'
kernels 0 a 1000 100 "$args, \"In msg nelems\": 12"
kernels 1 b 1720 80 "$args, \"In msg nelems\": 8"
sums_up "an all-to-all with data for every pair is" '^b  *-700.000 ' 0.json 1.json

# unnamed RANK HOST START LENGTH ANNOTATION: SendRecv kernels at uneven times.
unnamed() {
	for i in $(seq 14); do
		at=$(($3 + i * i * 900)) link="\"args\": {\"correlation\": $i}"
		echo "X 5 5 $((at - 500)).001 nccl:$5 \"dur\": 50"
		echo "X 0 7 $at.001 ncclKernel_SendRecv_RING \"cat\": \"kernel\", \"dur\": $4, $link"
		echo "X 5 5 $((at - ${6-490})).001 cudaLaunchKernel \"dur\": 9, $link"
	done | json "$1.json" "\"distributedInfo\": {\"rank\": $1}, \"host_name\": \"$2\""
}
unnamed 0 a 1000 100 all_to_all
unnamed 1 b 1720 80 all_to_all
sums_up "SendRecv is told by the annotation around its launch" '^b  *-700.000 ' 0.json 1.json
unnamed 1 b 1720 80 all_to_all 440
sums_up "and not by one before it" '14 calls are not used' 0.json 1.json
unnamed 0 a 1000 100 coalesced
unnamed 1 b 1720 80 coalesced
sums_up "a batch of sends and receives orders nothing" '28 calls are not used' 0.json 1.json

simulate late 'straggler=3, steps=5, offsets=(0, 37 * 10**9)'
sums_up "the straggler is named, with its worst step" '^rank 3  *5  *7[0-9] ms  3 \(2[0-9] ms\)$' late
rm late/rank1.json
sums_up "a missing rank is named" "only 3 of the job's 4 ranks .* such as rank 1," late

# A step of node1's clock in mid-run.
simulate stepped 'style="seq", hosts=3, straggler=0'
for rank in 2 3; do
	awk -F '"ts": ' 'NR > 30 { sub(/^[0-9.]*/, sprintf("%.3f", $2 + 5000), $2) } 1' OFS='"ts": ' \
		stepped/rank$rank.json >edited && mv edited stepped/rank$rank.json
done
sums_up "a pairing that contradicts itself is not used" '1 series .* contradicts itself' stepped
tap_match "so there is no bound" "$summary" '^there is no bound between the hosts$'
tap_equal "and the ranks that are left over are not blamed" "$(echo "$summary" | grep -c '^rank [23] ')" 0

simulate fast 'style="seq", drifts=(0, 300e-6), compute=10**8'
sums_up "numbered calls show a large drift" '^node1 .* -(299|300)\.[0-9]+  the ends' fast

# trend RANK HOST OFFSET: gloo's calls, of which those of rank 1 take longer and longer.
trend() {
	for i in $(seq 12); do
		at=$(($3 + i * 200000))
		echo "X 5 5 $at.001 ProfilerStep#$i \"dur\": 100000"
		echo "X 5 6 $((at + 1000)).001 gloo:all_reduce \"dur\": $((50 + $1 * i * 120))"
	done | json "$1.json" "\"distributedInfo\": {\"rank\": $1}, \"host_name\": \"$2\""
}
trend 0 a 0
trend 1 b 5000000
sums_up "a trend in gloo's ends is no drift" '^b .* -500[0-9.]*  *-4999[0-9.]*  *\+0.000 ' 0.json 1.json

# Each rank writes the steps 0 to 4 into one file, and the others into a second.
simulate whole 'style="gloo", offsets=(0, 37 * 10**9)'
mkdir cycles
for rank in 0 1 2 3; do
	head -n 31 whole/rank$rank.json | sed '$s/,$/]}/' >cycles/rank$rank.a.json
	sed '2,31d' whole/rank$rank.json >cycles/rank$rank.b.json
done
sums_up "the cycles of a profile pair by their steps" '^collectives: 40 matched among 4 ranks$' cycles
tap_equal "and need no warning" "$(echo "$summary" | grep -c overlap)" 0

simulate logged 'offsets=(0, 2_000_000)'
write_log logged/0.rclog seconds=200 host=node0 service=chrony:0:0.000001
write_log logged/1.rclog seconds=200 host=node1 boot=2 service=chrony:-0.002:0.000001
sums_up "clock logs that are better narrow the interval" '^node1  *0.000 .*, and the clock logs$' logged
tap_match "and the bound" "$summary" 'between the hosts: [3-9][0-9]{3} ns$'
write_log logged/1.rclog seconds=200 host=node1 boot=2 service=chrony:0:0.000001
sums_up "ones that are wrong are contradicted" '^node1  *-(199|200)[0-9.]* .* contradict the clock logs$' logged
tap_match "and no bound is claimed" "$summary" '^there is no bound between the hosts$'

simulate long 'offsets=(0, 2_000_000)'
printf '%s x\n' 1798200100.010000 1798203700.000000 >long/rank3.log
sums_up "the bound grows beyond the collectives" 'it grows to 72[01] ms$' long

# nsys RANK OFFSET: an export with 14 kernels at uneven times.
nsys() {
	{
		echo "CREATE TABLE TARGET_INFO_SESSION_START_TIME (utcEpochNs);
		INSERT INTO TARGET_INFO_SESSION_START_TIME VALUES (1798200000000000000 + $2);
		CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);
		INSERT INTO StringIds VALUES (1, 'ncclDevKernel_AllGather_RING_LL');
		CREATE TABLE TARGET_INFO_SYSTEM_ENV (name, value);
		INSERT INTO TARGET_INFO_SYSTEM_ENV VALUES ('Hostname', 'node$1');
		CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL
			(start, end, deviceId, streamId, correlationId, globalPid, shortName, demangledName);"
		for i in $(seq 14); do
			echo "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES
				($((i * i * 900000 - 50000 - ($1 == 0 && i == 5) * 3000000)), $((i * i * 900000)),
				0, 7, $i, 5$1 << 24, 1, 1);"
		done
	} | sqlite3 "nsys$1.sqlite"
}
nsys 0 0
nsys 1 5000000
sums_up "reports of Nsight Systems are aligned" '^node1  *-5000.000 ' nsys0.sqlite nsys1.sqlite
tap_match "and their processes blamed" "$summary" '^pid 51 of nsys1.sqlite  *1  *3000 us  -$'
tap_done
