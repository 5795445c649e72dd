#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A job of two nodes under Debian's Slurm, with two tasks on each. The nodes are guests,
# have no module, and disagree about the time.
. selftests/cluster/lib.sh

packages=''
for package in slurmctld slurmd slurm-client slurm-wlm-basic-plugins munge libmunge2 \
	libhwloc15 libnuma1 libreadline8; do
	packages="$packages --package $package"
done

# The nodes have no shared filesystem, so their folders come together in $results.
host() {
	# shellcheck disable=SC2086 # several options
	linked_guest "$1" --name "cluster-slurm$1" --results "$results" --no-load $packages \
		--add selftests/cluster/slurm.conf:/etc/slurm/slurm.conf \
		--add selftests/cluster/job.sbatch:/job.sbatch \
		selftests/cluster/in-guest-slurm.sh "$1"
}
run_pair host
[ "$tap_failed" = 0 ] || tap_done

tap_equal "each task has a log" "$(cd "$results/run" && printf '%s\n' *.rclog | LC_ALL=C sort | xargs)" \
	"host1.2.rclog host1.rclog host2.2.rclog host2.rclog"
merge_hosts -o run.pftrace run/
tap_check "it writes a trace" test -s "$results/run.pftrace"
check_run
tap_done
