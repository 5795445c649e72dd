# SPDX-License-Identifier: GPL-2.0-only
# Tests for any guest: the shim and the command in a time namespace.
# shellcheck shell=sh disable=SC2154 # lib.sh sets the variables

native_clocksource=$(cat "$CLOCKSOURCE/current_clocksource")
slow_clocksource=$(grep -oE 'hpet|acpi_pm' "$CLOCKSOURCE/available_clocksource" | head -n 1)

await_source() {
	until "$rawclock" status | grep -q "^source: *$1"; do
		sleep 0.1
	done
}

# switch_to CLOCKSOURCE SOURCE
switch_to() {
	echo "$1" >"$CLOCKSOURCE/current_clocksource"
	await_source "$2"
}

wrapped() {
	shifted "$rawclock" run -- "$@"
}

test_command_on_host() {
	check_says "check passes on a plain host" 0 "ok: .*no need" "$rawclock" check
	check_says "also without privilege" 0 "ok: " su nobody -c "$rawclock check"
	check_says "status: ready, with nothing to fix on the raw clock" 0 \
		"page: +/run/rawclock/page .*source: +counter .*clocksource: +$native_clocksource " \
		"$rawclock" status
	gets_host "now is the host's, in a time namespace too" shifted "$rawclock" now
	before=$(date +%s) now=$("$rawclock" now --clock realtime)
	tap_check "now --clock realtime is the date" \
		test "$before" -le "${now%?????????}" -a "${now%?????????}" -le "$(date +%s)"
}

test_ready() {
	misses_host "namespace: the control shows the fault" shifted "$reader"
	survives namespace wrapped "$reader"
	gets_host "namespace: before any constructor" wrapped "$programs/early"
	gets_host "namespace: no system call" wrapped "$reader" seccomp
	gets_host "namespace: cut off from the file" wrapped "$reader" cut-off
	check_says "namespace: check gives the year, the cause and the fix" 1 \
		"by \+(31536000\.0|31535999\.9).*time namespace.*no shim.*rawclock run" \
		shifted "$rawclock" check
	check_says "namespace: check passes under run" 0 "ok: .*through the shim" \
		wrapped "$rawclock" check
}

test_not_ready() {
	if [ -z "$slow_clocksource" ]; then
		tap_skip "not ready" "this guest has no such clocksource"
		return
	fi
	switch_to "$slow_clocksource" syscall
	survives "not ready" wrapped "$reader"
	gets_host "not ready: before any constructor" wrapped "$programs/early"
	gets_host "not ready: a device on its descriptor is left alone" \
		wrapped "$reader" device
	gets_host "not ready: after chroot" wrapped "$reader" jail
	gets_host "not ready: cut off from the file, the clock goes on" wrapped "$reader" cut-off
	tap_match "and the shim says how" "$tap_stderr" "follows its local clock"
	check_says "not ready: check passes" 0 "ok: " wrapped "$rawclock" check
	check_says "not ready: status gives the finding and the fix" 0 \
		"finding: .*$slow_clocksource.*fix: .*current_clocksource" "$rawclock" status
	switch_to "$native_clocksource" counter
}

test_setuid() {
	cp "$reader" /setuid-reader
	chmod 4755 /setuid-reader
	echo "$shim" >/etc/ld.so.preload
	gets_host "a setuid program ignores RAWCLOCK_PATH" shifted /bin/busybox \
		su nobody -c "RAWCLOCK_PATH=/missing /setuid-reader"
	if [ -n "$slow_clocksource" ]; then
		switch_to "$slow_clocksource" syscall
		gets_host "not ready: a setuid program asks the module" \
			shifted /bin/busybox su nobody -c /setuid-reader
		tap_refuses "not ready: it never opens the page a second time" 0 \
			"follows its local clock" su nobody -c "/setuid-reader close"
		switch_to "$native_clocksource" counter
	fi
	rm /etc/ld.so.preload /setuid-reader
}

# Last, as it unloads the module.
test_disabled_and_absent() {
	umount /run/rawclock
	tap_check "the module unloads" rmmod rawclock
	check_says "no module: check gives the fix" 1 "fix: .*modprobe" "$rawclock" check
	tap_refuses "no module: run refuses" 1 modprobe "$rawclock" run -- true

	insmod /modules/rawclock.ko enabled=0
	tap_run shifted env LD_PRELOAD="$shim" "$reader" local
	tap_equal "disabled: the shim changes nothing" "$tap_status:$tap_stderr" 0:
	tap_refuses "disabled: run warns" 0 disabled wrapped "$reader" local
	tap_refuses "disabled: now warns" 0 disabled "$rawclock" now
	check_says "disabled: check says so" 1 "cause: .*disabled.*fix: .*enabled=0" \
		wrapped "$rawclock" check
	check_says "disabled: status says so" 0 '"source": "alias".*enabled=0' \
		"$rawclock" status --json
}
