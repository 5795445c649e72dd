# SPDX-License-Identifier: GPL-2.0-only
# Compare the picture of a Go trace with what go/oracle kept of Go's own reading.
# shellcheck shell=sh

# The rows of go/oracle. A goroutine's number is in the name of its track.
GO_ROWS="select category, case
		when category in ('go.state', 'go.region', 'go.log') then cast(substr(t.name, 11) as int)
		when category = 'go.task' then extract_arg(arg_set_id, 'debug.task')
		else '' end, s.name, ts, ts + dur
	from slice s join track t on t.id = track_id where category != 'go.thread'
	union all select 'counter', '', cast(value as int), ts, ts from counter
		where track_id in (select id from process_counter_track)
	union all select 'sample', tid, '', ts, ts from perf_sample join thread using (utid)"

# go_differences ORACLE OURS COLUMNS: print the rows, cut to COLUMNS, that OURS lacks.
go_differences() {
	cut -d '|' -f "$3" "$1" | grep -v '|?$' | sort >"$1.wanted"
	cut -d '|' -f "$3" "$2" | sort | comm -23 "$1.wanted" - | head -n 5
}

# go_compare NAME TRACE ORACLE
# shellcheck disable=SC2154 # from lib.sh
go_compare() {
	merge_trace "$1" --to monotonic "$2"
	if [ -z "$perfetto_ui" ]; then
		tap_skip "$1: as go tool trace reads it" "there is no trace processor"
		return
	fi
	cp "$3" "$scratch/oracle"
	sql "$GO_ROWS" >"$scratch/ours"
	tap_equal "$1: the oracle has every kind of event" \
		"$(cut -d '|' -f 1 "$3" | sort -u | xargs)" \
		"counter go.gc go.log go.region go.state go.stw go.task sample"
	tap_equal "$1: the events of go tool trace" \
		"$(go_differences "$scratch/oracle" "$scratch/ours" 1-3)" ""
	tap_equal "$1: and no others" "$(wc -l <"$scratch/ours")" "$(wc -l <"$3")"
	tap_equal "$1: their starts" "$(go_differences "$scratch/oracle" "$scratch/ours" 1-4)" ""
	tap_equal "$1: their ends" "$(go_differences "$scratch/oracle" "$scratch/ours" 1-3,5)" ""
	sql_equal "$1: a goroutine is on a thread while it runs or is in a system call" \
		"select sum(iif(category = 'go.thread', dur, -dur)) from slice
		where category = 'go.thread' or name in ('running', 'syscall')" 0
}
