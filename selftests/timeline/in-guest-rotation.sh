#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# In a guest: record a folder and a whole log at once, and then reload the module.
. selftests/harness/tap.sh
tap_guest_only

PATH=$PWD/$BUILD/bin:$PATH
cd /results || exit

# await COUNT: wait until the folder's log with that number has begun.
await() {
	until [ -s "$(echo rotated/*/0000000"$1".rclog)" ]; do
		"${2-true}"
		sleep 0.03
	done
}

disturb() {
	date -s @$(($(date +%s) + 10)) >/dev/null
	adjtimex -q -f $(($(date +%s) % 400 << 16))
}

rawclock record -o whole &
whole=$!
rawclock record --folder rotated --max-size 48K &
rotated=$!
await 1
until [ -s whole ]; do sleep 0.03; done
rawclock now >range
await 4 disturb
rawclock now | tee -a range >around
kill $whole $rotated
tap_check "the recorder ends well" wait $rotated
wait $whole

tap_check "the module can then be reloaded" sh -c 'rmmod rawclock && insmod /modules/rawclock.ko'
rawclock record --folder rotated --max-size 48K &
await 5
rawclock now >>around
kill $!
tap_check "the next recorder goes on in the same folder" wait $!
tap_done
