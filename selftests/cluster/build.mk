# SPDX-License-Identifier: GPL-2.0-only
# record --reference and merge, from end to end on two hosts.

FULL_TESTS += $(addprefix selftests/cluster/,clocks.sh slurm.sh torchrun.sh)
FULL_PACKAGES += iproute2

FULL_PROGRAMS += $(BUILD)/selftests/harness/guest/tsc-khz
$(BUILD)/selftests/harness/guest/tsc-khz: %: %.o
	$(LINK)
