#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The guest's part of the suite "chrony": leave logs and readings in /results.
. selftests/harness/tap.sh
tap_guest_only

built=$(realpath "$BUILD")
export PATH="$built/bin:$PATH" RAWCLOCK_DESTRUCTIVE=1
cd /results || exit
hostname timeline-guest
cat /proc/sys/kernel/random/boot_id >boot_id

witness() {
	"$built/selftests/timeline/witness" "$@" >>readings
}

# start_client OPTION DIRECTIVE...: follow the server 16 times a second.
start_client() {
	option=$1
	shift
	chronyd -d -u root "server 127.0.0.1 port 1123 minpoll -4 maxpoll -4 $option" \
		"$@" 2>>chronyd.log &
	client=$!
}

stop() {
	kill "$1" && wait "$1"
}

# await COMMAND...: take readings until COMMAND succeeds, and for a while after.
await() {
	for _ in $(seq 100); do
		witness "$phase" 10 0 0
		if "$@"; then
			witness "$phase" 100 0 0
			return
		fi
	done
	false
}

# shellcheck disable=SC2317 # await calls it
has_selected() {
	[ "$(grep -c 'Selected source' chronyd.log)" -ge "$1" ]
}

# The server reads the same clock, so an offset on its line never goes away.
chronyd -d -x -u root 'port 1123' 'local stratum 1' 'allow 127.0.0.1' 'cmdport 0' \
	'bindcmdaddress /' 'pidfile /run/server.pid' 2>server.log &
rawclock record -o module &
module=$!
RAWCLOCK_PATH=/none rawclock record -o polled 2>polled.log &
polled=$!
until [ -s module ] && [ -s polled ]; do sleep 0.1; done

phase=start
start_client 'offset 30' 'makestep 1 2' 'leapsectz right/UTC'
tap_check "chronyd steps at its start" await grep -q stepped chronyd.log
stop $client

phase=steady
start_client '' rtcsync
tap_check "it follows the server" await has_selected 2
tap_check "a recorder can do without chronyd" rawclock record --chrony 0 -o kernel -- true
stop $client

phase=slew
start_client 'offset -0.1'
tap_check "it slews the clock back" await has_selected 3
stop $client

# stopped PHASE ROUNDS CHANGES STEPS
stopped() {
	sleep 1.1
	kill -STOP $module
	tap_check "$3 changes and $4 steps while the recorder is stopped" witness "$@"
	kill -CONT $module
}
stopped stopped 12 10 3
stopped overflow 42 40 0
sleep 1.1
tap_check "the recorder with the module ends well" stop $module
tap_check "and so does the one that polls" stop $polled

for daemon in timesyncd ntpd phc2sys; do
	witness as $daemon
	tap_check "a recorder runs under $daemon" rawclock record --chrony 0 -o $daemon -- sleep 1.1
done

tap_check "a command runs in a time namespace" rawclock record -o command -- \
	sh -c '/usr/bin/unshare --fork --time --monotonic 5 --boottime -2 sleep 1.5; true'
tap_check "and a recorder does" /usr/bin/unshare --fork --time --monotonic 5 \
	rawclock record -o recorder -- sleep 0.5
tap_done
