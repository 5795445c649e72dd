#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# in-guest-slurm.sh 1|2: one of the two nodes of slurm.sh. Host 1 has the controller.
. selftests/merge/in-guest-pair.sh

# As Debian's installer writes it, a host's own name is on the loopback interface.
other=$((3 - $1))
printf '%s\n' "127.0.0.1 localhost" "127.0.1.1 host$1" "10.0.0.$other host$other" >/etc/hosts
[ "$1" = 1 ] || date -s "@$(($(date +%s) + 10))" >/dev/null
mkdir -m 777 run
mkdir -p /run/munge /tmp/slurmctld /tmp/slurmd
ln -s slurmstepd-wlm /usr/sbin/slurmstepd
(umask 077 && printf %032d 0 >/etc/munge/munge.key)
until ping -c 1 -W 1 "host$other" >/dev/null; do :; done

tap_check "munged starts" munged
[ "$1" = 2 ] || slurmctld-wlm -D 2>/dev/console &
slurmd-wlm -D 2>/dev/console &

if [ "$1" = 1 ]; then
	until [ "$(sinfo -h -t idle -o %D 2>/dev/null)" = 2 ]; do sleep 1; done
	tap_check "a user's job runs" su nobody -c "PATH=$PATH sbatch --wait -o job.out /job.sbatch"
	tap_diag "$(cat job.out)"
	tap_check "Slurm shuts down" scontrol shutdown
fi
wait
tap_done
