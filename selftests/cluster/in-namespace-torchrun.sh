#!/bin/sh -e
# SPDX-License-Identifier: GPL-2.0-only
# in-namespace-torchrun.sh FOLDER [1|2]: link the two nodes of torchrun.sh, or be one.
if [ $$ != 1 ]; then
	echo "$0 runs only in namespaces of its own" >&2
	exit 2
fi

if [ $# = 1 ]; then
	mount -t tmpfs none /run
	ip netns add host1
	ip netns add host2
	ip link add eth0 netns host1 type veth peer eth0 netns host2
	ip netns exec host1 unshare -upf --mount-proc "$0" "$1" 1 &
	ip netns exec host2 unshare -upf --mount-proc "$0" "$1" 2
	wait $!
	exit
fi

train=$PWD/selftests/job/train.py
cd "$1"
hostname "host$2"
printf '%s\n' "127.0.0.1 localhost" "10.0.0.1 host1" "10.0.0.2 host2" >"hosts$2"
mount --bind "hosts$2" /etc/hosts
# Logs of one boot would be taken for one host's.
cat /proc/sys/kernel/random/uuid >"boot$2"
mount --bind "boot$2" /proc/sys/kernel/random/boot_id
ip address add "10.0.0.$2/24" dev eth0
ip link set lo up
ip link set eth0 up

rawclock record --reference host1:29600 -o run/%h.rclog -- \
	torchrun --nnodes 2 --nproc-per-node 2 --node-rank $(($2 - 1)) --master-addr host1 "$train" run
