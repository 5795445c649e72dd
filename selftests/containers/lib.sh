# SPDX-License-Identifier: GPL-2.0-only
# What the tests of the shim and the command share. Source this file.
# shellcheck shell=sh disable=SC2034 # the suites read the variables

. selftests/lib/tap.sh

build=$(realpath "${BUILD:-build}")
rawclock=$build/bin/rawclock
shim=$build/lib/librawclock-preload.so
programs=$build/selftests/containers
reader=$programs/reader
jemalloc=/usr/lib/x86_64-linux-gnu/libjemalloc.so.2
faketime=/usr/lib/x86_64-linux-gnu/faketime/libfaketime.so.1
CLOCKSOURCE=/sys/devices/system/clocksource/clocksource0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The oracle: the kernel's raw clock, by a program without the shim.
host_now() {
	"$reader"
}

# Natively a saved page stands for the host. It is 30 years from our own clock.
use_saved_page() {
	"$build/selftests/unit/mkpage" ready 946728000000000000 >"$scratch/page"
	export RAWCLOCK_PATH="$scratch/page" RAWCLOCK_ALLOW_SAVED=1
	# shellcheck disable=SC2317 # it replaces the one above
	host_now() {
		"$rawclock" now
	}
}

# Run COMMAND between two readings of the host's clock, and set verdict.
bracket() {
	before=$(host_now)
	tap_run "$@"
	after=$(host_now)
	verdict=inside
	for value in ${tap_stdout:-nothing}; do
		case $value in
		*[!0-9]*) verdict=broken && return ;;
		esac
		[ "$before" -le "$value" ] && [ "$value" -le "$after" ] ||
			verdict=outside
	done
	[ "$tap_status" = 0 ] || verdict=broken
}

expect_verdict() {
	expected=$1 name=$2
	shift 2
	bracket "$@"
	if [ "$verdict" = "$expected" ]; then
		tap_pass "$name"
	else
		tap_fail "$name" "$verdict, exit status $tap_status: $*" \
			"before: $before" "$tap_stdout" "after: $after" "$tap_stderr"
	fi
}

# gets_host NAME COMMAND...: every number that it prints is the host's time.
gets_host() {
	expect_verdict inside "$@"
}

# misses_host NAME COMMAND...: it works, but prints another clock.
misses_host() {
	expect_verdict outside "$@"
}

# check_says NAME STATUS REGEX COMMAND...: the regex sees all output as one line.
check_says() {
	name=$1 expected=$2 regex=$3
	shift 3
	tap_run "$@"
	tap_match "$name" "$tap_status $(echo "$tap_stdout" | tr '\n' ' ')" \
		"^$expected .*$regex"
	[ "$tap_status" = "$expected" ] || tap_diag "$tap_stderr"
}

# survives PREFIX COMMAND...: COMMAND is a reader under the shim.
survives() {
	prefix=$1
	shift
	gets_host "$prefix: across a second's end" "$@" second
	gets_host "$prefix: in threads" "$@" threads
	gets_host "$prefix: in signal handlers" "$@" signals
	gets_host "$prefix: across fork" "$@" fork
	gets_host "$prefix: with every descriptor closed" "$@" close
	gets_host "$prefix: with every descriptor reused" "$@" reuse
	gets_host "$prefix: other clocks and bad ids are libc's" "$@" others
}

# Run COMMAND in a time namespace that is a year ahead.
shifted() {
	/usr/bin/unshare --time --fork --monotonic 31536000 "$@"
}

mount_page() {
	mkdir -p /run/rawclock
	mount -t rawclockfs -o ro,nosuid,nodev,noexec rawclockfs /run/rawclock
}

# from_conda PACKAGE=VERSION: set prefix to its files in the cache, or skip.
from_conda() {
	prefix=${RAWCLOCK_CACHE:-$HOME/.cache/rawclock}/conda/$(echo "$1" | tr '=' -)
	[ ! -e "$prefix/whole" ] || return 0
	command -v micromamba >/dev/null ||
		tap_skip_all "$1 comes from conda-forge, which needs micromamba"
	echo "# | Fetching $1 from conda-forge into $prefix"
	if ! micromamba create -q -y --no-deps -p "$prefix" -c conda-forge "$1" >&2; then
		echo "Bail out! micromamba could not fetch $1"
		exit 1
	fi
	: >"$prefix/whole"
}

# Sets nsys, and prefix.
fetch_nsys() {
	from_conda nsight-compute=2026.1
	nsys=$(find "$prefix" -type f -path '*x64/nsys' | head -n 1)
}
