# SPDX-License-Identifier: GPL-2.0-only
# Compare a Go trace with what go/oracle kept of Go's own reading of it.
# shellcheck shell=sh

# go_convert TRACE DOMAIN NS: convert the tick at NS.
go_convert() {
	echo $(($3 / 64)) | rawclock convert --from "go=$1" --to "$2" 2>/dev/null
}

# go_snapshots TRACE WIDTH: as the oracle's, with WIDTH characters of the wall time.
go_snapshots() {
	rawclock dump "$1" | tr -d , | grep '^snapshot' |
		while read -r _ _ ticks _ monotonic _ realtime; do
			date -u -d "@${realtime%?????????}.${realtime#??????????}" \
				"+$((ticks * 64)) $monotonic %FT%T.%N"
		done | awk -v width="$2" '{ print $1, $2, substr($3, 1, width) }'
}

# go_events TRACE ORACLE HAS_REALTIME: print each event that converts wrongly.
go_events() {
	grep -v '^sync' "$2" | while read -r kind ns before after; do
		[ "$(go_convert "$1" monotonic "$ns")" = $((ns / 64 * 64)) ] ||
			echo "monotonic: $kind $ns"
		[ "$kind$3" = logyes ] || continue
		wall=$(go_convert "$1" realtime "$ns")
		[ "$wall" -ge $((before - 1000)) ] && [ "$wall" -le $((after + 1000)) ] ||
			echo "realtime: $wall is not between $before and $after"
	done 2>&1
}

# go_compare VERSION TRACE ORACLE
go_compare() {
	tap_equal "Go $1: the oracle has every event" "$(grep -c '^log' "$3")" 8
	if [ "$1" = 1.22 ]; then
		tap_equal "Go $1: ticks become monotonic" "$(go_events "$2" "$3" no)" ""
		tap_refuses "Go $1: dump says what it lacks" 0 'lacks clock snapshots' \
			rawclock dump "$2"
		tap_refuses "Go $1: realtime is refused" 1 'lacks the realtime clock' \
			rawclock convert --from "go=$2" --to realtime /dev/null
		return
	fi
	tap_equal "Go $1: ticks become monotonic and realtime" \
		"$(go_events "$2" "$3" yes)" ""
	# Go 1.25 prints whole seconds, and 1.26 drops trailing zeros.
	width=19
	[ "$1" = 1.25 ] || width=29
	tap_equal "Go $1: the snapshots are those of go tool trace" \
		"$(go_snapshots "$2" $width)" \
		"$(awk -v width=$width '/^sync/ {
			sub(/Z/, ($4 ~ /\./ ? "" : ".") "000000000", $4)
			print $2, $3, substr($4, 1, width) }' "$3")"
}
