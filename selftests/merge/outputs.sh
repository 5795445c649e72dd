#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What merge, convert and plot may replace, and who may read what they write.
. selftests/merge/defaults.sh

write_log run.rclog
gzip -k run.rclog
events 7 104000000 | tee rank0.json >rank1.json
echo '1798200004.000000000 worker started' | tee app.log >'my app.log'
cp "$root/selftests/merge/samples/go1.26.trace" go.trace
printf '\n\006\120\001\062\002\020\006' >native.pftrace
gzip -k rank0.json
ln -s rank0.json link

# spares FILE REGEX COMMAND...
spares() {
	file=$1 regex=$2
	shift 2
	cp "$file" copy
	tap_refuses "$1 does not replace $file" 1 "$regex" rawclock "$@" -o "$file"
	tap_check "which stays as it was" cmp "$file" copy
}
for file in rank0.json rank0.json.gz link app.log go.trace native.pftrace run.rclog; do
	spares $file 'not look like an earlier output of merge' merge rank1.json
done
write_log other.rclog
for file in run.rclog run.rclog.gz; do
	spares $file 'this is a clock log' convert --log other.rclog --from mono --to raw rank1.json
	spares "$file" 'this is a clock log' plot other.rclog
done

: >empty
for file in out.txt out.gz out.pftrace out.pftrace.gz empty; do
	rawclock merge -o $file 'my app.log' 2>/dev/null
	cp $file copy
	tap_run rawclock merge -o $file rank1.json
	tap_equal "merge replaces its own $file" "$tap_status $(cmp -s $file copy || echo changed)" '0 changed'
done

# mode_after MODE COMMAND...: the mode of the output, if app.log has MODE.
mode_after() {
	chmod "$1" app.log
	shift
	rawclock "$@" -o out 2>/dev/null
	stat -c %a out
	rm out
}
umask 022
set -- convert --log run.rclog --from realtime --to raw
for modes in 644:644 640:640 600:600 604:600 400:600; do
	tap_equal "an input of mode ${modes%:*}" \
		"$(mode_after "${modes%:*}" merge 'my app.log' app.log) $(mode_after "${modes%:*}" "$@" app.log)" \
		"${modes#*:} ${modes#*:}"
done
tap_equal "as standard input too" "$(mode_after 600 merge - <app.log)" 600
rawclock merge -o out 'my app.log' 2>/dev/null
tap_equal "an earlier output loses its readers" "$(mode_after 600 merge app.log)" 600
if chgrp 1 app.log 2>/dev/null; then
	tap_equal "another group's input is not for ours" "$(mode_after 640 merge app.log)" 600
else
	tap_skip "another group's input is not for ours" "this user cannot change a file's group"
fi
chmod 600 run.rclog
tap_equal "the clock log counts too" \
	"$(mode_after 644 plot run.rclog) $(mode_after 644 merge --log run.rclog app.log) $(mode_after 644 "$@" app.log)" \
	'600 600 600'
tap_done
