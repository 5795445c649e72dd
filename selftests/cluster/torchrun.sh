#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A job of two nodes under plain torchrun. The nodes are namespaces that share this
# machine's clock, so the exchanges and the collectives must agree.
. selftests/cluster/lib.sh
. selftests/job/pytorch.sh

unshare -rnmu true || tap_skip_all "this machine allows no user namespaces"

mkdir -p "$results/run"
tap_check "the job runs" timeout 600 unshare -rnm --pid --kill-child --mount-proc \
	env PATH="$(realpath "$BUILD")/bin:$PATH:/usr/sbin:$prefix/bin" \
	selftests/cluster/in-namespace-torchrun.sh "$results"
[ "$tap_failed" = 0 ] || tap_done

merge_hosts -o run.pftrace run/
tap_match "all collectives are matched" "$tap_stderr" '^collectives: 12 matched among 4 ranks'
tap_match "the exchanges narrow their interval" "$tap_stderr" '^host2  *0\.000 .*, and the clock logs$'
tap_check "there is a bound" test -n "$bound"

# Move the second node's traces by half a second, and not its clock log.
for trace in "$results"/run/rank[23].json; do
	base=$(sed -n 's/.*"baseTimeNanoseconds": \([0-9]*\).*/\1/p' "$trace")
	sed -i "/baseTimeNanoseconds/s/$base/$((base - 500000000))/" "$trace"
done
merge_hosts run/
tap_match "traces that are off contradict the exchanges" "$tap_stderr" 'contradict the clock logs$'
tap_equal "and there is no bound" "$bound" ""
tap_done
