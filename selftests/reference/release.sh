#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The last release reads a log with exchanges, and the reference's own.
. selftests/release/common.sh
unshare --map-root-user --net true 2>/dev/null || tap_skip_all "cannot make a network namespace"
build_release

# The inner recorder asks the outer one, and waits until it has noted that.
# shellcheck disable=SC2016 # for the inner shells
tap_check "one recorder asks another" timeout 60 unshare --map-root-user --net sh -ec '
	PATH=$PATH:/usr/sbin ip link set lo up
	record="$0 record --chrony=0 --reference 127.0.0.1:29600"
	$record -o "$1/reference" sh -c "sleep 0.2; $record -o $1/asker sleep 1"' \
	"$BUILD/bin/rawclock" "$scratch"
tap_equal "and both note it" "$(for log in reference asker; do
	"$BUILD/bin/rawclock" dump --json "$scratch/$log"
done | jq -s '[.[].exchanges[]?, .[].origin.serving[]?] | map(type) | unique | length')" 2

for log in reference asker; do
	raw=$("$BUILD/bin/rawclock" dump --json "$scratch/$log" |
		sed -n 's/.*"raw": *\([0-9]*\).*/\1/p' | head -n 1)
	for build in "$BUILD" "$released/build"; do
		echo "$raw" | "$build/bin/rawclock" convert --log "$scratch/$log" \
			--from raw --to realtime 2>/dev/null || echo "$build fails"
	done >"$scratch/times"
	tap_match "the release converts with the $log's log as today" \
		"$(uniq -c "$scratch/times")" '^ *2 [0-9]+$'
done
tap_done
