#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# in-guest-clocks.sh 1|2: one of the two hosts of clocks.sh. Host 1 is the reference.
. selftests/merge/in-guest-pair.sh

step() {
	date -s "@$(($(date +%s) + $1))" >/dev/null
}

# after NUMBER COMMAND...: run COMMAND when the messages have got that far.
after() {
	until grep -qs " $1\$" run/*-pair0.log; do sleep 0.1; done
	shift
	"$@"
}

mkdir run plain
# A tick that is 10 us off is a slew of 1000 ppm.
if [ "$1" = 1 ]; then
	role=answer
	after 50 adjtimex -q -t 10010 && after 150 step 30 &
else
	role=ask
	step 10
	after 100 adjtimex -q -t 9990 && after 250 step -3600 &
fi

# The outer recorder shows what the same run gives with no reference. In the pause, the
# raw clocks drift apart by more than a message takes.
tap_check "the messages are recorded" rawclock record -o plain/%h.rclog -- \
	rawclock record --reference 10.0.0.1:29600 -o run/%h.rclog -- sh -ec "
		peer $role 0 >run/host$1-pair0.log
		sleep 30
		peer $role 1 >run/host$1-pair1.log"
tap_check "the clock has been slewed and stepped" wait $!
tap_done
