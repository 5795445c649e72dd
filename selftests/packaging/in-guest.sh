#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# In a booted Debian with release $OLD installed: use it, or upgrade it to $NEW.
# shellcheck disable=SC2317 # tap_check calls the functions
# shellcheck source=selftests/harness/tap.sh
. ./tap.sh
tap_guest_only

# /test/$NEW holds the packages, of one kind or the other.
if [ -e "$NEW/rawclock-dkms_${NEW}_all.deb" ]; then
	install_packages() { dpkg -i "$NEW/$1"*.deb; }
	purge_package() { dpkg --purge "$1"; }
else
	install_packages() { rpm -U --nodeps "$NEW/$1"*.rpm; }
	purge_package() { rpm -e --nodeps "$1"; }
fi

as_nobody() {
	setpriv --reuid nobody --regid nogroup --clear-groups "$@"
}

example_is_on_time() {
	before=$(rawclock now) && time=$(as_nobody ./example) && after=$(rawclock now) &&
		[ "$before" -le "${time% ns}" ] && [ "${time% ns}" -le "$after" ]
}

# Whether the service's logs cover the present moment.
is_recorded() {
	for _ in $(seq 30); do
		rawclock now | rawclock convert --log /var/log/rawclock --from raw --to tai |
			grep . && return
		sleep 1
	done
	return 1
}

test_recorder() {
	tap_check "the recorder service starts" systemctl enable --now rawclock-record
	tap_check "and its logs cover the present" is_recorded
	name=$(uname -n)
	echo named-later >/proc/sys/kernel/hostname
	tap_check "it sees a host name that is set later" soon service_noted '^host: named-later'
	echo "$name" >/proc/sys/kernel/hostname
	echo boxed >/run/hostname
	touch /etc/hostname
	unshare --uts --mount --time --monotonic 77 --kill-child \
		sh -c 'mount --bind /run/hostname /etc/hostname && exec sleep 300' &
	box=$!
	tap_check "and a container's name" soon service_noted '^other host name: boxed'
	tap_check "and its time namespace" soon service_noted 'monotonic +77000000000,.* pids'
	# Its copy of the page's mount would keep the module loaded.
	kill -KILL "$box"
	wait "$box" 2>/dev/null
}

service_noted() {
	for file in /var/log/rawclock/*/*.rclog; do
		rawclock dump "$file"
	done | grep -q "$1"
}

soon() {
	for _ in $(seq 60); do
		"$@" && return
		sleep 1
	done
	return 1
}

test_metrics() {
	tap_check "the timer for the metrics starts" systemctl enable --now rawclock-metrics.timer
	soon test -s /run/rawclock-metrics/rawclock.prom
	tap_equal "and anyone can read there that the page and the recorder are up" \
		"$(as_nobody grep -E '^rawclock_(up|findings|recorder_up) ' /run/rawclock-metrics/rawclock.prom | xargs)" \
		"rawclock_up 1 rawclock_findings 0 rawclock_recorder_up 1"
	systemctl disable --quiet --now rawclock-metrics.timer
}

stage_use() {
	tap_equal "anyone may read both files" \
		"$(stat -c %a /dev/rawclock /run/rawclock/page | xargs)" "444 444"
	tap_check "the README's example prints the time" example_is_on_time
	tap_match "the shim serves a time namespace" \
		"$(unshare --time --monotonic 31536000 --fork rawclock run -- rawclock check)" \
		'^ok: .*through the shim'
	tap_merge selftests /usr/libexec/rawclock/selftests/run.sh file readonly rawclockfs
	test_recorder
	test_metrics
	tap_check "it does not keep the module from being reloaded" reload
	tap_check "and comes back afterwards" is_recorded
	systemctl disable --quiet --now rawclock-record
	test_lazy_unmount
}

# With the mounts of clock=host and a shifted clock. Checks for each line it reads.
container() {
	# shellcheck disable=SC2016 # the inner shell expands these
	unshare --mount --time --monotonic 31536000 --fork sh -ec '
		mount -t tmpfs tmpfs /opt
		sed -n "/\"auto\"/q; s/.*Path\": \"\(.*\)\",/\1/p" /etc/cdi/rawclock.json |
			while read -r from && read -r to; do
				[ -e "$to" ] || install -D /dev/null "$to"
				mount --bind "$from" "$to"
			done
		PATH=/opt/rawclock/bin:$PATH
		exec rawclock run -- sh -c "while read -r _; do rawclock check 2>&1 | head -n 1; done"'
}

container_has_host_clock() {
	echo >&3
	read -r answer <&4
	tap_match "$1" "$answer" '^ok: .*through the shim'
}

loaded() {
	cat /sys/module/rawclock/version
	rawclock status | grep '^module id'
	systemctl show -p ActiveEnterTimestampMonotonic run-rawclock.mount
}

# As in docs/operations.md.
reload() {
	systemctl stop run-rawclock.mount && modprobe -r rawclock &&
		systemctl start run-rawclock.mount
}

# The names of the processes that the commands in docs/operations.md find.
holders() {
	# shellcheck disable=SC2016 # the backquotes are Markdown's
	sed -n '/^grep -l rawclockfs/,/^```/{/^```/!p}' /usr/share/doc/rawclock/operations.md |
		bash 2>/dev/null | grep -oE '/proc/[0-9]+' | sort -u | sed 's|$|/comm|' |
		xargs -r cat | sort | xargs
}

# Each of these holds the module in one way, and none shows in a list of mounts.
test_lazy_unmount() {
	for name in by-descriptor by-directory by-mapping by-device; do
		cp /bin/sleep "$name"
	done
	./by-descriptor 900 </run/rawclock/page &
	pids=$!
	env -C /run/rawclock "$PWD/by-directory" 900 &
	pids="$pids $!"
	./by-device 900 </dev/rawclock &
	pids="$pids $!"
	# The shell closes the shim's descriptor, and keeps its mapping.
	cp /bin/bash by-mapping
	# shellcheck disable=SC2016 # that shell expands these
	rawclock run -- ./by-mapping -c 'for fd in /proc/$$/fd/*; do
		[ ! "$fd" -ef /run/rawclock/page ] || eval "exec ${fd##*/}<&-"
	done; kill -STOP $$' &
	pids="$pids $!"
	until grep -q '^State:.T' /proc/$!/status; do sleep 1; done

	umount --lazy /run/rawclock
	tap_refuses "after a lazy unmount, the module is still in use" 1 'in use' rmmod rawclock
	tap_equal "the guide's search finds each kind of holder" "$(holders)" \
		"by-descriptor by-device by-directory by-mapping"
	# shellcheck disable=SC2086 # a list of words
	kill -KILL $pids
	wait
	tap_equal "and none once they have ended" "$(holders)" ""
	tap_check "the module is then free" rmmod rawclock
}

stage_upgrade() {
	echo 'MAKE[0]="cp /test/rawclock.ko ." CLEAN=true' >/etc/dkms/rawclock.conf
	mkfifo ask answer
	container <ask >answer &
	exec 3>ask 4<answer
	container_has_host_clock "a container holds the page"

	before=$(loaded)
	tap_check "the packages upgrade meanwhile" install_packages ""
	tap_equal "the module and its mount are undisturbed" "$(loaded)" "$before"
	container_has_host_clock "the container still has the host's clock"
	tap_equal "the command is the new one" "$(rawclock --version)" "rawclock $NEW"
	tap_check "it works with the old module" rawclock run -- rawclock check
	tap_refuses "the module cannot be reloaded yet" 1 'in use' reload
	tap_equal "the guide's search finds the container, and nothing else" "$(holders)" "sh unshare"
	container_has_host_clock "trying did the container no harm"

	exec 3>&- 4<&-
	wait
	tap_check "it can once the container has ended" reload
	tap_equal "the new module is loaded" "$(cat /sys/module/rawclock/version)" "$NEW"

	tap_check "the module's package purges" purge_package rawclock-dkms
	tap_check "that frees the module" rmmod rawclock
	tap_refuses "status explains what is missing" 1 'module is not loaded' rawclock status

	tap_check "the service takes the module's place" systemctl start rawclock-serve
	container <ask >answer &
	exec 3>ask 4<answer
	container_has_host_clock "a container holds the served page"
	tap_check "the module installs on a running system" install_packages rawclock-dkms
	tap_check "rawclock check passes with no reboot" rawclock check
	tap_equal "new readers get the module's page" "$(stat -fc %t /run/rawclock/page)" 72617763
	container_has_host_clock "the container keeps the served one"
	tap_check "the service does not keep the module from being reloaded" reload
	systemctl stop rawclock-serve
	sleep 6
	tap_match "the host reports it if the hidden page has no publisher" \
		"$(as_nobody rawclock status)" "^finding: .*before the module's mount"
	tap_check "the service starts under the mount" systemctl start rawclock-serve
	container_has_host_clock "and publishes the container's page again"
	tap_equal "which ends the finding" "$(rawclock status | grep -c finding)" 0
	exec 3>&- 4<&-
	wait
}

# The kernel of this stage refuses the module.
stage_serve() {
	tap_match "the service publishes the page" "$(rawclock status)" '^publisher: +rawclock serve'
	tap_diag "$(rawclock status)" "$(systemd-analyze security rawclock-serve | tail -n 1)"
	tap_check "systemd rates it as hardened" \
		systemd-analyze security --threshold=20 rawclock-serve
	tap_check "the README's example prints the time" example_is_on_time
	test_recorder
	test_metrics
	rm -r /run/rawclock
	tap_check "the service restores a folder that was removed" soon rawclock status
	mkfifo ask answer
	container <ask >answer &
	exec 3>ask 4<answer
	container_has_host_clock "a container has the host's clock"
	kill -KILL "$(systemctl show -P MainPID rawclock-serve)"
	sleep 7
	container_has_host_clock "and keeps it when the service is killed"
	tap_check "the module's package purges" purge_package rawclock-dkms
	tap_check "the service restarts without it" systemctl restart rawclock-serve
	container_has_host_clock "the container keeps the clock"
	exec 3>&- 4<&-
	wait
}

tap_check "after the boot, rawclock check passes" as_nobody rawclock check
tap_match "the page is at its usual path" "$(rawclock status)" '^page: +/run/rawclock/page'
if [ "$STAGE" != serve ]; then
	tap_equal "the installed module is loaded" "$(cat /sys/module/rawclock/version)" "$OLD"
	tap_equal "so the service does not run" "$(systemctl is-active rawclock-serve)" inactive
fi
"stage_$STAGE"
tap_done
