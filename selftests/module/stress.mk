# SPDX-License-Identifier: GPL-2.0-only
# The stress tests and the soak.

STRESS := $(BUILD)/selftests/module/stress/stress
# To build the sanitizer kernel.
STRESS_PACKAGES := bc bison flex libelf-dev

FULL_PACKAGES += $(STRESS_PACKAGES)
FULL_PROGRAMS += $(STRESS)
FULL_TESTS += selftests/module/stress/run selftests/module/stress/soak

$(STRESS): $(call objects,$(wildcard selftests/module/stress/*.c)) $(HOST_HELPERS) \
		$(LIB_STATIC)
	$(LINK) -pthread

.PHONY: stress soak

stress: ## stress the module on a kernel with sanitizers, which it builds once
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(QEMU_PACKAGES) $(STRESS_PACKAGES)
	@+$(SUBMAKE) -s $(STRESS)
	@BUILD=$(BUILD) selftests/harness/run selftests/module/stress/run

soak: ## read under clock disturbances for SOAK_SECONDS (60), in a guest
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(QEMU_PACKAGES)
	@+$(SUBMAKE) -s $(STRESS)
	@BUILD=$(BUILD) selftests/harness/run selftests/module/stress/soak
