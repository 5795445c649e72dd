#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#SBATCH --nodes 2 --ntasks-per-node 2
MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)

# Each task talks with its counterpart on the other node.
# shellcheck disable=SC2016 # the task's shell expands it
srun rawclock record --reference "$MASTER_ADDR:29600" -o run/%h.rclog -- sh -c '
	[ "$SLURM_NODEID" = 0 ] && role=answer || role=ask
	exec peer $role "$SLURM_LOCALID" >"run/$(hostname)-pair$SLURM_LOCALID.log"'
