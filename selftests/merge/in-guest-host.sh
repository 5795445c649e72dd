#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# in-guest-host.sh 1|2: one of the two hosts of two-hosts.sh. Host 1 has the server.
. selftests/merge/in-guest-pair.sh

if [ "$1" = 1 ]; then
	role=answer
	peer serve >lead &
	# Slewing starts only when the other host is there.
	until ping -c 1 -W 1 10.0.0.2 >/dev/null; do :; done
else
	role=ask
	tap_check "the clock is set ahead" peer set
fi

# At this rate the slew lasts for longer than the messages do.
chronyd -d -u root 'server 10.0.0.1 minpoll -3 maxpoll -3' 'maxslewrate 1000' \
	'logdir /results' 'log tracking' 2>chronyd.log &
# Until it has estimated the frequency, chronyd logs a skew of a million ppm and
# states an error of up to a second.
until grep -s '^[0-9]' tracking.log | grep -qv ' 1000000\.000 '; do sleep 0.1; done
tap_check "the messages are recorded" sh -c "rawclock record -o log -- peer $role >messages"
# The other host's last note still needs the server.
[ "$1" = 2 ] || sleep 2
tap_done
