#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# merge on a real job: four ranks of PyTorch with gloo, of which one is slow. They run on
# this machine's clock, so the truth is known. Hosts and clock errors are written into
# copies of their files.
. selftests/merge/lib.sh
. selftests/job/pytorch.sh

export TZ=UTC

mkdir "$scratch/real"
tap_check "the job runs" timeout 300 "$prefix/bin/python" selftests/job/train.py "$scratch/real"
[ "$tap_failed" = 0 ] || tap_done

# plant HOST:ERROR...: make $run, where each rank in turn is on HOST, whose clock is
# ERROR milliseconds ahead.
run=$scratch/run
plant() {
	rm -rf "$run" && mkdir "$run"
	rank=0
	for place; do
		real=$scratch/real/rank$rank error=$((${place#*:} * 1000000))
		base=$(sed -n 's/.*"baseTimeNanoseconds": \([0-9]*\).*/\1/p' "$real.json")
		sed -e "s/\(\"baseTimeNanoseconds\": \)$base/\1$((base + error))/" \
			-e "s/\(\"host_name\": \"\)[^\"]*/\1${place%:*}/" \
			"$real.json" >"$run/rank$rank.json"
		while read -r day time text; do
			ms=$((($(date -d "$day $time" +%s%N) + error) / 1000000))
			echo "$(date -d "@${ms%???}" '+%F %T'),${ms#"${ms%???}"} $text"
		done <"$real.log" >"$run/rank$rank.log"
		rank=$((rank + 1))
	done
}

# listing [OPTION...] FILE...: with no folder in the files' names.
listing() {
	rawclock merge "$@" 2>/dev/null | sed "s| $scratch/[a-z]*/| |; s/ wait=[0-9].*//"
}

# How many collectives there are, and in how many a rank ends before a peer has started.
# The job waits for each before it starts the next, so their order identifies them.
count_conflicts() {
	awk '/\] gloo:/ {
		split($1, time, ".")
		first = first ? first : time[1]
		start = (time[1] - first) * 1e9 + time[2]
		match($0, /\([0-9.]+ s\)/)
		end = start + substr($0, RSTART + 1, RLENGTH - 4) * 1e9
		n = ++calls[$2]
		latest[n] = start
		if (!(n in earliest) || end < earliest[n])
			earliest[n] = end
	}
	END {
		for (n in latest) {
			count++
			conflicts += earliest[n] + 2 < latest[n]
		}
		print count + 0, conflicts + 0
	}'
}

# How far each rank's trace and its log are from their true times, in nanoseconds.
errors_of_files() {
	listing "$run" >"$scratch/moved"
	for file in "$run"/*; do
		grep -F " ${file##*/} " "$scratch/moved" | sed 's/ .*//; s/\.//; q' | {
			read -r moved
			truth=$(grep -F " ${file##*/} " "$scratch/truth" | sed 's/ .*//; s/\.//; q')
			echo "${file##*/} $((moved - truth))"
		}
	done
}

check_summary() {
	tap_match "$1: all collectives are matched" "$summary" \
		'^collectives: 12 matched among 4 ranks'
	tap_match "$1: the straggler is first, with its worst step" \
		"$(echo "$summary" | sed -n '/^others waited for/{n;p;}')" '^rank 2 .*  5 \('
}

# check_hosts NAME HOST:ERROR...: the first host's clock must be right.
check_hosts() {
	name=$1
	shift
	plant "$@"
	merge_trace "$name" "$run/"
	check_summary "$name"
	errors=$(errors_of_files)
	rank=0
	for place; do
		# Its trace and log are to move as one, and by the correction that is stated.
		[ "${place%:*}" = "${1%:*}" ] || tap_equal \
			"$name: rank $rank's error is in its interval, and its files move as stated" \
			"$(printf '%s\n' "$summary" "$errors" | awk -v host="${place%:*}" \
				-v truth=$((-${place#*:} * 1000)) -v file="^rank${rank}[.]" '
				$1 == host && $2 ~ /^[-+0]/ {
					row = $0
					left = ($2 - truth) * 1000
					sound = $3 != "open" && $3 <= truth && truth <= $4
					wander = 1e4 * ($5 < 0 ? -$5 : $5) + 10
				}
				$1 ~ file { moved += ($2 - left) ^ 2 <= wander ^ 2 }
				END { print sound && moved == 2 ? "yes" : "no: " row }')" yes
		rank=$((rank + 1))
	done
	tap_equal "$name: no collective ends before a peer has started" \
		"$(count_conflicts <"$scratch/moved")" "12 0"

	listing --no-align "$run" >"$scratch/unmoved"
	tap_equal "$name: --no-align leaves the conflicts" \
		"$(count_conflicts <"$scratch/unmoved")" "12 12"
	tap_equal "$name: --no-align moves nothing" "$(sort "$scratch/unmoved" | cksum)" \
		"$(for file in "$run"/*; do listing "$file"; done | sort | cksum)"
	merge_trace "$name, with --no-align" --no-align "$run/"
	check_summary "$name, with --no-align"
}

listing "$scratch/real" >"$scratch/truth"
merge_trace "one host" "$scratch/real/"
check_summary "one host"
tap_equal "one host: the job itself has no conflict" "$(count_conflicts <"$scratch/truth")" "12 0"

plant node0:0 node1:0 node2:0 node3:0
merge_trace "sound clocks" "$run/"
check_summary "sound clocks"
tap_equal "sound clocks: nothing moves" "$(listing "$run" | cksum)" "$(cksum <"$scratch/truth")"

check_hosts "two hosts" node0:0 node0:0 node1:-37000 node1:-37000
# The straggler's clock is slow by about its lateness, so another rank seems to be last.
check_hosts "four hosts" node0:0 node1:60000 node2:-250 node3:3
tap_done
