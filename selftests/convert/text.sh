#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The text formats of rawclock convert: real samples, precision and refusals.
. selftests/convert/lib.sh

# Add 1000 s. This finds a timestamp by what the converter does not know: the
# names of the events in the samples.
oracle() {
	mawk '{
		event = "tracing_mark_write|print|sched_process|syscalls|PERF_RECORD|<stack|kernel_stack|430a77"
		if (!/ 0\.000000:/ && match($0, "[0-9]+\\.[0-9]+(: +(\\(.*\\) +)?(" event ")| \\| )")) {
			head = substr($0, 1, RSTART - 1)
			rest = substr($0, RSTART)
			match(rest, /[0-9.]+/)
			split(substr(rest, 1, RLENGTH), part, ".")
			$0 = head (part[1] + 1000) "." substr(part[2] "000", 1, 9) substr(rest, RLENGTH + 1)
		}
		print
	}' "$1"
}

for sample in ftrace ftrace-tgid ftrace-noirq ftrace-pipe ftrace-stack ftrace-graph \
	trace-cmd trace-cmd-latency trace-cmd-instance \
	perf perf-header perf-chains perf-records perf-tod perf-no-pid perf-no-task; do
	oracle "$samples/$sample.txt" >"$sample.expected"
	as_saved "real sample: $sample" "$samples/$sample.txt" "$sample.expected"
done

gives "seconds at the start of a line" "$(cat "$samples/plain-seconds.txt")" \
	'# A log with both kinds of line.\n1007.000000001 start\n\n1007.250000000\tat 12.345678: payload
[    1008.123456000] as dmesg has it\n"1008.500000000",quoted,1\n1009.999999999\n1010.000000000;last'
gives "nanoseconds at the start of a line" "$(cat "$samples/plain-ns.txt")" \
	'# time_ns event\n1007000000001 start\n1007250000000,comma,2\n  1008123456789: indented 1.5\n1010000000000'
gives "Unix time keeps its last digit" '7.000000001 a\n' '1798201107.000000124 a\n' --to realtime
gives "bytes that are not text" '1.5 a\n2.5 \377\0000\r\033\n' \
	'1001.500000000 a\n1002.500000000 \377\0000\r\033\n'
gives "lone CRs" '1.5 a\r2.5 b\r' '1001.500000000 a\r1002.500000000 b\r'
gives "runs of NULs" '1.5 a\n\0000\00002.5 b\0000\00003.5 c\n' \
	'1001.500000000 a\n\0000\00001002.500000000 b\0000\00001003.500000000 c\n'
gives "a short time at the very end" '1.25\n1.5' '1001.250000000\n1001.500000000'
gives "files that were joined" '1.5 a\n\357\273\2772.5 b\n' \
	'1001.500000000 a\n\357\273\2771002.500000000 b\n'

# Detection.
gives "a log line that quotes ftrace" '5.5 sh-1 [000] 7.000000: x\n' \
	'1005.500000000 sh-1 [000] 7.000000: x\n'
gives "a log line that looks like both tracers'" '      1.5 abcdef-1  0000     7.000000: x\n' \
	'      1001.500000000 abcdef-1  0000     7.000000: x\n'
gives "a log line that looks like perf's" '5.5 took 7.000000: x\n' '1005.500000000 took 7.000000: x\n'
gives "a comment that looks like perf's" '#took 7.000000: x\n5.5\n' '#took 7.000000: x\n1005.500000000\n'
gives "--format overrides" '5.5 took 7.000000: x\n' '5.5 took 1007.000000000: x\n' --format perf
gives "a number for a task's name" '12345   306    7.000000: cycles:\n' \
	'12345   306    1007.000000000: cycles:\n'
gives "a timestamp for a task's name" '       1.500000:   309 [001]     7.000000: x\n' \
	'       1.500000:   309 [001]     1007.000000000: x\n'
gives "perf's task that is gone" ':-1    -1 [001]  7.000000: x\nsh     5 [001]  8.000000: x\n' \
	':-1    -1 [001]  1007.000000000: x\nsh     5 [001]  1008.000000000: x\n'
gives "perf's CPU first" '[001]     7.000000: x\n' '[001]     1007.000000000: x\n'
gives "perf's time first, and call chains" \
	'    7.000000: cycles:\n\t          401136 main\n\n    8.000000: cycles:\n' \
	'    1007.000000000: cycles:\n\t          401136 main\n\n    1008.000000000: cycles:\n'
gives "perf's time first, and call chains that start later" \
	'    7.000000: cycles:\n    8.000000: cycles:\n\t      9000000000 main\n' \
	'    1007.000000000: cycles:\n    1008.000000000: cycles:\n\t      9000000000 main\n'
gives "perf's task alone, and call chains" 'sh     7.000000: \n\t          401136\n' \
	'sh     1007.000000000: \n\t          401136\n'
gives "perf's time of day first" '2026-12-25 12:19:45.709709     7.000000: \n' \
	'2026-12-25 12:19:45.709709     1007.000000000: \n'
gives "a short time, and a line that looks like perf's" '5 took 7.000000: x\n' '1000000000005 took 7.000000: x\n'
gives "a number after perf's time" '    7.000000: 1.5: x\n' '    1007.000000000: 1.5: x\n' --format perf
gives "a time after perf's time" '    7.000000000: 1.500000: x\n' '    1007.000000000: 1.500000: x\n' \
	--format perf
gives "a timestamp for a task's name, and no pid" '       1.500000:     7.000000: x\n' \
	'       1.500000:     1007.000000000: x\n' --format perf
tap_equal "a title that looks like perf's" \
	"$(convert_text ' Version 2.5: started\n1.5 a\n' 2>/dev/null)" \
	"$(printf ' Version 2.5: started\n1001.500000000 a')"

# Precision and ticks.
gives "--precision us rounds to the nearest" '1.0000004 a\n1.0000005 b\n1.9999995 c\n' \
	'1001.000000 a\n1001.000001 b\n1002.000000 c\n' --precision us
gives "--precision ms leaves integers in nanoseconds" '1000600000\n' '1001001000000\n' --precision ms
convert --to realtime "$samples/perf.txt" 2>/dev/null |
	convert --from realtime --to raw --precision us >got 2>/dev/null
tap_check "there and back gives the same bytes" cmp "$samples/perf.txt" got
gives "seconds to ticks" '1.5 a\n' '3000000000 a\n' --to cycles
gives "ticks to nanoseconds" '3000000000 a\n' '1001500000000 a\n' --from cycles
tap_match "ftrace's ticks become seconds" \
	"$(convert --from x86-tsc --to raw "$samples/ftrace-tsc.txt" 2>&1)" \
	'^  a-1 \[002\] 3.5:-189     \[000\] .....  16.343586322: tracing_mark_write: x-1 \[000\] ..... 99.000001: '
convert --to cycles "$samples/perf-header.txt" 2>/dev/null | convert --from cycles --to raw >got 2>/dev/null
tap_check "perf to ticks and back" cmp "$samples/perf-header.txt" got
tap_match "ftrace's TAI fills its column" \
	"$(convert --from tai --to raw "$samples/ftrace-tai.txt" 2>&1)" '\.\.\. 16.812189877: '
tap_match "trace-cmd's boot clock is in nanoseconds" \
	"$(sed 's/ 26/ 2026/' "$samples/trace-cmd-boot.txt" | convert --from boot 2>&1 | sed -n 2p)" \
	'\] 1026901636827: '
tap_match "from 100 s on, it touches the CPU's bracket" \
	"$(sed 's/ 26/2026/' "$samples/trace-cmd-boot.txt" | convert --from boot 2>&1 | sed -n 2p)" \
	'\]1026901636827: '

# Warnings.
warns "digits below a nanosecond" '1.5\n1.0000000005\n' '^[^:]*: in:2: warning: .*below a nanosecond'
warns "lines with no timestamp" '1.5 a\nTraceback\n  here\n2.5 b\n' 'in:2: warning: no timestamp.*2 in all'
warns "an empty input" '' 'in: warning: nothing to convert'
warns "comments alone" '# tracer: nop\n#\n' 'nothing to convert'
tap_equal "and they are copied" "$tap_stdout" "$(cat in)"
refuses "an event that is not understood" 'sh-1 [000] 7.000000: a\nsh-1\302\240[000] 8.000000: b ==> c\n' \
	'in:2: .*has a time, but not the header'
tap_equal "stacks and notes get no warning" \
	"$(printf 'CPU 1 is empty\ncpus=2\nsh-1 [000] 7.000000: a\n => f\nCPU:0 [LOST 5 EVENTS]\n' |
		convert 2>&1 >/dev/null)" ""
gives "a timestamp after a lone CR" '1.5 a\r\r\n2.5 10%\r2.6 20%\r\n' \
	'1001.500000000 a\r\r\n1002.500000000 10%\r1002.600000000 20%\r\n'
refuses "a tracer with two clocks" 'sh-1     [000] 7.000000: a\nsh-1     [000] 8000000000: b\n' 'in:2: .*another clock'
warns "integers in ftrace" 'sh-1     [000] .....  32602631768: x\n' 'in:1: warning: .*use --from cycles'
tap_refuses "perf's header names its own clock" 0 'warning: .*use --from perf' \
	convert "$samples/perf-header.txt"
tap_refuses "perf's header names a POSIX clock" 0 'warning: .*use --from raw' \
	convert --from perf "$samples/perf-chains.txt"
tap_equal "no warning for the right clock" \
	"$(convert "$samples/perf-chains.txt" 2>&1 | grep -c 'use --from')" 0

# Refusals.
refuses "outside the log" '1.5\n\n# x\n900.5\n' 'in:4: .*outside the log'
tap_equal "the lines before a refusal come out" "$tap_stdout" "$(printf '1001.500000000\n\n# x')"
refuses "seconds with no decimals" '1007\n' 'in:1: .*read as nanoseconds' --from monotonic --to raw
refuses "an ambiguous time" '1798201107.5\n1798201345.5\n' 'in:2: .*ambiguous' --from realtime
for word in 2026-12-25 12:30 1.2.3 12abc 1e9 1.5s; do
	refuses "$word" "$word x\n" "in:1: '$word' is neither"
done
for word in .5 +5.5 5.; do
	refuses "$word" "$word x\n" "in:1: '.*5.*' is not a number"
done
refuses "too large" '9223372036.854775808\n' 'in:1: .* too large'
refuses "control bytes are not echoed" '1\033[2J\n' "'1\\?\\[2J'"
refuses "seconds are not ticks" '1.5\n' 'in:1: .* counts ticks' --from cycles
refuses "no timestamps" 'a\nb\n' 'in: found no timestamps in any known format'
refuses "the wrong format" '1.5 a\n' 'found no timestamps as ftrace' --format ftrace
refuses "a time that is cut off" '1.500 a\n2.5' "in:2: '2.5' is a time that is cut off"
refuses "UTF-16" '\377\3761\0000.\00005\0000' 'UTF-16.*iconv'
refuses "binary data" '1\0000.\00005\0000' 'this is binary data'
refuses "perf.data" 'PERFILE2h\0000' 'perf script'
refuses "trace.dat" '\027\010Dtracing7\0000' 'trace-cmd report'
for sample in latency raw; do
	tap_refuses "ftrace's $sample format" 1 'latency-format and raw options must be off' \
		convert "$samples/ftrace-$sample.txt"
done

# The first read ends with the row that has a lone CR, and the second does not end the next.
{ printf '1.5 ' && repeat $((65536 - 27)) x && printf '\n2.5 x\r    7.000000: y\n3.5 ' && repeat 300000 x; } >long
tap_equal "a lone CR at the end of a read" "$(convert long 2>/dev/null | cut -d ' ' -f 1 | xargs)" \
	"1001.500000000 1002.500000000 1003.500000000"
refuses "--skip does not hide an offset that is too large" '1.5\n' 'offset gives a time out of range' \
	--skip --offset 9223372036

# Limits. The inputs have no end, so only a quick refusal passes.
long_line() {
	{ printf '1.5\n2.5 ' && repeat $(($1 - 4)) x && echo; } | convert >/dev/null
}
endless_line() {
	tr '\0' 1 </dev/zero | convert
}
endless_prose() {
	yes prose | convert
}
tap_check "a line of 4 MiB" long_line 4194304
tap_refuses "a line one byte longer" 1 'input:2: the line is longer than 4 MiB' long_line 4194305
tap_refuses "an endless line" 1 'input:1: the line is longer' endless_line
tap_refuses "endless prose" 1 'found no timestamps' endless_prose
tap_equal "prose is not copied" "$tap_stdout" ""

says 2 "an unknown format" '' "unknown format 'csv'" --format csv
says 2 "an unknown precision" '' "unknown precision 'ps'" --precision ps
says 2 "precision for ticks" '' 'does not apply to ticks' --to cycles --precision us
says 2 "a second log" '' "takes one --log; 'b' is a second" --log a --log b
says 2 "a second list of fields" '' 'give --field once' --field a --field b
for option in --from=raw --to=tai --format=plain --precision=us --offset=1 --output=out; do
	warns "$option twice" '1.5\n' "warning: .* ${option#*=} replaces an earlier -" $option $option
done
gives "--offset" '6.5 a\n' '1001.499999999 a\n' --offset -5.000000001
gives "--offset keeps durations" '[{"ts":1,"dur":2}]' '[{"ts":1000500001.000,"dur":2}]' --offset +0.5
refuses "an offset that overflows" '1.5\n' 'in:1: .*out of range' --offset 9223372036
says 2 "an offset in words" '' "takes seconds .* not '5s'" --offset 5s
says 2 "an offset for ticks" '' 'do not apply to ticks' --from cycles --offset 1
says 2 "an unknown unit" '' "unknown unit 'h'" --unit h
says 2 "the column 0" '' 'numbers from 1' --field 2,0
says 2 "two files" '' 'takes one file' in
tap_refuses "no domains" 2 'needs both --from and --to' "$rawclock" convert
tap_match "--help" "$("$rawclock" convert --help)" '^Usage: rawclock convert'
tap_done
