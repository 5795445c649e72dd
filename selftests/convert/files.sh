#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# How rawclock convert reads and writes files: gzip, -o, signals, memory.
. selftests/convert/lib.sh

good=1001.500000000
echo 1.5 >one
printf '1.5\n900.5\n' >bad
yes '1.5 some payload of a usual length' | head -n 500000 >large
mkdir out

# holds NAME FILE TEXT: FILE has TEXT, and out/ nothing hidden.
holds() {
	tap_equal "$1" "$(cat "$2")$(find out -name '.*')" "$3"
}

{ printf 1. | gzip && printf '5\n2.5\n' | gzip && printf '\0\0\0'; } >members.gz
tap_equal "gzip members, split within a number" "$(convert members.gz)" "$good
1002.500000000"
tap_equal "gzip a byte at a time" "$(dd if=members.gz bs=1 status=none | convert - | head -n 1)" $good
gzip -c one | head -c -3 >cut.gz
tap_refuses "gzip that is cut off" 1 'cut.gz: the gzip data is cut off' convert cut.gz
{ gzip -c one | head -c -8 && echo 12345678; } >damaged.gz
tap_refuses "gzip with a bad checksum" 1 'damaged gzip data' convert damaged.gz
convert one -o out/a.gz
tap_equal "-o NAME.gz" "$(gzip -dc out/a.gz)" $good
tap_equal "standard input that was read in part" "$(printf 'x\n1.5\n' >in && { read -r _ && convert 2>&1; } <in)" $good
tap_refuses "a missing input" 1 'nothing: No such file' convert nothing -o out/a
tap_refuses "a directory for input" 1 'out: Is a directory' convert out -o out/a
tap_refuses "a directory for output" 1 'out: Is a directory' convert one -o out
tap_refuses "a missing directory" 1 'no/a: No such file' convert one -o no/a
convert bad -o out/a 2>/dev/null
tap_equal "a failure makes no file" "$(ls -A out)" a.gz

# is_named WHAT BYTES: both verbs name a file of these, which have printf's escapes.
is_named() {
	printf '%b' "$2" >foreign
	gzip -c foreign >foreign.gz
	tap_refuses "convert names $1" 1 "this is .*$1.* not supported; [^-]*(--[^f]|-[^-]|[^-])*\$" convert foreign
	tap_refuses "merge names $1" 1 "this is .*$1.* not supported" "$rawclock" merge foreign.gz
}
is_named Perfetto '\n\07P\01\0332\03\0h\01\n\07P\02\0332\03\0h\01'
is_named pprof 'H\0267\0267\0277\0256\0232\0344\0376\0372\030\n\04\010\01\020\02'
is_named pprof 'Z\04\010\01\020\02`\01\n\04\010\01\020\02'
is_named pprof '\n\04\010\01\020\02\n\04\010\03\020\04'
is_named V8 '{"nodes":[{"id":1,"callFrame":{}}],"startTime":1,"endTime":2,"samples":[1]}'
is_named V8 '{\n "nodes": [\n  {\n   "id": 1,\n   "callFrame": {}}]}'
is_named JFR 'FLR\0\0\02\0\01'
is_named OTLP '\n\033\n\025\n\023\n\014service.name\022\03\n\01a\022\02\022\0'
is_named OTLP '{\n  "resourceSpans": [{"resource": {}}]\n}'
is_named OTLP '{"resourceLogs":[]}\n{"resourceLogs":[]}\n'
refuses "samples that are numbers are no events" '{"samples":[1,2]}' 'no list of traceEvents'
gives "text that starts with a newline" '\n\n1.5 P\01\n' "\n\n$good P\01\n"
copies "or like a JFR file" 'FLR log\n1.5\n' "FLR log\n$good\n"

echo old >out/a
chmod 640 out/a
convert bad -o out/a 2>/dev/null
holds "a refusal keeps the target" out/a old
convert one -o out/a
holds "success replaces it" out/a $good
tap_equal "its mode stays" "$(stat -c %a out/a)" 640
tap_equal "a new file obeys the umask" "$(umask 027 && convert one -o out/new && stat -c %a out/new)" 640

cp one out/a
convert out/a -o out/a
holds "in place" out/a $good
cp one out/a
append_to_input() {
	# shellcheck disable=SC2094 # the mistake that is tested
	convert out/a >>out/a
}
tap_refuses "appending to the input" 1 'use -o' append_to_input
cp "$log" out/log
tap_refuses "-o names the log" 1 'clocks are read from this file' convert one --log out/log -o out/log
append_to_log() {
	# shellcheck disable=SC2094 # the mistake that is tested
	convert one --log out/log >>out/log
}
tap_refuses "appending to the log" 1 'standard output: the clocks are read from' append_to_log

ln -s a out/link
ln -s missing out/dangling
convert one -o out/link
convert one -o out/dangling
holds "a link's target is replaced" out/a $good
holds "or made" out/missing $good
tap_equal "the links stay" "$(readlink out/link out/dangling | xargs)" "a missing"
ln -s loop out/loop
tap_refuses "a loop of links" 1 'Too many levels' convert one -o out/loop
echo old >out/a
convert one -o /dev/stdout >>out/a
convert one -o /dev/fd/3 3>>out/a
holds "a descriptor's file is not replaced" out/a "old
$good
$good"

mkfifo pipe results
convert one -o pipe &
tap_equal "a special file is written, not replaced" "$(cat pipe && stat -c %F pipe)" "$good
fifo"
wait

to_full() {
	convert one >/dev/full
}
limited() {
	ulimit -f 8
	convert large -o "$1"
}
tap_refuses "standard output is full" 1 'standard output: No space left' to_full
for target in out/a out/a.gz; do
	echo old >$target
	tap_refuses "$target outgrows its limit" 1 "$target: File too large" limited $target
	holds "and is kept" $target old
done

# The first result comes while the input is still open.
convert pipe >results &
exec 4<results 3>pipe
echo 1.5 >&3
tap_equal "a live trace is followed" "$(timeout 120 head -n 1 <&4)" $good
exec 3>&- 4<&-
wait

# interrupt SIGNAL [WRAPPER...]: more than a pipe holds is written first, so the
# output is under way. Prints what is hidden in out/ at that time.
interrupt() {
	signal=$1
	shift
	echo old >out/a
	"$@" "$trace" convert --log "$log" --from raw --to tai -o out/a pipe &
	exec 3>pipe
	cat large >&3
	find out -name '.*'
	kill -s "$signal" $!
	wait $! 2>/dev/null
	exec 3>&-
}
trace=${rawclock%/bin/*}/libexec/rawclock/rawclock-trace
interrupt TERM >/dev/null
holds "SIGTERM leaves nothing" out/a old
if [ -z "$(interrupt KILL)" ]; then
	holds "SIGKILL leaves nothing" out/a old
else
	tap_skip "SIGKILL leaves nothing" "this filesystem has no O_TMPFILE"
	rm out/.rawclock-*
fi

# In a private mount namespace: with /proc hidden, the new file needs a name.
# shellcheck disable=SC2016 # for the inner shell
if unshare -rm mount -t tmpfs none /proc 2>/dev/null; then
	set -- unshare -rm sh -c 'mount -t tmpfs none /proc && exec "$@"' -
	tap_match "without O_TMPFILE the new file is hidden" "$(interrupt HUP "$@")" '^out/\.rawclock-'
	holds "and a signal removes it" out/a old
	"$@" "$trace" convert --log "$log" --from raw --to mono -o out/a bad 2>/dev/null
	holds "and a refusal" out/a old
	"$@" "$trace" convert --log "$log" --from raw --to mono -o out/a one
	holds "and success renames it" out/a $good
	tap_equal "a full disk" "$(unshare -rm sh -c 'mount -t tmpfs -o size=64k none out &&
		echo old >out/a && "$@" 2>&1; ls -A out; cat out/a' - \
		"$rawclock" convert --log "$log" --from raw --to mono -o out/a large)" \
		"rawclock convert: out/a: No space left on device
a
old"
else
	tap_skip "no O_TMPFILE, and a full disk" "cannot make a mount namespace"
fi

tap_match "progress on a terminal" \
	"$(script -qec "'$rawclock' convert --log '$log' --from raw --to tai -o out/a large" /dev/null </dev/null)" \
	'converting +[0-9]+% [0-9]+ MB'
tap_equal "none elsewhere" "$(convert large -o out/a 2>&1)" ""

# in_16_mb COUNT HEAD LINE TAIL: the lines that come out of a pipe.
in_16_mb() {
	{ echo "$2" && yes "$3" | head -n "$1" && echo "$4"; } |
		prlimit --data=16000000 "$rawclock" convert --log "$log" --from raw --to tai | wc -l
}
for count in 100000 1000000; do
	tap_equal "$count lines in the same memory" \
		"$(in_16_mb $count '' '  sh-1     [000] .....     7.000000: print: some text' '')" $((count + 2))
	tap_equal "$count events in the same memory" \
		"$(in_16_mb $count '{"traceEvents":[' '{"name":"some text","ts":1.5,"dur":2},' '{}]}')" $((count + 2))
done
tap_done
