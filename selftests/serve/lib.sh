# SPDX-License-Identifier: GPL-2.0-only
# Run `rawclock serve` in a scratch folder, on the host or in a guest.
# shellcheck shell=sh disable=SC2034 # the suites read the variables
. selftests/harness/fixtures/shim.sh

client=$build/selftests/serve/client
page_folder=$scratch/served
export RAWCLOCK_PATH="$page_folder/page"
chmod 755 "$scratch"
server=''
trap '[ -z "$server" ] || kill -KILL "$server"; rm -rf "$scratch"' EXIT

# eventually COMMAND...: wait until it succeeds. Only a failing test waits long.
eventually() {
	patience=$(($(cut -d . -f 1 /proc/uptime) + ${patience_seconds:-60}))
	until "$@" >"$scratch/try" 2>&1; do
		if [ "$(cut -d . -f 1 /proc/uptime)" -ge "$patience" ]; then
			cat "$scratch/try"
			return 1
		fi
		sleep "${pause_seconds:-0.05}"
	done
}

is_publishing() {
	grep -q publishing "$scratch/serve.log"
}

# start_serve [WRAPPER...]: sets server to its pid.
start_serve() {
	: >"$scratch/serve.log"
	"$@" "$rawclock" serve >"$scratch/serve.log" 2>&1 3>&- 4>&- 5<&- &
	server=$!
	eventually is_publishing && return
	echo "Bail out! serve does not start: $(cat "$scratch/serve.log")"
	exit 1
}

# try_serve [OPTION...]: run a serve that should refuse, and end it if it does not.
try_serve() {
	timeout 10 "$rawclock" serve "$@"
}

# stop_serve [SIGNAL]: returns its exit status.
stop_serve() {
	kill "-${1:-TERM}" "$server"
	set -- "$server"
	server=''
	wait "$1" 2>/dev/null
}

has_readable_clock() {
	grep -qxE 'tsc|kvm-clock|hyperv_clocksource_tsc_page|arch_sys_counter' \
		$CLOCKSOURCE/current_clocksource
}

offers() {
	grep -qw "$1" $CLOCKSOURCE/available_clocksource
}

need_readable_clock() {
	has_readable_clock || tap_skip_all "userspace cannot read this machine's clocksource"
}

lease_has_ended() {
	"$rawclock" status 2>&1 | grep 'lease has ended'
}

# start_watcher [COMMAND...]: keep reading the page from now on. This uses descriptor 3.
# shellcheck disable=SC2120 # most callers name no command
start_watcher() {
	rm -f "$scratch/watching"
	mkfifo "$scratch/watching"
	[ $# -gt 0 ] || set -- "$client" watch
	"$@" <"$scratch/watching" >"$scratch/watched" 4>&- 5<&- &
	watcher=$!
	exec 3>"$scratch/watching"
	eventually watcher_gets times
}

# watcher_gets STATE: its latest read gave times, ETIME or ENOLINK.
watcher_gets() {
	[ "$(tail -n 1 "$scratch/watched" | cut -d ' ' -f 1)" = "$1" ]
}

# Sets watched to its last line, which has the totals.
stop_watcher() {
	echo >&3
	exec 3>&-
	wait "$watcher"
	watched=$(tail -n 1 "$scratch/watched")
}

# status_has KEY: the value in `status --json`, which has one a line.
status_has() {
	"$rawclock" status --json | sed -n "s/^ *\"$1\": \"*\([^\",]*\).*/\1/p"
}
