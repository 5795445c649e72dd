#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Run the installed kselftests, and merge their results into one TAP stream.

here=$(dirname "$0")
clocksource=/sys/devices/system/clocksource/clocksource0/current_clocksource

usage() {
	cat <<END
Usage: $0 [PROGRAM[:TEST]]...

Runs rawclock's kselftests, by default all of them. PROGRAM is one of
$(programs | xargs),
and TEST a name from its output.

Tests that only read run for any user; more of them run for root.

  RAWCLOCK_DESTRUCTIVE=1     also change the time, the clocksource and the
                             online CPUs, and unload the module. Each test
                             restores what it changed. Stop the NTP daemon.
  RAWCLOCK_SUSPEND=1         with the above: also suspend the machine
  RAWCLOCK_KO=FILE           with the above: load the module from FILE and not
                             by modprobe, and use the test modules beside it
  RAWCLOCK_CLOCKSOURCE=NAME  with the above: run on this clocksource
END
}

programs() {
	for path in "$here"/*_test; do
		basename "$path" _test
	done
}

# Run a command that prepares the machine, and note the one that undoes it.
prepare() {
	eval "$1" || {
		echo "Bail out! This failed: $1"
		exit 1
	}
	undo="$2; $undo"
}

mount_if_bare() {
	if [ -d "$2" ] && [ ! -e "$2/$3" ]; then
		prepare "mount -t $1 $1 $2" "umount $2"
	fi
}

# shellcheck disable=SC2016 # prepare() expands the variables.
prepare_machine() {
	mkdir -p /run
	mount_if_bare tracefs /sys/kernel/tracing trace
	mount_if_bare debugfs /sys/kernel/debug sched
	if [ -n "$RAWCLOCK_CLOCKSOURCE" ]; then
		prepare 'echo "$RAWCLOCK_CLOCKSOURCE" >$clocksource &&
			grep -qxF "$RAWCLOCK_CLOCKSOURCE" $clocksource' \
			"echo $(cat $clocksource) >$clocksource"
	fi
	[ -n "$RAWCLOCK_KO" ] || return 0
	if [ ! -d /sys/module/rawclock ]; then
		prepare 'insmod "$RAWCLOCK_KO"' 'rmmod rawclock'
	fi
	counter=$(dirname "$RAWCLOCK_KO")/rawclock_test_counter.ko
	if [ -e "$counter" ]; then
		prepare 'insmod "$counter"' 'rmmod rawclock_test_counter'
	fi
}

# Print each program's output between a line with its name and its status.
run_programs() {
	for arg; do
		echo "@start ${arg%%:*}"
		case $arg in
		*:*) "$here/${arg%%:*}_test" -r "${arg#*:}" ;;
		*) "$here/${arg}_test" ;;
		esac 2>&1
		printf '\n@exit %d\n' $?
	done
}

result() {
	count=$((count + 1))
	echo "$1 $count $program:$2"
	[ "$1" = ok ] || failed=1 explained=1
}

merge() {
	count=0 failed=0
	echo "TAP version 13"
	while IFS= read -r line; do
		case $line in
		"@start "*) program=${line#* } first=$count explained=0 ;;
		"ok "*) result ok "${line#ok * }" ;;
		"not ok "*) result "not ok" "${line#not ok * }" ;;
		"@exit "*)
			if [ "$count" = "$first" ]; then
				result "not ok" " no test ran"
			elif [ "${line#* }" != 0 ] && [ "$explained" = 0 ]; then
				result "not ok" " exit status ${line#* }"
			fi
			;;
		"" | "TAP version "* | 1..* | "#  RUN "* | "#     "*) ;;
		"# Starting "* | "# "*" tests passed.") ;;
		"# Totals"* | "# "*" skipped test"*) ;;
		*) printf '# %s\n' "${line#\# }" ;;
		esac
	done
	echo "1..$count"
	return "$failed"
}

for arg; do
	if [ "$arg" = --help ]; then
		usage
		exit 0
	elif [ ! -x "$here/${arg%%:*}_test" ]; then
		echo "$0: no such test program: ${arg%%:*}" >&2
		usage >&2
		exit 2
	fi
done
# shellcheck disable=SC2046 # The names have no spaces.
[ $# -gt 0 ] || set -- $(programs)

undo=:
trap 'eval "$undo"' EXIT
trap 'exit 1' HUP INT TERM
if [ "$RAWCLOCK_DESTRUCTIVE" = 1 ] && [ "$(id -u)" = 0 ]; then
	prepare_machine
fi
run_programs "$@" | merge
