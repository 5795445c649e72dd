#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Ordinary logs in rawclock convert: units, stray rows, keys, columns and --skip.
# shellcheck disable=SC2086 # $wall is several words
. selftests/convert/lib.sh

export TZ=UTC
wall='--from realtime --to raw'

# sample FILE SED-SCRIPT [ARG...]: the script makes the changes that are expected.
sample() {
	sed "$2" "$samples/$1" >"$1.expected"
	sample=$1
	shift 2
	as_saved "sample: $sample" "$samples/$sample" "$sample.expected" "$@"
}

sample dated-mixed.txt 's/^2026[^I]*/10.249999877 /; s/1225 12:18:31.000000/10.999999877/
	s/Dec 25 12:19:32/71.999999877/' $wall
sample dated-apache.txt '1s/25.*0100/9.999999877/; 2s/25.*0100/70.999999877/' $wall
sample jsonl.txt 's/1798201110.25/10.249999877/; s/1798201111/10.999999877/; s/2026.*Z/11.999999877/' $wall
sample logfmt.txt 's/1798201110.25/10.249999877/; s/2026.*:31/10.999999877/' $wall
sample columns.txt 's/\([,"]\)\(1[01]0000\)/\110\2/g' --field 'Start (ns),End (ns)'
sample kmsg.txt 's/7017854/1007017854.000/; s/8000000/1008000000.000/' --from perf
sample systrace.html 's/ 10\.000\(.\)00:/ 1010.000\100000:/' --from ftrace

# Units.
gives "Unix seconds" '1798201110 a\n' '9.999999877 a\n' $wall
gives "Unix milliseconds" '1798201110250 a\n' '10249.999877 a\n' $wall
gives "with decimals" '1798201110250.5 a\n1798201110251 b\n' '10250.499877 a\n10250.999877 b\n' $wall
gives "Unix microseconds" '1798201110250000 a\n' '10249999.877 a\n' $wall
gives "Unix nanoseconds" '1798201110250000000 a\n' '10249999877 a\n' $wall
gives "an exponent" '1.79820111025e+09\tINFO\n' '10.249999877\tINFO\n' $wall
gives "seconds that lost their point" '1798201110.5 a\n1798201111 b\n' '10.499999877 a\n10.999999877 b\n' $wall
gives "--unit" '10250 a\n10250.5 b\n' '1010250.000000 a\n1010250.500000 b\n' --unit ms
gives "--precision drops a unit's decimals" '1798201110250 a\n' '10250 a\n' $wall --precision ms
gives "the unit is chosen after the offset" '1798201210250 a\n' '10249.999877 a\n' $wall --offset -100
refuses "a Unix time outside the log" '1798200000250 a\n' 'realtime 1798200000250000000 is outside' $wall
refuses "two units inside the log" '5\n' 'in:1: .*more than one unit.*--unit' $wall --offset 1798201099.999999
refuses "other clocks have no usual unit" '1010250 a\n' 'in:1: .*--unit' --from monotonic --to raw
refuses "Unix time from another clock" '1798201110.5 a\n' 'warning: .*use --from realtime'
refuses "--unit for a tracer" 'sh-1     [000] 7.000000: a\n' '--unit does not apply to the format ftrace' --unit s
gives "seconds that lost their point, in another clock" '1.5\n2\n' '1001.500000000\n1002.000000000\n'
refuses "or a count" '1.5 a\n2 b\n' 'in:2: .*--unit s'
refuses "whole seconds first" '10 a\n11.5 b\n' 'in:2: .*--unit'
gives "nanoseconds and seconds that agree" '10000000000 a\n11.5 b\n' '1010000000000 a\n1011.500000000 b\n'
gives "the JVM's uptime" '[0.512s][info] a\n[1.733s][info] b\n' '[1000.512000000s][info] a\n[1001.733000000s][info] b\n'

# Labels before the number.
gives "strace -f -o" '181   1798201110.100851 getppid() = 1\n1234567 1798201111.000000 +++ exited +++\n' \
	'181   10.100850877 getppid() = 1\n1234567 10.999999877 +++ exited +++\n' $wall
gives "strace -f" '1798201110.100851 a\n[pid   182] 1798201111.000000 b\n[pid 9<sh>] 1798201112.000000 c\n' \
	'10.100850877 a\n[pid   182] 10.999999877 b\n[pid 9<sh>] 11.999999877 c\n' $wall
refuses "a pid is no raw time" '181   1798201110.100851 getppid() = 1\n' 'use --from realtime'
gives "dmesg" '[    0.000000] a\n[    7.017854][    T1] b\n' \
	'[    1000.000000000] a\n[    1007.017854000][    T1] b\n' --from perf
gives "colours" '\033[32m[    7.000000] \033[0ma\n\033[1;32m8.5\033[0m b\n' \
	'\033[32m[    1007.000000000] \033[0ma\n\033[1;32m1008.500000000\033[0m b\n' --from perf
gives "dmesg -r and -x" '<6>[    7.000000] a\nkern  :warn  : [    8.000000] b\n' \
	'<6>[    1007.000000000] a\nkern  :warn  : [    1008.000000000] b\n' --from perf
warns "the kernel's log has its clock" '6,1,7017854,-;a\n' 'warning: .*use --from perf'
histogram='\n@h:\n[1]                    1 |@@@@|\n[20000000000, 30000000000)   2 |@@  |\n@start[7]: 5\n'
gives "bpftrace" "Attaching 2 probes...\n10000000000 begin\n$histogram" \
	"Attaching 2 probes...\n1010000000000 begin\n$histogram"

# Stray rows.
strays='2 probes sent\n  42 | x = 1\n 50%|##| 5/10\n1/100 [==]\n1. first\n2026-12-25 x\n0.25 s elapsed
123456789012345678901234567890\n'
copies "among seconds" "10.000001 a\n${strays}11.5 b\n" "1010.000001000 a\n${strays}1011.500000000 b\n"
copies "among nanoseconds" "10000000000 a\n$strays" "1010000000000 a\n$strays"
copies "among Unix times" "1798201110 a\n${strays}2147483648 bytes\n" "9.999999877 a\n${strays}2147483648 bytes\n" $wall
copies "before the first event" '8 workers\n 50%|##|\n1010.5 a\n' '8 workers\n 50%|##|\n10.500000000 a\n' \
	--from monotonic --to raw
gives "an unsorted log has none" '200.5 a\n1.25 b\n' '1200.500000000 a\n1001.250000000 b\n'
gives "nor has a bare list" '200000000000\n0\n' '1200000000000\n1000000000000\n'
refuses "an event before the log is none" '1798201110.5 a\n1798100000.5 b\n' 'in:2: .*outside the log' $wall

# Keys.
gives "Docker's json-file" '{"log":"2026-12-25T12:18:29Z a\\n","time":"2026-12-25T12:18:30.25Z"}\n' \
	'{"log":"2026-12-25T12:18:29Z a\\n","time":"2026-12-25T12:19:07.25Z"}\n' --from realtime --to tai
gives "journalctl -o json" '{ "__REALTIME_TIMESTAMP" : "1798201110250000" }\n' \
	'{ "__REALTIME_TIMESTAMP" : "10249999.877" }\n' $wall
# shellcheck disable=SC2016 # MongoDB's key
gives "a nested key" '{"t":{"$date":"2026-12-25T12:18:30Z"}}\n' '{"t":{"$date":"9.999999877"}}\n' $wall
gives "a duration under a usual key" '{"time":0.35,"Timestamp":1798201110250}\n' \
	'{"time":0.35,"Timestamp":10249.999877}\n' $wall
gives "a key that names its unit" '{"time_ms":10250}\n' '{"time_ms":1010250.000000}\n' --format jsonl
gives "--field with keys" '{"b":{"end":11.5},"start":10.5,"ts":1}\n{"start":12,"b":null}\n' \
	'{"b":{"end":1011.500000000},"start":1010.500000000,"ts":1}\n{"start":1012.000000000,"b":null}\n' \
	--field start,b.end
gives "--field with pairs" 'step 3 done at=10.5 ts=1\n' 'step 3 done at=1010.500000000 ts=1\n' --field at
gives "a bare date in logfmt" 'time=2026-12-25 12:18:30 a=b\n' 'time=9.999999877 a=b\n' $wall
gives "--time-format with a key" '{"ts":"25|12|2026 12:18:30"}\n' '{"ts":"9.999999877"}\n' $wall \
	--time-format '%d|%m|%Y %T'
gives "the journal's two times" '{"__REALTIME_TIMESTAMP":"1798201110500000","_SOURCE_REALTIME_TIMESTAMP":"1798201110100000"}\n' \
	'{"__REALTIME_TIMESTAMP":"10499999.877","_SOURCE_REALTIME_TIMESTAMP":"10099999.877"}\n' $wall
copies "a row that is cut off" '{"ts":1798201110.5,"a":1}\n{"ts":1798201111.5,"a":"b\n{"t' \
	'{"ts":10.499999877,"a":1}\n{"ts":11.499999877,"a":"b\n{"t' $wall
refuses "a time that is cut off" '{"ts":1798201110.25,"a":1}\n{"ts":1798201111.5' 'in:2: .*cut off' $wall
gives "a row with no time" '{"ts":1798201110.5}\n{"a":1}\n' '{"ts":10.499999877}\n{"a":1}\n' $wall
refuses "a row with another key" '{"ts":1798201110.5}\n{"at":1798201111.5}\n' 'in:2: .*another key.*--field' $wall
refuses "also as the first" '{"at":1798201110.5}\n{"ts":1798201111.5}\n' 'in:1: .*--field' $wall
refuses "two likely keys" '{"ts":1798201110.5,"time":"2026-12-25T12:18:30Z"}\n' \
	'in:1: both "ts" and "time".*--field' $wall
refuses "no usual key" '{"at":1798201110.5}\n{"at":1798201111.5}\n' 'name the key with --field' $wall
refuses "a date under a key is not raw time" '{"time":"2026-12-25T12:18:30Z"}\n' 'in:1: .*--from realtime'
refuses "--field for a Chrome trace" '[{"ts":1}]' '--field does not apply to the format chrome' --field ts

# Columns.
table='id,Start (ns),End (ns)\n1,10000000000,10000004000\n'
moved='id,Start (ns),End (ns)\n1,1010000000000,1010000004000\n'
refuses "an id is no timestamp" "$table" 'in:2: .*--field'
refuses "also with no header" '1,10000000000,a\n' 'in:1: .*--field'
refuses "also with blanks" 'id start\n1 10.5\n' 'in:2: .*--field'
copies "a first column of times needs no option" 'time_ns,bytes\n0,10000000000\n' 'time_ns,bytes\n1000000000000,10000000000\n'
copies "its title names its unit" 'time (ms),x\n10250,a\n' 'time (ms),x\n1010250.000000,a\n'
refuses "a second column of times" 'start,end\n10.5,11.5\n' 'in:2: several columns.*--field'
gives "names" "$table" "$moved" --field 'start (NS), End (ns)'
gives "numbers" "$table" "$moved" --field 3,2
gives "a column that is named twice" "$table" "$moved" --field '2,End (ns),3'
for delimiter in ';' '|' '\t' '   '; do
	gives "the delimiter '$delimiter'" "$(printf %s "$table" | sed "s/,/$delimiter/g")" \
		"$(printf %s "$moved" | sed "s/,/$delimiter/g")" --field 'Start (ns),End (ns)'
done
gives "columns as awk counts them" ' sh  7 10.5 a, b\nsleep 12 11.5 c\n' \
	' sh  7 1010.500000000 a, b\nsleep 12 1011.500000000 c\n' --field 3
gives "a header in a comment" '# id start\n1 10.5\n# 2 11.5\n' '# id start\n1 1010.500000000\n# 2 11.5\n' --field start
gives "quotes" '"a,""b""","start"\n"x,"",y","10.5"\n,,\n' '"a,""b""","start"\n"x,"",y","1010.500000000"\n,,\n' \
	--field start
gives "a time after a cell of two lines" 'a,start\n"x\n# y,1",10.5\n' 'a,start\n"x\n# y,1",1010.500000000\n' --field start
gives "decimal commas" 'a;start\n1,5;10,5\n2;11\n' 'a;start\n1,5;1010,500000000\n2;1011,000000000\n' --field start
gives "and no header" '10,5;11,5\n' '1010,500000000;11,5\n' --field 1
refuses "and no --field" '1798201110,5;a\n' 'in:1: .*decimal comma.*--field' $wall
gives "units in titles" 'a,Start (\0302\0265s),end_ms\n1,10.5,11\n' \
	'a,Start (\0302\0265s),end_ms\n1,1000000010.500,1000011.000000\n' --field 2,3
gives "dates in columns" 'id,from,to\n1,2026-12-25 12:18:30,1798201111250\n' \
	'id,from,to\n1,2026-12-25 12:19:07,1798201148250.000000\n' --from realtime --to tai --field from,to
gives "a date across blanks" '2026-12-25 12:18:30,250 INFO a\n' '10.249999877 INFO a\n' $wall --field 1
copies "a title and a total" '2 runs\nstart,n\n10.5,1\nTotal,1\n1 row\n' '2 runs\nstart,n\n1010.500000000,1\nTotal,1\n1 row\n' \
	--field start
copies "a total of times" 'n,start\n1,10.5\nTotal,10.5\n' 'n,start\n1,1010.500000000\nTotal,10.5\n' --field start
refuses "a cell that is no time" 'a,b\n10.5,~11\n' "in:2: '~11' is neither" --field a,b
refuses "nor are full-width digits" 'a,b\n10.5,\0357\0274\0221\0357\0274\0221\n' "in:2: .* is neither" --field a,b
gives "a cell that stands for none" 'a,b\n10.5,n/a\n' 'a,b\n1010.500000000,n/a\n' --field a,b
copies "and with numbers" '2 runs\nstart,n\n10.5,1\n' '2 runs\nstart,n\n1010.500000000,1\n' --field 1
refuses "groups of digits" 'a,start\n1,"10,000,000,000"\n' 'in:2: .*groups of digits' --field start
refuses "or a decimal comma" 'a,start\n1,"10,250"\n' 'in:2: .*groups of digits' --field start
refuses "decimals after integers" 'a,start\n1,10\n2,10.5\n' 'in:3: .*--unit' --field start
refuses "a name that is missing" "$table" "found no timestamps .* --field 'begin'" --field begin

# --skip.
warns "--skip counts" '900.5 a\n1.5 b\n901.5 c\n  more\n\nthe end\n' \
	'warning: skipped 2 events .* line 1: raw 900500000000 is outside' --skip
tap_equal "and keeps the rest" "$tap_stdout" "$(printf '1001.500000000 b\n\nthe end')"
gives "--skip with nothing to skip" '1.5 a\n' '1001.500000000 a\n' --skip
copies "an ambiguous time" '1798201345.5 a\n1798201110.5 b\n' '10.499999877 b\n' $wall --skip
copies "a call chain goes too" 'sh 5 900.000000: c\n\t1 f\nsh 5 7.000000: c\n\t2 g\n' \
	'sh 5 1007.000000000: c\n\t2 g\n' --skip
copies "a row goes whole" 'a,b\n1.5,900.5\n1.5,2.5\n' 'a,b\n1001.500000000,1002.500000000\n' --field a,b --skip
bad='{"ts":9e8}' good='{"ts":1}' done='{"ts":1000000001.000}'
copies "JSON: the first" "[$bad,$bad,$good]" "[$done]" --skip
copies "JSON: the middle" "[$good,\n $bad,\n $good]" "[$done,\n $done]" --skip
copies "JSON: the last" "[$good , $bad,$bad\n]\n" "[$done\n]\n" --skip
copies "JSON: all of one list" "{\"traceEvents\":[$good,$bad],\"samples\":[$bad,$bad]}" \
	"{\"traceEvents\":[$done],\"samples\":[]}" --skip
copies "JSON: an end outside the log" "[{\"ts\":1,\"dur\":9e8},$good]" "[$done]" --skip

# The wrong clock, and inputs with no times.
frames='demo\t42 [001] 10.000100:\t\t1 cpu-clock:\n        b3cea6c4\tf() (/a.so)\n\ndemo 42 10.000200: 1 cpu-clock:\n            562039 main+0xbf (/b)\n'
warns "perf's text is not in ftrace's clock" "$frames" "in:1: warning: .*perf's text.*use --from perf" --from ftrace
tap_equal "loose call chains get no warning" "$(convert_text "$frames" --from perf 2>&1 >/dev/null)" ""
refuses "perf with no times" 'demo 42 cpu-clock:\n\t          400570 f (/demo)\n' 'printed no times.*time in .*-F' --from perf
refuses "nor call chains" 'demo 42 cpu-clock:  400570 f (/demo)\n' 'printed no times.*time in .*-F' --from perf
refuses "function_graph with no times" ' 0)               |  f() {\n 0)   1.250 us    |  }\n' \
	'in:1: .*printed no times.*funcgraph-abstime' --from ftrace
refuses "HTML with no trace" '<html>\n1.5 a\n</html>\n' 'found no timestamps in this HTML'
refuses "a Go trace" 'go 1.26 trace\0000\0000\0000' "a Go trace; 'rawclock merge'"
refuses "an nsys export" 'SQLite format 3\0000' "nsys.*'rawclock merge'"
refuses "perf.data" 'PERFILE2h\0000' "perf.data; 'rawclock merge'"
refuses "trace.dat" '\027\010Dtracing7\0000' "trace.dat; 'rawclock merge'"
tap_done
