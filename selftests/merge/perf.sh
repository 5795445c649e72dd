#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# perf's text and perf.data in rawclock merge.
. selftests/merge/lib.sh

text=$scratch/perf.txt
printed=selftests/convert/samples
stacks="with recursive up(id, parent, stack) as (select s.id, s.callsite_id, '' from perf_sample s
	union all select up.id, parent_id, ';' || f.name || stack
	from up join stack_profile_callsite c on c.id = parent join stack_profile_frame f on f.id = frame_id)
	select ts, thread.name, substr(stack, 2) from up join perf_sample using (id) join thread using (utid)
	where parent is null order by ts"

# listing ROW...: what merge makes of these rows, without the file's name.
listing() {
	printf '%s\n' "$@" | rawclock merge --to perf - | sed 's/ [^[]*/ /'
}

cp selftests/merge/samples/perf-mixed.txt "$text"
merge_trace "perf's text" --to perf "$text"
sql_equal "samples and their stacks" "$stacks" \
	"1000000001|Web Content|main;[unknown];std::map<int, void (*)(int)>::at(int const&) const;do_syscall_64
1000000002|app|f(int)
1000000003|app 10|memset
1000000004|app 10|schedule"
sql_equal "a module's name may hold parentheses" "select m.name from stack_profile_frame f
	join stack_profile_mapping m on m.id = mapping where f.name like 'std%'" \
	"/opt/my app (v2)/lib.so (deleted)"
sql_equal "threads, processes and CPUs" "select distinct pid, tid, thread.name, cpu from perf_sample
	join thread using (utid) join process using (upid) where ts < 1000000003 order by tid" "10|10|app|0
10|11|Web Content|2"
sql_equal "the states of a thread" "select ts, dur, state from thread_state
	join thread using (utid) where tid = 10 order by ts" "1000000004|1|D
1000000005|2|R
1000000007|1|Running
1000000008|-1|I"
sql_equal "other tracepoints" "select ts, name, extract_arg(arg_set_id, 'debug.details') from slice" \
	"1000000008|syscalls:sys_enter_write|fd: 0x00000001, count: 0x00000002
1000000009|PERF_RECORD_LOST|lost 12"
tap_match "lost events get a warning" "$summary" 'perf.txt:18: warning: the tracer lost events'
tap_match "and are counted" "$summary" 'skipped 12 events that the tracer itself lost'
tap_match "and so are source lines" "$summary" 'skipped 1 lines of a call chain that are no frames'
tap_equal "CRLF changes nothing" "$(sed 's/$/\r/' "$text" | rawclock merge --to perf - 2>&1)" \
	"$(rawclock merge --to perf - <"$text" 2>&1)"

for name in perf perf-chains perf-header perf-no-pid perf-no-task perf-tod; do
	tap_equal "$name.txt: no event is lost" \
		"$(rawclock merge "$printed/$name.txt" 2>/dev/null | grep -c -v '\] [^ ]* sample .*;')" \
		"$(grep -c -E '^[^#]*[0-9]\.[0-9]{6,9}: |^#hash| #hash' "$printed/$name.txt")"
done
tap_equal "names that look like headers" \
	"$(rawclock merge --to perf "$printed/perf-tod.txt" 2>/dev/null |
		sed -n '2,4s/^[^[]*\[\(.*\)\] syscalls.*/\1/p')" "Web Content 188
a-1 [002] 3.5: 189
7 1.000000: x 190"
tap_match "a thread that is gone is not the idle task" \
	"$(listing '             :-1    -1 [001]     1.000001: 1 cycles: 10 f (/a)' 2>&1)" \
	'\[unknown thread [0-9]{10}\] cycles sample f$'
tap_match "a switch with no CPU is an instant" \
	"$(listing '              sh     7     1.000001: sched:sched_switch: a:7 [1] S ==> b:8 [1]' 2>&1)" \
	'skipped 1 changes of state that have no CPU'

# These stacks cross many ends of the window.
awk 'BEGIN { for (i = 1; i <= 3000; i++) {
	printf "app 10 [000] %d.000000: 1 cycles: \n", i
	for (depth = 20; depth; depth--) printf "\t%16x f%d+0x1 (/bin/app)\n", depth, i + depth
	print "" } }' >"$text"
tap_equal "a long file keeps each stack whole" "$(rawclock merge --to perf "$text" 2>/dev/null |
	awk '{ n = split($NF, f, ";") } n == 20 && f[1] == "f" NR + 1 && f[n] == "f" NR + 20' | wc -l)" 3000

# with_perf SCRIPT: merge a perf.data, where perf is this shell script.
with_perf() {
	printf '#!/bin/sh\n%s\n' "$1" >"$scratch/bin/perf"
	chmod "${2:-755}" "$scratch/bin/perf"
	PATH=$scratch/bin rawclock merge --to perf "$scratch/fake.data"
}

mkdir "$scratch/bin"
echo PERFILE2 >"$scratch/fake.data"
tap_refuses "perf is missing" 1 'fake.data: reading it needs perf, .* install the package linux-perf' \
	env PATH="$scratch/bin" "$BUILD/bin/rawclock" merge "$scratch/fake.data"
tap_refuses "perf cannot be run" 1 'fake.data: cannot run perf: Permission denied' with_perf "" 644
event="echo '              sh     7     1.000001: 1 cycles: 10 f (/a)'"
tap_refuses "perf fails after some events" 1 'fake.data: perf script failed with status 3: bad magic$' \
	with_perf "$event; printf 'bad\\n\\033magic\\n' >&2; exit 3"
tap_equal "and nothing is listed" "$tap_stdout" ""
tap_refuses "perf is killed" 1 'perf script was ended by a signal \(Killed\)' with_perf "$event; kill -9 \$\$"
tap_refuses "perf prints nothing" 1 'perf script printed nothing' with_perf ""
tap_refuses "perf's warnings are passed on" 0 'fake.data: warning from perf script: no symbols$' \
	with_perf "$event; echo no symbols >&2"

# As Ctrl-C does, this ends merge while perf has the unpacked copy.
mkdir "$scratch/tmp"
echo PERFILE2 | gzip >"$scratch/fake.data"
TMPDIR=$scratch/tmp tap_run with_perf "read -r magic </dev/stdin; echo \$magic >$scratch/seen; kill \$PPID"
tap_equal "a signal leaves no unpacked perf.data" \
	"$tap_status $(cat "$scratch/seen") $(ls -A "$scratch/tmp")" "143 PERFILE2 "

printf '    7.000000: cycles:\n\t          401136 main\n\n    8.000000: cycles:\n\t          401137 f\n' >"$text"
tap_equal "with the time first, the first sample is one too" \
	"$(rawclock merge --to perf "$text" 2>/dev/null | sed 's/ .*]//')" "7.000000000 cycles sample main
8.000000000 cycles sample f"

# record FILE OPTION...
record() {
	# shellcheck disable=SC2016 # for the inner shell
	perf record -q -N -o "$@" -e cpu-clock sh -c 'i=0
		while [ $i -lt 20000 ]; do i=$((i + 1)); done'
}

data=$scratch/perf.data
if ! record "$data" -g 2>"$scratch/error"; then
	tap_skip "real perf" "perf record fails here: $(head -n 2 "$scratch/error" | tr '\n' ' ')"
	tap_done
fi
merge_trace "perf.data" --to perf "$data"
tap_match "it says its clock" "$(summary_row "$data")" ' perf.data perf the file [0-9]+ 0 '
perf script -i "$data" --ns -F tid,time,ip 2>/dev/null >"$text"
sql_equal "each sample has its time, its thread and the depth of its stack" "select ts, tid, depth + 1
	from perf_sample join thread using (utid) join stack_profile_callsite c on c.id = callsite_id
	order by ts" "$(awk -v RS= '{ gsub(/[.:]/, "", $2); print $2 "|" $1 "|" NF - 2 }' "$text")"

# The shell would run a command in this name, and perf would take it for options.
name='--input=- ; touch hacked'
gzip <"$data" >"$scratch/perf.data.gz"
cp "$data" "$scratch/$name"
program=$(realpath "$BUILD/bin/rawclock")
for file in "$name" perf.data.gz; do
	tap_equal "the file '$file'" \
		"$(cd "$scratch" && "$program" merge --to perf -- "$file" 2>/dev/null | cut -d ' ' -f 1)" \
		"$(sed -n 's/.* \([0-9.]*\): $/\1/p' "$text")"
done
head -c 3000 "$data" >"$scratch/cut.data"
tap_refuses "a file that is cut off" 1 'cut.data: perf script failed with status [0-9]+: .' \
	rawclock merge --to perf "$scratch/cut.data"

before=$(date +%s%N)
record - -k realtime >"$data"
after=$(date +%s%N)
merge_trace "realtime, recorded through a pipe" "$data"
sql_equal "it needs no log" "select min(ts) > $before, max(ts) < $after from perf_sample" "1|1"
tap_done
