# SPDX-License-Identifier: GPL-2.0-only
# `make test` and its relatives; docs/testing.md lists the variables that a
# suite adds itself to. Some are set after this file, so only recipes use them.

INSTALL_PACKAGES := selftests/harness/install-packages
FETCH := selftests/harness/fetch

BUILD_PACKAGES += gcc libc6-dev binutils libsqlite3-dev zlib1g-dev
# To fetch kernels, build modules for them, and boot them.
QEMU_PACKAGES := cpio gcc-12 kmod libelf1 qemu-system-x86 xz-utils
ARM64_PACKAGES := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm
NATIVE_PACKAGES += $(BUILD_PACKAGES) xz-utils
GUEST_PACKAGES += $(QEMU_PACKAGES)
FULL_PACKAGES += $(ARM64_PACKAGES)

# Whatever uses these needs "| $(KERNEL_SOURCE)" among its prerequisites.
KERNEL_SOURCE ?= $(BUILD)/linux
KSELFTEST_DIR = $(KERNEL_SOURCE)/tools/testing/selftests
KSELFTEST_CFLAGS = -isystem $(KSELFTEST_DIR)
HARNESS_CFLAGS = $(KSELFTEST_CFLAGS) -Wno-sign-compare -Wno-missing-prototypes
CHECKPATCH = $(KERNEL_SOURCE)/scripts/checkpatch.pl

$(BUILD)/linux:
	$(call say,FETCH) dir=$$($(FETCH) source) && ln -sfn "$$dir" $@ || { \
		echo "Or set KERNEL_SOURCE to a tree of Linux 6.12 or later:" \
		"see \"Testing a host\" in docs/operations.md." >&2; exit 1; }

# A second make, so that nothing is compiled before the packages are there.
SUBMAKE = $(MAKE) --no-print-directory \
	$(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
only = $(if $(ONLY),$(foreach suite,$(1),$(if $(strip \
	$(foreach word,$(ONLY),$(findstring $(word),$(suite)))),$(suite))),$(1))
run_suites = $(if $(strip $(call only,$(1))), \
	BUILD=$(BUILD) KERNEL_SOURCE=$(KERNEL_SOURCE) selftests/harness/run $(call only,$(1)), \
	echo "No suite matches ONLY=$(ONLY); there are: $(strip $(1))" >&2; exit 2)

# $(call prepare,PACKAGES,PROGRAMS)
define prepare
@$(INSTALL_PACKAGES) $(1)
@echo "Building the tests"
@+$(SUBMAKE) -s all $(2)
endef

.PHONY: test test-native test-full native-programs test-programs full-programs

native-programs:
	$(call prepare,$(NATIVE_PACKAGES),$(NATIVE_PROGRAMS))

test-programs:
	$(call prepare,$(NATIVE_PACKAGES) $(GUEST_PACKAGES),$(NATIVE_PROGRAMS) $(GUEST_PROGRAMS))

full-programs: test-programs
	$(call prepare,$(FULL_PACKAGES),$(FULL_PROGRAMS))

NATIVE_TESTS += $(addprefix selftests/harness/tests/,runner setup)
FULL_TESTS += selftests/harness/tests/verdicts

test test-native: export SUITE_TIMEOUT ?= 1800

test: test-programs ## run the tests, natively and in guests; ONLY=WORD picks suites
	@$(call run_suites,$(NATIVE_TESTS) $(GUEST_TESTS))

test-native: native-programs ## run the tests that need neither QEMU nor a kernel image
	@$(call run_suites,$(NATIVE_TESTS))

test-full: full-programs ## run those and the slow ones: every kernel, sanitizers
	@$(call run_suites,$(filter-out $(SUPERSEDED_TESTS), \
		$(NATIVE_TESTS) $(GUEST_TESTS) $(FULL_TESTS)))
