#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Damaged Chrome JSON in rawclock merge, as a crashed job leaves it.
. selftests/merge/lib.sh

in=$scratch/in.json
base='"baseTimeNanoseconds":1798201100000000000'

# event NAME [MEMBERS]
event() {
	printf '{"ph":"X","name":"%s","pid":7,"tid":7,"ts":10000000,"dur":5%s}' "$1" "${2:+,$2}"
}

# repeat COUNT CHARACTER
repeat() {
	head -c "$1" /dev/zero | tr '\0' "$2"
}

# yield [FILE]: the first word of each event at the right time, and then the losses.
yield() {
	rawclock merge --to realtime "${1:-$in}" 2>&1 |
		sed -n 's/^1798201110\.0* [^]]*] \([^ ]*\).*/\1/p; s/.*: skipped \([0-9]* [^ ]* [^ ,]*\).*/(\1)/p; /^rawclock/p' |
		paste -s -d ' '
}

# between NAME YIELD <DAMAGE: put the damage between the events a and z, in each layout.
between() {
	cat >"$scratch/damage"
	got=''
	for gap in '' '\n  '; do
		for form in early late; do
			{
				[ $form = late ] && printf '{' || printf '{%s,' "$base"
				printf '"traceEvents":[%b%s,%b' "$gap" "$(event a)" "$gap"
				cat "$scratch/damage"
				printf ',%b%s%b]' "$gap" "$(event z)" "$gap"
				[ $form = early ] && printf '}' || printf ',%s}' "$base"
			} >"$in"
			got="$got$(yield)
"
		done
	done
	tap_equal "$1" "$(printf %s "$got" | sort -u)" "$2"
}

# holds NAME YIELD TEXT: the same for a TEXT with printf's escapes.
holds() {
	printf '%b' "$3" >"$scratch/text"
	between "$1" "$2" <"$scratch/text"
}

lost='a z (1 malformed events)'
inner="$(event inner),$(event inner),$(event inner)"
holds "a control character" 'a m\x01 z' "$(event 'm\01')"
holds "bare backslashes" 'a lib\core\new.py z' "$(event 'lib\\core\\new.py')"
holds "inf" 'a m z' "$(event m '"args":{"x": inf,"y":[-nan]}')"
merge_trace "a trace with inf" "$in"
holds "a last comma" 'a m z' "$(event m '"args":{"x":1,}')"
holds "a missing comma" 'a m n z' "$(event m)$(event n)"
holds "quotes in a name" "$lost" "$(event 'x = Lib("k", "IMPL")\n(1): <module>')"
holds "one quote" "$lost" "$(event 'x"y')"
holds "a quote that starts a comment" "$lost" "$(event 'x("/*y')"
holds "two malformed events" 'a z (2 malformed events)' "$(event 'x"y'),$(event 'x"y')"
holds "an event that stops in a string" 'a m z (1 malformed events)' "{\"ph\":\"X\",\"name\":\"x\n$(event m)"
holds "or in a number" 'a m z (1 malformed events)' "{\"ph\":\"X\",\"ts\":10$(event m)"
holds "other text" "$lost" 'Segmentation fault'
for times in '"ts":"soon"' '"ts":1e400' '"ts":[1]' '"ts":1,"dur":"long"' '"ts":1,"dur":9223372036854775'; do
	holds "$times" "$lost" "{\"ph\":\"X\",$times}"
done
holds "no event comes of a list in args" "$lost" "$(event 'x"y' "\"args\":{\"l\":[$inner],\"k\":[[$inner],[$inner]]}")"
holds "nor of an object there" "$lost" "$(event 'x"y' "\"args\":{\"e\":$(event inner)}")"
holds "nor of a trace there" "$lost" \
	"$(event 'x"y' "\"args\":{\"baseTimeNanoseconds\":1,\"traceEvents\":[$inner]}")"

nuls='a z (1 runs of)'
holds "NUL bytes do not join two events" "$nuls" '{"ph":"X","name":"m\0\0\0\0n","pid":7,"tid":7,"ts":10000000,"dur":5}'
holds "NUL bytes that end in args" "$nuls" "{\"ph\0\0\0\0$inner]}}"
repeat 9000000 '\0' >"$scratch/text"
between "9 MB of NUL bytes" "$nuls" <"$scratch/text"
event m "\"args\":{\"s\":\"$(repeat 5000000 x)\"}" >"$scratch/text"
between "a string over the limit" 'a z (1 events or)' <"$scratch/text"
event m "\"args\":{\"l\":[$(yes "$inner," | head -n 50000){}]}" >"$scratch/text"
between "a list over the limit" 'a z (1 events or)' <"$scratch/text"

# whole NAME YIELD TEXT
whole() {
	printf '%b' "$3" >"$in"
	tap_equal "$1" "$(yield)" "$2"
}
whole "a base behind a malformed last event" 'a (1 malformed events)' \
	"{\"traceEvents\":[$(event a),$(event 'x"y')],$base}"
whole "behind NUL bytes over the end of the list" 'a (1 runs of)' "{\"traceEvents\":[$(event a),{\"p\0\0\0\0e\",$base}"
whole "behind a malformed member" 'a (1 malformed parts)' "{\"traceEvents\":[$(event a)],\"n\":\"x\"y\",$base}"
whole "before NUL bytes" 'a (1 runs of)' "{\"traceEvents\":[$(event a)],$base}\0\0\0"
whole "a malformed member before the events" 'a (1 malformed parts)' \
	"{\"n\":\"x\"y\",$base,\"traceEvents\":[$(event a)]}"
whole "a bare list" 'a z (1 malformed events) (1 end of)' \
	"$(printf '[%s,%s,%s,{"ph' "$(event a)" "$(event 'x"y')" "$(event z)" | sed 's/10000000/1798201110e6/g')"

# Wherever the file is cut, just the events that have their closing brace are kept.
head="{$base,\"traceEvents\":[" a=$(event a) b=$(event b '"args":{"l":[{"ts":10000000}]}')
tap_equal "a cut at any byte" "$(for length in $(seq ${#head} $((${#head} + ${#a} + ${#b} + 2))); do
	printf %s "$head$a,$b]}" | head -c "$length" >"$in"
	yield | sed 's/.*in.json: found no .*cut off.*/nothing/'
done | uniq -c | xargs)" "${#a} nothing $((${#b} + 1)) a (1 end of) 2 a b (1 end of)"

{ printf '{%s,"traceEvents":[' "$base" && seq -f "$(event a '"id":%.0f')," 20000; } | gzip | head -c 30000 >"$in.gz"
tap_equal "gzip data that is cut off" "$(yield "$in.gz" | sed 's/^\(a \)*//')" "(1 end of)"
tap_equal "keeps each whole event" "$(yield "$in.gz" | grep -o 'a ' | wc -l)" \
	"$(gzip -dc "$in.gz" 2>/dev/null | grep -c '}')"

tap_match "several kinds of damage in one file" \
	"$(rawclock merge selftests/merge/samples/chrome-damaged.json 2>&1 | sed -n 's/^1798201160[^]]*] \([^ ]*\).*/\1/p' | paste -s -d ' ')" \
	'^lib.core.py long z$'

# edge PHASE NAME TS
edge() {
	printf '{"ph":"%s","name":"%s","pid":7,"tid":7,"ts":%s},' "$@"
}
# durations DAMAGE: of the slices around it.
durations() {
	printf '[%s%s%s%s' "$(edge B outer 1001e6)" "$(edge B inner 1002e6)" "$1" "$(edge E outer 1009e6)" >"$in"
	rawclock merge --to monotonic "$in" 2>/dev/null | grep -o '[a-z]* ([0-9.]* s)' | xargs
}
tap_equal "after a lost end, no slice gets another's" "$(durations "$(edge E 'x"y' 1003e6)")" ""
tap_equal "another lost event does not part them" "$(durations "$(edge i 'x"y' 1003e6)$(edge E inner 1004e6)")" \
	"outer (8.000000000 s) inner (2.000000000 s)"

printf '{%s,"traceEvents":[%s]}' "$base" "$(event a)" "$base" "$(event b)" >"$in"
tap_refuses "two traces in a file are no damage" 1 'a file of its own' rawclock merge "$in"

{ printf %s "$head" && yes "$a,null," | head -n 100000 && echo "$a]}"; } >"$in"
tap_match "much damage costs no whole event" "$(rawclock merge --to realtime "$in" 2>&1 >/dev/null)" ' 100001 +100000 '

# Each of these would take hours if every piece of damage cost a pass over the window.
for piece in "$(event 'x"y')," '{"a"//' '{"a":x' '{"a":[' '{"ts":1},5,' '"host_name":' '"beginningOfTime":[],'; do
	{
		printf '{%s,"traceEvents":[%s,' "$base" "$(event a)"
		yes "$piece" | tr -d '\n' | head -c 6000000
	} >"$in"
	tap_check "linear time for $piece" \
		timeout 30 "$BUILD/bin/rawclock" merge --skip --to realtime -o "$trace" "$in"
done
tap_done
