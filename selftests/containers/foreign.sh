# SPDX-License-Identifier: GPL-2.0-only
# In a guest: a sandbox whose counter is not the host's, as gVisor on KVM may have.
# shellcheck shell=sh disable=SC2154 # shim.sh sets the variables

test_foreign_counter() {
	skewed=$programs/skewed
	for cycles in 100000000000 -1000000000; do
		gets_host "a counter off by $cycles: the shim" \
			"$skewed" $cycles 0 "$rawclock" run -- "$reader" fork
		gets_host "and the library" "$skewed" $cycles 0 "$rawclock" now
	done
	misses_host "that counter is wrong without rawclock" "$skewed" 100000000000 0 "$reader"
	check_says "check passes there, and gives the distance" 0 \
		"ok: .*through the shim note: .*counter is off the host's by \+[1-9]" \
		"$skewed" 100000000000 0 "$rawclock" run -- "$rawclock" check
	check_says "status gives the finding" 0 \
		"source: +syscall.*finding: .*counter is not the host's" \
		"$skewed" 100000000000 0 "$rawclock" status
	check_says "a counter that is only slow to read is believed" 0 "source: +counter" \
		"$skewed" 0 0 "$rawclock" status
	check_says "check finds a counter that strays after the page was opened" 1 \
		"FAIL: .*off the module's answer by \+[1-9].*fix: .*systrap" \
		"$skewed" 100000000000 100 "$rawclock" check
}
