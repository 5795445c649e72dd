#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Chrome trace JSON in rawclock convert.
. selftests/convert/lib.sh

# raw = 1790857026 s + ts - 1798201100.000000123 s, and every ts starts alike.
mawk '{
	sub(/1790857026000000000/, "0")
	if (match($0, /"ts": 7344269[0-9.]+/)) {
		ns = (substr($0, RSTART + 13, 6) substr($0, RSTART + 20, 3)) - 123
		$0 = substr($0, 1, RSTART + 5) sprintf("195%06d.%03d", ns / 1000, ns % 1000) \
			substr($0, RSTART + RLENGTH)
	}
	print
}' "$samples/pytorch.json" | save_unended >pytorch.expected
as_saved "real sample: pytorch" "$samples/pytorch.json" pytorch.expected --from realtime --to raw
convert --from realtime --to tai "$samples/pytorch.json" 2>/dev/null |
	convert --from tai --to realtime >got 2>/dev/null
tap_check "there and back gives the same bytes" cmp "$samples/pytorch.json" got

# keeps_base NAME INPUT OUTPUT [ARG...]: as gives, but with one warning.
keeps_base() {
	name=$1 input=$2 output=$3
	shift 3
	tap_refuses "$name: a warning" 0 'warning: viewers ignore the base.*merge.*--to monotonic' \
		convert_text "$input" "$@"
	tap_equal "$name" "$tap_stdout" "$output"
}

base='"baseTimeNanoseconds":1798201100000000000'
keeps_base "Unix time keeps the base" "{$base,\"traceEvents\":[{\"ts\":5.001}]}" \
	"{$base,\"traceEvents\":[{\"ts\":37000005.001}]}" --from realtime --to tai
gives "the base after the events" \
	"{\"traceEvents\":[{\"ts\":5.123}],\"x\":{\"baseTimeNanoseconds\":1},$base}" \
	'{"traceEvents":[{"ts":5.000}],"x":{"baseTimeNanoseconds":1},"baseTimeNanoseconds":0}' \
	--from realtime --to raw
gives "no base" '{"traceEvents":[{"ts":5}]}' '{"traceEvents":[{"ts":1798201100000005.123}]}' --to realtime

keeps_base "realtime to itself" "{$base,\"traceEvents\":[{\"ts\":5.001}]}" \
	"{$base,\"traceEvents\":[{\"ts\":5.001}]}" --from realtime --to realtime
gives "what imitates the end of the events is no base" \
	"{\"traceEvents\":[{\"a\":{\"b\":[{}],\"baseTimeNanoseconds\":1},\"c\":\"}]}\",\"ts\":5.123} ],$base}" \
	'{"traceEvents":[{"a":{"b":[{}],"baseTimeNanoseconds":1},"c":"}]}","ts":5.000} ],"baseTimeNanoseconds":0}' \
	--from realtime --to raw
gives "a comment between the last event and the base" "{\"traceEvents\":[{\"ts\":5.123}/**/],$base}" \
	'{"traceEvents":[{"ts":5.000}/**/],"baseTimeNanoseconds":0}' --from realtime --to raw
gives "clang's base" '{"traceEvents":[{"ts":5}],"beginningOfTime":1798201101000000}' \
	'{"traceEvents":[{"ts":1000004.877}],"beginningOfTime":0}' --from realtime --to raw

# viztracer TS BASE
viztracer() {
	printf '{"traceEvents":[{"ts":%s}],"viztracer_metadata":{"sync_marker":%s,"baseTimeNanoseconds":%s}}' \
		"$1" "$1" "$2"
}
viztracer=$(viztracer 1010000000.0 1798200100000000123)
gives "VizTracer's epoch counts once" "$viztracer" "$(viztracer 1798201110000000.123 0)" \
	--from monotonic --to realtime
for clock in monotonic realtime; do
	gives "VizTracer, read as $clock" "$viztracer" "$(viztracer 10000000.000 0)" --from $clock --to raw
done

# moves NAME CATEGORY ARGS OLD NEW: ARGS is a format, with %s for a time.
# shellcheck disable=SC2059
moves() {
	event="[{\"args\":$3,\"cat\":\"$2\",\"name\":\"$1\",\"ts\":%s}]"
	gives "$1: $3" "$(printf "$event" "$4" 9)" "$(printf "$event" "$5" 1000000009.000)"
}
moves Profile v8 '{"data":{"startTime":%s}}' 7 1000000007.000
moves ProfileChunk v8 '{"data":{"timeDeltas":[1,2],"endTime":%s}}' 7 1000000007.000
moves CpuProfile v8 '{"data":{"cpuProfile":{"startTime":%s}}}' 7 1000000007.000
moves CpuProfile v8 '{"data":{"cpuProfile":{"endTime":%s}}}' 7 1000000007.000
moves clock_sync __metadata '{"issue_ts":%s}' 7 1000000007.000
moves ResourceReceiveResponse devtools '{"data":{"timing":{"requestTime":%s,"sendEnd":1.5}}}' 7.25 1007.250000000
moves ResourceFinish devtools '{"data":{"finishTime":%s}}' 7.25 1007.250000000
moves ResourceFinish devtools '{"data":{"networkTime":%s}}' 0 0
moves Screenshot devtools '{"expected_display_time":%s}' 7 1000000007.000
moves Scheduler::BeginFrame cc '{"args":{"frame_time_us":%s,"interval_us":5}}' 7 1000000007.000
moves Scheduler::BeginFrame cc '{"args":{"deadline_us":%s}}' 7 1000000007.000
moves mark blink.user_timing,rail '{"data":{"startTime":2.5,"callTime":%s}}' 7 1000000007.000
moves own app '{"callTime":%s}' 7 7
moves Input input '{"chrome_latency_info":{"component_info":[{},{"time_us":%s}]}}' 7 1000000007.000
moves Input input '{"data":{"INPUT_EVENT_LATENCY_UI_COMPONENT":{"time":%s}}}' 7 1000000007.000
# stages COUNT TIME
stages() {
	printf '[{"ts":%s,"args":{"chrome_latency_info":{"component_info":[%s{}]}}}]' "$2" \
		"$(seq "$1" | sed "s/.*/{\"time_us\":$2},/")"
}
gives "32 times in an event" "$(stages 31 7)" "$(stages 31 1000000007.000)"
refuses "33 times in an event" "$(stages 32 7)" 'one time too many'
gives "the ranges of DevTools" \
	'{"metadata":{"modifications":{"window":{"min":1,"max":2,"range":1}}},"traceEvents":[]}' \
	'{"metadata":{"modifications":{"window":{"min":1000000001.000,"max":1000000002.000,"range":1}}},"traceEvents":[]}'
warns "an unknown time in args" '[{"ts":1010000000,"args":{"a":{"due":1010000500}}}]' \
	'args\.a\.due looks like a time' --from monotonic --to raw
gives "a long number in args that is no time" '[{"ts":1,"args":{"bytes":5010000500}}]' \
	'[{"ts":1000000001.000,"args":{"bytes":5010000500}}]'

# More than is kept in memory, so that a pipe's copy goes to a file.
long_trace() {
	echo '{"traceEvents":['
	seq -f "{\"ts\":%.0f.$1}," 1000000 7 2400000
	echo "{}],$2}"
}
long_trace 123 "$base" >long.json
long_trace 000 '"baseTimeNanoseconds":0' >long.expected
# shellcheck disable=SC2002 # a pipe, not a file
through() {
	cat long.json | "$@" | convert --from realtime --to raw | cmp - long.expected
}
to_file() {
	gzip -1 >long.gz && convert --from realtime --to raw long.gz | cmp - long.expected
}
mkdir spool
export TMPDIR=spool
tap_check "a late base on a pipe" through cat
tap_check "a late base in gzip on a pipe" through gzip -1
tap_check "a late base in a gzipped file" to_file <long.json
tap_check "a late base in a file" eval 'convert --from realtime --to raw long.json | cmp - long.expected'
# In the last block of the file, the end of another list imitates that of the events.
more="\"a\":[$(yes '{},' | head -n 60000){}]"
long_trace 123 "$base,$more" >far.json
long_trace 000 "\"baseTimeNanoseconds\":0,$more" >far.expected
tap_check "a late base far from the end of a file" eval 'convert --from realtime --to raw far.json | cmp - far.expected'
tap_equal "no copy of the pipe is left" "$(ls -A spool)" ""
no_room() {
	export TMPDIR=missing
	through cat
}
tap_refuses "nowhere to keep the pipe" 1 'cannot keep a copy in missing.*TMPDIR' no_room
unset TMPDIR

gives "an open list: metadata, nested keys, exponents, quotes" "$(cat "$samples/chrome-open-list.json")" \
	'[{"ph":"M","ts":0,"name":"thread_name","args":{"name":"\\"ts\\":5"}},
{"dur":1.5e3,"args":{"ts":1,"list":[{"ts":2,"dur":3}]},"ts":1007000000.000,"tts":4,"ph":"X"},
{"ph":"X","ts":"1008000000.250","dur":-1},'
gives "an open list with no comma" '[{"ts":1}' '[{"ts":1000000001.000}'
warns "an empty list" '[]' 'nothing to convert'
gives "0 is a time in other events" '[{"ts":0,"ph":"i"}]' '[{"ts":1000000000.000,"ph":"i"}]'
gives "exponents" '[{"ts":12345E-3},{"ts":0.00012e+6},{"ts":0e999999999999999999999}]' \
	'[{"ts":1000000012.345},{"ts":1000000120.000},{"ts":1000000000.000}]'
gives "an escaped key" '[{"\\u0074s":1}]' '[{"\\u0074s":1000000001.000}]'
gives "comments" '/* "ts":1 */[{"ts":/* 2 */3} // 4\n]' '/* "ts":1 */[{"ts":/* 2 */1000000003.000} // 4\n]'
gives "only events and samples change" \
	'{"ts":1,"a":[{"ts":2}],"traceEvents":[{"ts":null}],"samples":[{"ts":3}],"b":[{"ts":4}]}' \
	'{"ts":1,"a":[{"ts":2}],"traceEvents":[{"ts":null}],"samples":[{"ts":1000000003.000}],"b":[{"ts":4}]}'
gives "a name that is not UTF-8" '[{"name":"\344","ts":1}]' '[{"name":"\344","ts":1000000001.000}]'
gives "--precision us" '[{"ts":1.4,"dur":1.2}]' '[{"ts":1000000001,"dur":2}]' --precision us
odd='"baseTimeNanoseconds":1798201100000000900'
keeps_base "--precision us with a base that is not round" "{$odd,\"traceEvents\":[{\"ts\":5}]}" \
	"{$odd,\"traceEvents\":[{\"ts\":37000005.100}]}" --from realtime --to tai --precision us

gives "dur follows the event's end, before or after ts" \
	'[{"ts":1,"dur":260000000},{"dur":260000000,"ts":1}]' \
	'[{"ts":1798201100000001.123,"dur":250000000.000},{"dur":250000000.000,"ts":1798201100000001.123}]' \
	--to realtime
gives "to ticks" '[{"ts":1.5,"dur":2}]' '[{"ts":3000,"dur":4000}]' --to cycles
gives "from ticks" '[{"ts":3000,"dur":4000}]' '[{"ts":1.500,"dur":2.000}]' --from cycles --to raw

warns "a double's digits" '[{"ts":1.1000000000000001}]' 'below a nanosecond'
refuses "an embedded trace" '{"traceEvents":[],"systemTraceEvents":"x"}' 'systemTraceEvents would keep its old times'
gives "an empty one" '{"traceEvents":[{"ts":1}],"systemTraceEvents":""}' \
	'{"traceEvents":[{"ts":1000000001.000}],"systemTraceEvents":""}'
# systrace JSON
systrace() {
	cat "$samples/systrace.html"
	printf '<script class="trace-data">\n%s</script>\n' "$1"
}
refuses "JSON beside systrace" "$(systrace '{"traceEvents": [{"ts": 1}]}')" 'JSON beside .* old times' --from ftrace
tap_equal "but not systrace's own" \
	"$(systrace '{"traceEvents": [], "metadata": {"clock-domain": "SYSTRACE"}}' | convert --from ftrace 2>&1 >/dev/null)" ""
refuses "a base with the wrong --from" "{$base,\"traceEvents\":[{\"ts\":5}]}" 'warning: .*use --from realtime'
refuses "Unix time in ts with the wrong --from" '[{"ts":1798201100000005}]' 'warning: .*use --from realtime'
warns "VizTracer with the wrong --from" "$(viztracer 5 1798200100000000123)" 'use --from monotonic'
warns "Chrome names its clock" '{"traceEvents":[{"ts":5}],"metadata":{"clock-domain":"LINUX_CLOCK_MONOTONIC"}}' \
	'clock-domain says monotonic, not raw'
windows='{"metadata":{"clock-domain":"WIN_QPC"},"traceEvents":[{"ts":%s}]}'
jax='{"displayTimeUnit":"ns","metadata":{"highres-ticks":true},"traceEvents":[{"ts":%s}]}'
# shellcheck disable=SC2059
{
	refuses "Chrome on another system" "$(printf "$windows" 5)" 'from another system.*--offset'
	refuses "JAX" "$(printf "$jax" 5)" 'from its own start.*--offset'
	gives "JAX with --offset" "$(printf "$jax" 5)" "$(printf "$jax" 1002000005.000)" --offset 2
}
gives "Chrome has JAX's sign too" '{"traceEvents":[{"ts":5}],"metadata":{"highres-ticks":true}}' \
	'{"traceEvents":[{"ts":1000000005.000}],"metadata":{"highres-ticks":true}}'
gives "Bazel's base" '{"otherData":{"profile_start_ts":1798201101000},"traceEvents":[{"ts":5}]}' \
	'{"otherData":{"profile_start_ts":0},"traceEvents":[{"ts":1000004.877}]}' --from realtime --to raw
gives "a kernel's ts of 0 stays" '[{"ts":0,"dur":0},{"ts":1798201110000000}]' \
	'[{"ts":0,"dur":0},{"ts":9999999.877}]' --from realtime --to raw
gives "also with a base" "{$base,\"traceEvents\":[{\"ts\":0},{\"cat\":\"cpu_op\",\"ts\":20000000}]}" \
	'{"baseTimeNanoseconds":0,"traceEvents":[{"ts":0},{"cat":"cpu_op","ts":19999999.877}]}' --from realtime --to raw
refuses "a list of log records" '[{"time":"2026-12-25T12:18:30.25Z"}]' "none of its events has a ts.*jq -c"
refuses "even with a ts" '[{"ts":1798201110.25,"msg":"a"}]' "no trace.*jq -c"
for damage in '"\001"' '"\\c"' inf '"a"b"' '"a long name\0"'; do
	refuses "damage is not mended: $damage" "[{\"ts\":1},{\"ts\":2,\"a\":$damage},{\"ts\":3}]" 'bad JSON' --skip
done

pasted='{"traceEvents":[{"ts":1,"args":{"dims":[\n  4,\n  8\n]}}]}'
refuses "words before the JSON" "var trace =\n$pasted" 'in:1: .*other text before the JSON'

refuses "outside the log" '[\n{"ts":1},\n{"ts":900000000}]' 'in:3: .*\(at byte 18\)'
refuses "an end outside the log" '[{"ts":1,"dur":900000000}]' 'the end of this event'
refuses "a step back within an event" '[{"ts":248000000,"dur":4000000}]' 'would be negative' --to realtime
refuses "a fraction of a tick" '[{"ts":1.5}]' 'not a whole number of ticks' --from cycles
refuses "too large" '[{"ts":1e400}]' "'1e400' is too large"
refuses "a ts in words" '[{"ts":"soon"}]' "'soon' is not a number"
refuses "a ts that is a list" '[{"ts":[1]}]' 'expected a number'
refuses "two ts" '[{"ts":1,"ts":2}]' 'second ts'
refuses "two bases" '{"baseTimeNanoseconds":0,"traceEvents":[],"baseTimeNanoseconds":1}' 'contradicts'
refuses "an event that is no object" '[{},5]' 'expected an object'
refuses "other JSON" '{"ts":1}' 'no list of traceEvents'
refuses "bad syntax" '[{"ts":1},\n\n{"a":1,\nts:2}]' 'in:4: bad JSON'
for word in NaN Infinity -Infinity; do
	refuses "$word" "[{\"args\":{\"loss\": $word}}]" 'bad JSON: .*no NaN or Infinity'
done
refuses "a last comma in an event" '[{"ts":1,\n}]' 'in:2: bad JSON: .*remove the comma'
refuses "a last comma in the list" '[{"ts":1}, ]' 'bad JSON: .*remove the comma'
refuses "one event a line" '{"ph":"i","ts":1}\n{"ph":"i","ts":2}\n' 'in:2: bad JSON: .*in one list'
refuses "two traces" '[{"ts":1}][{"ts":2}]' 'bad JSON: .*a file of its own'
refuses "cut off in an event" '[{"ts":1},{"ts":2' 'cut off'
refuses "cut off before the base" '{"traceEvents":[{"ts":1},' 'cut off'
refuses "cut off in the base" '{"baseTimeNanoseconds":17' 'cut off'
refuses "text after the end" '[{"ts":1}] 12' 'stray text'

nested() {
	echo "[{\"ts\":1,\"a\":$(repeat $(($1 - 2)) '[')$(repeat $(($1 - 2)) ']')}]" | convert
}
endless() {
	{ printf %s "$1" && tr '\0' "$2" </dev/zero; } | convert
}
tap_check "128 levels" nested 128
tap_refuses "129 levels" 1 'deeper than 128' nested 129
tap_refuses "endless nesting" 1 'deeper than 128' endless '{"a":' '['
tap_refuses "an endless string" 1 'longer than 4 MiB' endless '[{"a":"' x
tap_refuses "an endless number" 1 'longer than 4 MiB' endless '{"a":' 1
tap_done
