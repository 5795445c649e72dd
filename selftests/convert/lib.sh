# SPDX-License-Identifier: GPL-2.0-only
# What the shell tests of rawclock convert share. In their log, mklog.c's:
#	perf = ftrace = raw = cycles / 2	monotonic = raw + 1000 s
#	boottime = raw + 2000 s		realtime = raw + 1798201100.000000123 s
# shellcheck shell=sh
. selftests/harness/tap.sh

# shellcheck disable=SC2034 # for the tests
samples=$PWD/selftests/convert/samples
rawclock=$(realpath "${BUILD:-build}/bin/rawclock")
log=$(realpath "${BUILD:-build}/selftests/convert/steady.rclog")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

# convert [ARG...]: from raw to monotonic, unless an ARG says otherwise.
convert() {
	case " $* " in *" --log "*) ;; *) set -- --log "$log" "$@" ;; esac
	case " $* " in *" --from "*) ;; *) set -- --from raw "$@" ;; esac
	case " $* " in *" --to "*) ;; *) set -- --to monotonic "$@" ;; esac
	"$rawclock" convert "$@"
}

# convert_text INPUT [ARG...]: INPUT has printf's escapes.
convert_text() {
	printf '%b' "$1" >in
	shift
	convert "$@" in
}

# gives NAME INPUT OUTPUT [ARG...]: to the byte, and with no message.
gives() {
	name=$1 input=$2
	printf '%b' "$3" >expected
	shift 3
	convert_text "$input" "$@" >got 2>&1 || echo "exit status $?" >>got
	tap_check "$name" diff -a expected got
}

# says STATUS NAME INPUT REGEX [ARG...]
says() {
	status=$1 name=$2 input=$3 regex=$4
	shift 4
	tap_refuses "$name" "$status" "$regex" convert_text "$input" "$@"
}

refuses() {
	says 1 "$@"
}

warns() {
	says 0 "$@"
}

# repeat COUNT CHARACTER
repeat() {
	head -c "$1" /dev/zero | tr '\0' "$2"
}

# as_saved NAME FILE EXPECTED [ARG...]: FILE gives EXPECTED, however it is saved.
as_saved() {
	name=$1 file=$2 expected=$3
	shift 3
	for form in same crlf bom unended commented; do
		"save_$form" <"$file" | convert "$@" 2>/dev/null >got
		"save_$form" <"$expected" | diff -a - got >>differences
	done
	gzip -c "$file" | convert "$@" 2>/dev/null | diff -a "$expected" - >>differences
	tap_equal "$name" "$(head -n 20 differences)" ""
	rm differences
}

save_same() {
	cat
}

save_crlf() {
	sed 's/$/\r/'
}

save_bom() {
	printf '\357\273\277'
	cat
}

save_unended() {
	printf '%s' "$(cat)"
}

save_commented() {
	printf '\n# sh 1 [000] 12.500000: a comment\n \n'
	cat
	printf '\n\n'
}

# copies NAME INPUT OUTPUT [ARG...]: as gives, but warnings are allowed.
copies() {
	name=$1 input=$2
	printf '%b' "$3" >expected
	shift 3
	convert_text "$input" "$@" >got 2>errors || cat errors >>got
	tap_check "$name" diff -a expected got
}
