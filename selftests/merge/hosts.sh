#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# merge corrects each host by its time service, and states the bound between them.
. selftests/timeline/common.sh

mklog behind 'snap host:1 utc:100 run:1000 snap utc:100'
mklog again 'reload snap host:1 utc:100 run:1000 snap utc:100'
mklog ahead 'snap host:2 utc:-100 run:1000 snap utc:-100'
mklog third 'snap host:3 utc:0 run:1000 snap utc:0'
mklog adrift 'snap host:4 unsynced run:1000 snap'
mklog old 'reload reload snap run:1000 snap'
cd "$scratch" || exit
BUILD=$(cd "$OLDPWD" && realpath "$BUILD")
echo '1700000000.600000000 sent' >sent
echo '1700000000.401000000 received' >received

# merge LOG LOG [ARGUMENT...]: set times to the two events' times, to a microsecond.
merge() {
	first=$1 second=$2
	shift 2
	tap_run rawclock merge --log "$first" sent --log "$second" received "$@"
	times=$(echo "$tap_stdout" | awk '{ printf "%.6f %s ", substr($1, 10), $NF }')
}

merge ahead behind
tap_equal "each host is corrected by its own log" "$times" '0.500000 sent 0.501000 received '
tap_match "the summary says how" "$tap_stderr" \
	'^ahead, from host host2: chrony corrects realtime by -0.100000 to -0.100000 s$'
tap_match "the bound is the sum of both" "$tap_stderr" '^error bound between the hosts: 200[0-9] us$'
tap_equal "and needs no warning" "$(echo "$tap_stderr" | grep -c 'warning.*bound')" 0

merge ahead behind --log third sent
tap_match "a third host does not add to it" "$tap_stderr" 'between the hosts: 200[0-9] us$'

merge behind again
tap_equal "two logs of one boot are one host, which stays as it is" "$times" \
	'0.401000 received 0.600000 sent '
tap_equal "with no word of hosts" "$(echo "$tap_stderr" | grep -c host)" 0

for case in 'adrift:chrony never stated' 'old:no time service was noted'; do
	merge ahead "${case%:*}"
	tap_equal "the ${case%:*} host stays as it is" "$times" '0.401000 received 0.500000 sent '
	tap_match "the summary says why" "$tap_stderr" "${case#*:}.*uncorrected$"
	tap_match "and that there is no bound" "$tap_stderr" '^there is no bound between the hosts$'
done

tap_run rawclock merge sent --log ahead sent --log behind received
tap_match "nor is there one for a file with no log" "$tap_stderr" '^there is no bound between'
tap_equal "that file alone is named" "$(echo "$tap_stderr" | grep 'no --log')" \
	'sent: it has no --log, so its times are uncorrected'
merge ahead behind --to monotonic
tap_match "other clocks do not compare" "$tap_stderr" 'each host has a monotonic clock of its own'
tap_done
