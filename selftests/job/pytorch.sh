# SPDX-License-Identifier: GPL-2.0-only
# Fetch PyTorch into $prefix, or end the suite. Source this after tap.sh.
# shellcheck shell=sh

PYTORCH=2.14.1
prefix=${RAWCLOCK_CACHE:-$HOME/.cache/rawclock}/pytorch-$PYTORCH

if [ ! -e "$prefix/fetched" ]; then
	command -v micromamba >/dev/null ||
		tap_skip_all "PyTorch comes from conda-forge, which needs micromamba"
	if ! flock "$prefix.lock" micromamba create -q -y -p "$prefix" -c conda-forge \
		"pytorch-cpu=$PYTORCH" >&2; then
		echo "Bail out! micromamba could not fetch PyTorch"
		exit 1
	fi
	touch "$prefix/fetched"
fi
