#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What Perfetto makes of a merged trace: slices, flows, logs and who is who.
. selftests/merge/lib.sh

printf '1700000000.000000001 first\n1700000001.5 second\n  at frame 1\n' >"$scratch/app.log"
merge_trace "a log" "$scratch/app.log"
sql_equal "a message keeps its continuation lines" "select ts, msg from android_logs" \
	"1700000000000000001|1700000000.000000001 first
1700000001500000000|1700000001.5 second
  at frame 1"

merge_trace "PyTorch" selftests/convert/samples/pytorch.json
tap_done
