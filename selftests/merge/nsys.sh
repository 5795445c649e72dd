#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The SQLite export of Nsight Systems in rawclock merge.
. selftests/merge/lib.sh

export=$scratch/report.sqlite
T=1700000000000000000

# make_export [SQL]: the sample, changed by SQL.
make_export() {
	rm -f "$export"
	{ echo 'BEGIN;' && cat selftests/merge/samples/nsys.sql && echo "${1-}; COMMIT;"; } |
		sqlite3 "$export"
}

# listing [SQL]
listing() {
	make_export "$@" && rawclock merge "$export"
}

make_export
merge_trace "an export" "$export"
sql_equal "work by process, GPU and stream" "select p.name, t.name, ts - $T, dur, category, s.name
	from slice s join process_track t on t.id = track_id join process p using (upid)
	where t.name like 'GPU%' order by ts" \
	"trainer|GPU 0 stream 7|2001|999|kernel|gemm
loader|GPU 1 stream 7|2002|898|kernel|relu
trainer|GPU 0 stream 7|2500|1003|kernel|relu
trainer|GPU 0 stream 7|4000|100|kernel|gemm
trainer|GPU 0 stream 9|5000|1000|memcpy|memcpy Host-to-Device
trainer|GPU 0 stream 9|6500|100|memset|memset"
sql_equal "calls and NVTX on their threads" "select tid, thread.name, ts - $T, dur, category, s.name
	from slice s join thread_track t on t.id = track_id join thread using (utid) order by ts" \
	"100|main|900|900|nvtx|step
100|main|950|0|nvtx|mark
100|main|1000|100|cuda|cudaLaunchKernel
200|python|1001|100|cuda|cudaLaunchKernel
100|main|1200|100|cuda|cudaGraphLaunch
101|helper|1400|100|cuda|cudaMemcpyAsync
100|main|1600|100|cuda|cudaMalloc
101|helper|7000|1000|osrt|poll
100|main|9100|-1|nvtx|pushed
101|helper|9300|-1|nvtx|open"
sql_equal "ranges that need not nest" "select ts - $T, dur, s.name from slice s
	join track t on t.id = track_id where t.name = 'NVTX ranges' order by ts" \
	"960|8040|registered
9200|-1|started"
sql_equal "arrows from calls to their work, within each process" "select a.ts - $T, b.ts - $T
	from flow join slice a on a.id = slice_out join slice b on b.id = slice_in order by 1, 2" \
	"1000|2001
1001|2002
1200|2500
1200|4000
1400|5000"
sql_equal "args" "select ts - $T, substr(key, 7), display_value from slice join args
	using (arg_set_id) where ts - $T in (960, 1600, 2001, 5000) and key like 'debug.%'
	order by 1, 2" "960|category|io
960|domain|mine
1600|correlation|4
1600|returned|2
2001|correlation|1
2001|full name|void gemm<float>(int)
2001|grid|8 x 4 x 1
5000|bytes|5000000000
5000|correlation|3"
tap_match "the table" "$(summary_row "$export")" ' nsys nsys the file 18 3 '
tap_match "what is left out is named" "$summary" 'skipped 2 records of CUDA synchronization'
tap_match "or at least counted" "$summary" 'skipped 1 events of other tables'

plain=$(listing 2>/dev/null)
normalize="INSERT INTO META_DATA_EXPORT VALUES ('EXPORT_PARAM_TIME_NORMALIZE', 'true')"
for table in NVTX_EVENTS OSRT_API $(printf 'CUPTI_ACTIVITY_KIND_%s ' KERNEL MEMCPY MEMSET RUNTIME); do
	normalize="$normalize; UPDATE $table SET start = start + $T, end = end + $T"
done
tap_equal "--ts-normalize changes nothing" "$(listing "$normalize" 2>/dev/null)" "$plain"
tap_refuses "--ts-shift gets a warning" 0 'keep the 5 ns that .*--ts-shift' \
	listing "INSERT INTO META_DATA_EXPORT VALUES ('EXPORT_PARAM_TIME_SHIFT', '5')"
make_export && gzip "$export" && mv "$export.gz" "$export" && mkdir "$scratch/tmp"
tap_equal "gzip changes nothing" "$(TMPDIR=$scratch/tmp rawclock merge "$export" 2>/dev/null)" "$plain"
tap_equal "and leaves no file behind" "$(ls "$scratch/tmp")" ""
make_export && mv "$export" "$scratch/file:x?mode=memory"
tap_equal "a file's name is no URI" "$(program=$(realpath "$BUILD/bin/rawclock") &&
	cd "$scratch" && "$program" merge 'file:x?mode=memory' 2>/dev/null | wc -l)" 18

tap_run listing "ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL DROP shortName;
	ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL DROP globalPid; DROP TABLE ENUM_CUDA_MEMCPY_OPER;
	DROP TABLE PROCESSES; DROP TABLE ThreadNames; DROP TABLE NVTX_EVENTS;
	DROP TABLE ANALYSIS_DETAILS; ALTER TABLE OSRT_API RENAME TO MPI_OTHER_EVENTS"
tap_equal "a version with fewer tables and columns" "$(echo "$tap_stdout" | wc -l)" 12
tap_match "a kernel then has its long name" "$tap_stdout" '\[GPU 0 stream 7\] void gemm<float>'
tap_match "a copy has a plain one" "$tap_stdout" '\] memcpy \(0.000001000 s\)'
tap_match "an unknown table of calls is read" "$tap_stdout" '\[thread 101\] poll'

tap_refuses "a time that is none" 1 'report.sqlite: OSRT_API row 1: its start is not a number' \
	listing "UPDATE OSRT_API SET start = 'soon'"
tap_refuses "an end before its start" 0 'skipped 1 events that end before they start' \
	listing "UPDATE OSRT_API SET end = 6999"
tap_refuses "another database" 1 'not a usable Nsight Systems export: no such table' \
	listing "DROP TABLE TARGET_INFO_SESSION_START_TIME"
make_export
page=$(sqlite3 "$export" "SELECT rootpage - 1 FROM sqlite_master WHERE name = 'OSRT_API'")
dd if=/dev/zero of="$export" bs=4096 seek="$page" count=1 conv=notrunc 2>/dev/null
tap_refuses "a damaged table" 1 'report.sqlite: OSRT_API row 0: .* malformed' rawclock merge "$export"
# A report. This stand-in for nsys takes the export from the end of the file.
mkdir "$scratch/bin" "$scratch/run"
cat >"$scratch/bin/nsys" <<'END'
#!/bin/sh
echo "$1 $2 $3 $4" >>"$0.calls"
echo Processing
tail -n +2 "$7" >"$5"
[ -s "$5" ] || { echo 'Exportation error: too new' >&2 && exit 1; }
[ -z "${SLOW-}" ] || { echo $$ >"$0.pid" && exec sleep 60; }
END
chmod +x "$scratch/bin/nsys"
with_nsys() {
	PATH=$scratch/bin:$PATH TMPDIR=$scratch/tmp "$@"
}
report=$scratch/run/a.nsys-rep
make_export
{ echo 'NVIDIA Tegra Profiler Report 1.' && cat "$export"; } >"$report"
tap_equal "a report" "$(with_nsys rawclock merge "$report" 2>/dev/null | sed "s|$report|$export|")" "$plain"
gzip <"$report" >"$scratch/run/b.nsys-rep.gz"
rm "$scratch/bin/nsys.calls"
tap_run with_nsys rawclock merge -j 4 --to "nsys=$report" "$report" "$scratch"/run/*
tap_equal "reports that are gzipped, named twice and as a clock" "$(echo "$tap_stdout" | wc -l)" 54
tap_equal "each is exported once" "$(cat "$scratch/bin/nsys.calls")" "export --type sqlite --output
export --type sqlite --output"
tap_equal "reports in a folder" "$(with_nsys rawclock merge "$scratch/run" 2>/dev/null | wc -l)" 36
tap_run with_nsys rawclock merge --to "nsys=$report" "$scratch/run"
tap_equal "also on the clock of one, and none is taken to be cut off" \
	"$(echo "$tap_stdout" | wc -l) $(echo "$tap_stderr" | grep -c 'cut off')" '36 0'
tap_equal "and no file is left" "$(find "$scratch/tmp" "$scratch/run" -mindepth 1 | wc -l)" 2
tap_refuses "no nsys" 1 "needs nsys.*install Nsight Systems.*'nsys export" \
	env PATH="$scratch/tmp" "$BUILD/bin/rawclock" merge "$report"
head -n 1 "$report" >"$scratch/new.nsys-rep"
tap_refuses "an nsys that fails" 1 "new.nsys-rep: nsys export failed.*too new.*'nsys export" \
	with_nsys rawclock merge "$scratch/new.nsys-rep"
tap_refuses "no place for the export" 1 'set TMPDIR' \
	with_nsys env TMPDIR="$scratch/none" "$BUILD/bin/rawclock" merge "$report"
# A terminal sends Ctrl-C to the whole group, and a batch system may kill merge alone.
for stop in 'killpg(p.pid, 2)' 'kill(p.pid, 9)'; do
	rm -f "$scratch/bin/nsys.pid"
	tap_equal "$stop in the export leaves no file" "$(with_nsys env SLOW=1 python3 -c "
import os, signal, subprocess, sys, time
def within_10_s(is_so):
    return any(is_so() or time.sleep(0.01) for _ in range(1000))
signal.signal(2, signal.SIG_DFL)
p = subprocess.Popen(sys.argv[1:], start_new_session=True)
print(within_10_s(lambda: os.path.exists('$scratch/bin/nsys.pid')), len(os.listdir('$scratch/tmp')))
os.$stop
print(within_10_s(lambda: not os.listdir('$scratch/tmp')))
os.killpg(p.pid, 9)" "$BUILD/bin/rawclock" merge "$report")" "True 1
True"
done
tap_done
