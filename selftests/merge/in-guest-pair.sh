# SPDX-License-Identifier: GPL-2.0-only
# Make a guest of pair.sh into host$1 at 10.0.0.$1, and go to its results.
# shellcheck shell=sh
. selftests/harness/tap.sh
tap_guest_only

built=$(realpath "$BUILD")
export PATH="$built/bin:$built/selftests/merge:$PATH" RAWCLOCK_DESTRUCTIVE=1
cd /results || exit
hostname "host$1"
ip link set eth0 address "02:00:00:00:00:0$1" up
ip address add "10.0.0.$1/24" dev eth0
