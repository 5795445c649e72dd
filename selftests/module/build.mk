# SPDX-License-Identifier: GPL-2.0-only
# The kselftests in guests.

GUEST_TESTS += selftests/module/kselftests
FULL_TESTS += selftests/module/matrix selftests/module/builds
SUPERSEDED_TESTS += selftests/module/kselftests
GUEST_PROGRAMS += kselftests
FULL_PROGRAMS += kselftests-arm64

# $(call install_kselftests,ARCH,TOOLCHAIN PREFIX)
install_kselftests = mkdir -p $(BUILD)/kselftest/$(1) && \
	$(MAKE) -s -C selftests/kselftest install MAKEOVERRIDES= \
	CROSS_COMPILE=$(2) KSFT_DIR=$(abspath $(KSELFTEST_DIR)) \
	OUTPUT=$(abspath $(BUILD)/kselftest/$(1)) \
	INSTALL_PATH=$(abspath $(BUILD)/kselftest/$(1)/installed)

.PHONY: kselftests kselftests-arm64 host-tests test-matrix

kselftests: | $(KERNEL_SOURCE) ## build the kselftests into build/kselftest/amd64/installed
	@+$(call install_kselftests,amd64,)

kselftests-arm64: | $(KERNEL_SOURCE)
	@+$(call install_kselftests,arm64,aarch64-linux-gnu-)

HOST_TESTS = $(abspath $(BUILD)/kselftest/host)

host-tests: modules | $(KERNEL_SOURCE) ## build the kselftests and their modules for this host
	@+$(call install_kselftests,host,)
	@mkdir -p $(HOST_TESTS)/modules && cp -p selftests/kselftest/modules/* $(HOST_TESTS)/modules
	$(MAKE) -C $(KDIR) M=$(HOST_TESTS)/modules modules
	@cp rawclock.ko $(HOST_TESTS)/modules/*.ko $(HOST_TESTS)/installed
	@echo "The tests are in $(BUILD)/kselftest/host/installed; see its run.sh --help."

test-matrix: ## run the kselftests on every kernel and counter; print a table
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(QEMU_PACKAGES) $(ARM64_PACKAGES)
	@+$(SUBMAKE) -s kselftests kselftests-arm64
	@$(call run_suites,selftests/module/matrix)
