# SPDX-License-Identifier: GPL-2.0-only
# Wake a guest that missed its alarm. For bash and for busybox.
# shellcheck shell=bash

# Talks QMP on standard input and output, until QEMU ends. On a busy machine
# the alarm can ring before the guest is asleep, and then nothing else wakes it.
wake_oversleeper() {
	local event

	trap '' PIPE
	echo '{"execute": "qmp_capabilities"}'
	while read -r event; do
		case $event in
		*'"SUSPEND"'*)
			read -r -t 20 event || echo '{"execute": "system_wakeup"}'
			;;
		esac
	done
}
