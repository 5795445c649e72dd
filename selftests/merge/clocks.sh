#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The clocks that merge chooses for its inputs and its output, and the bounds it states.
. selftests/merge/defaults.sh

write_log plain
write_log forward step=3600
write_log back step=-3
write_log apart skew=0.002 sleep=3
write_log far skew=1000 sleep=1000
write_log slewed seconds=100 slew=100@150
write_log kvm counter=kvm-clock

echo '2026-12-25T12:00:04.001Z after' >app.log
echo '[{"ph":"X","name":"short","pid":7,"tid":7,"ts":104999000,"dur":2000},
{"ph":"i","name":"cause","pid":7,"tid":8,"ts":104000000},
{"ph":"i","name":"effect","pid":7,"tid":8,"ts":106000000}]' >across.json

places "a step forwards is taken out" '3604 3604.999 3606' --log forward across.json
tap_match "so a slice keeps its length" "$tap_stdout" 'short \(0.002000000 s\)'
tap_match "and the table says so" "$summary" "steps are taken out"
places "and a step back" '1 1.999 3' --log back across.json
places "--to realtime keeps it" '4 4.999 3606' --to realtime --log forward across.json
printf '%s x\n' 1798199000.5 1798200004.5 1798203606.5 1798209000.5 >wall.log
places "wall times move with the others, also outside the log" '2600.5 3604.5 3606.5 9000.5' \
	--log forward wall.log

# The wall clock runs from 0 to 5, and then from 2 to 7.
printf '179820000%s x\n' 1.0 3.0 4.5 2.5 4.0 6.0 >twice.log
places "dates that go back are placed by the order of their lines" \
	'1798199998 0 1.5 2.5 4 6' --log back twice.log
printf '179820000%s x\n' 3.01 3.00 4.5 2.5 >jitter.log
places "threads that write out of order are no step" '0 0.01 1.5 2.5' --log back jitter.log
printf '179820000%s x\n' 1.0 3.0 4.0 6.0 >open.log
refuses "lines that the order leaves open are refused" 'open.log:2: .*ambiguous.*--skip' \
	--log back open.log
places "or left out" '1798199998 6' --skip --log back open.log
printf '179820000%s x\n' 3.0 4.0 >all-open.log
refuses "--skip is not advised if it would leave none" 'ambiguous[^;]*$' --log back all-open.log

perf_text 104.000000 >perf.txt
refuses "text that names no clock is refused with those that fit" \
	'perf.txt: it names no clock, and may be on perf, raw, monotonic or boottime; put --from' \
	--log apart perf.txt app.log
places "--from settles it" '4 4.001' --log apart --from mono perf.txt app.log
places "so does their agreement" '4 4.001' --log plain perf.txt app.log
places "it may be the only clock in play" '4.002' --log apart perf.txt
bound_is "then the bound covers the others" perf.txt '300[23] ms'
perf_text 104.000000 101.000000 >early.txt
refuses "a clock fits only if all times do" 'may be on perf, raw or monotonic;' \
	--log apart early.txt app.log
perf_text 1104.000000 >mono.txt
places "one that alone fits is taken" '1004' --log far mono.txt
tap_match "and named" "$(summary_row mono.txt)" ' monotonic its values '
perf_text 99.900000 104.000000 >sooner.txt
write_log behind skew=-0.5
refuses "but not if the usual one has only started too early" 'may be on perf, monotonic or boottime;' \
	--log behind sooner.txt
echo '  a-10 [000] d..2. 104.000000: tracing_mark_write: m' >ftrace.txt
refuses "ftrace has its own choices" 'may be on ftrace, raw, monotonic, boottime or perf;' \
	--log apart ftrace.txt app.log
refuses "with no log, all fit" 'perf.txt: it names no clock' perf.txt app.log
echo '  a-10 [000] d..2. 104000000000: tracing_mark_write: m' >tsc.txt
refuses "the TSC is no other counter" 'not the TSC' --log kvm tsc.txt
refuses "even by name" 'not the TSC' --log kvm --from cycles tsc.txt

events 7 104000000.001 >unknown.json
places "JSON of an unknown producer is monotonic" '4.000000001 4.001' --log apart unknown.json app.log
bound_is "with a bound that covers the others" unknown.json '300[01] ms'
places "but only those that fit" '1004.000000001' --log far --offset 1000 unknown.json
bound_is "and then it is exact" unknown.json '0 ns'

places "inputs on one clock need no log, and stay on it" '104 104' perf.txt --from perf ftrace.txt
tap_match "the table says so" "$summary" "stays on the inputs' clock, perf"
places "a lone log serves the files before it too" '4 4.001' --from perf perf.txt --log plain app.log

events 7 0 900000 >zero.json
places "a trace that counts from its start stays on its own clock" '0 0.9' --log plain zero.json
refuses "beside others it needs --offset" 'zero.json: .* --offset' zero.json app.log
places "which gives it dates" '4 4.001 4.9' --offset 1798200004 zero.json app.log

places "a bound includes the resolution" '4.001' app.log
bound_is "of a date" app.log '1000 us'
places "and that" '104' perf.txt
bound_is "of a tracer's text" perf.txt '1000 ns'

# viztracer TS LEAD
viztracer() {
	echo "{\"traceEvents\":$(events 9 "$1"),
		\"viztracer_metadata\":{\"version\":\"1.1.1\",\"baseTimeNanoseconds\":$2}}"
}
viztracer 106000000 1798199900000000000 >viz.json
places "VizTracer is on monotonic, so it follows a step" '3606' --to realtime --log forward viz.json
places "with no log its base gives it dates" '4.001 6' viz.json app.log
viztracer 106000000 1798199950000000000 >sandbox.json
places "and so it does if its monotonic is not the log's" '56' --log plain sandbox.json

# pytorch TS...: microseconds from 1798200000.
pytorch() {
	echo "{\"baseTimeNanoseconds\":1798200000000000000,\"traceEvents\":$(events 9 "$@" |
		sed 's/"ph":"i"/"ph":"X","cat":"cpu_op","dur":1/g')}"
}
pytorch 1000000.001 >torch.json
places "PyTorch smears a step" '1798199998.000000001' --log back torch.json
bound_is "so its bound covers that" torch.json '3000 ms'
pytorch 1.001 99000000.001 >long.json
places "and a change of slew" '0.000001001 99.000000001' --log slewed long.json
bound_is "which bends the line by a quarter of its effect" long.json '24[0-9][0-9] us'

printf '[  104.500000] hostA systemd[1]: a\n[  104.600000] hostA kernel: b\n' >journal.log
places "a journal's lines of the kernel are on the perf clock" '4.5 4.602' --log apart journal.log
tap_equal "in convert too" "$(rawclock convert --log apart --from mono --to boot journal.log |
	tr -d ' ' | cut -c 2-8 | paste -sd' ')" '107.500 107.602'
places "with no log they stay" '104.5 104.6' journal.log
bound_is "and have no bound" journal.log none

printf '  sh-1 [000] d.... %s: suspend_resume: x\n' 7.138328 7.138712 9.509195 >suspend.txt
cp "$root/selftests/timeline/samples/suspend.rclog" suspend
places "the boot clock runs on a little into a suspend" \
	'1798236316.631530971 1798236316.631914971 1798236319.002397971' \
	--log suspend --from boot suspend.txt
refuses "but not far" 'inside a suspend' --log suspend --from boot --offset 1 suspend.txt

printf '%s x\n' 1.5 2.5 >outside.log
refuses "--skip is not advised where it would leave nothing" 'outside.log:1: .*outside[^;]*$' \
	--log plain --from mono outside.log
echo '104.5 x' >>outside.log
refuses "but it is where it would help" 'outside.log:1: .*; --skip' --log plain --from mono outside.log

echo 'Setting OMP_NUM_THREADS to 1' >words.log
places "a file with no times does not stop the others" '4.001' words.log app.log
tap_match "and is named" "$summary" '^words.log: it has no times, so it is left out'

mkfifo endless
exec 5<>endless
cat app.log app.log >&5
tap_refuses "all inputs are checked before the first is read" 1 'outside.log:1: ' \
	timeout 60 "$BUILD/bin/rawclock" merge -j 1 --log plain endless --from mono outside.log
exec 5>&-
tap_done
