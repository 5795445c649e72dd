# SPDX-License-Identifier: GPL-2.0-only
# Native unit tests, and the fixtures that other suites and benchmarks share.

UNIT := $(BUILD)/selftests/unit
UNIT_TESTS := $(addprefix $(UNIT)/,arithmetic open reads update track race saved)

NATIVE_TESTS += $(UNIT_TESTS) selftests/unit/abi
TEST_PROGRAMS += $(UNIT_TESTS) $(MKPAGE) $(NATIVE_MODULE)
TEST_PACKAGES += g++ pkg-config

$(UNIT_TESTS:=.o): TARGET_CFLAGS := $(KSELFTEST_CFLAGS) -Wno-sign-compare \
	-Wno-missing-prototypes
$(UNIT_TESTS:=.o): | $(KERNEL_SOURCE)
$(UNIT)/update $(UNIT)/track $(UNIT)/race: $(NATIVE_MODULE)
$(UNIT_TESTS) $(MKPAGE): %: %.o $(FIXTURE) $(LIB_STATIC)
	$(LINK) -pthread

# kernel.h stands in for the kernel's headers, and empty files take their names.
NO_HEADERS := $(addprefix $(UNIT)/include/,asm/barrier.h linux/compiler.h \
	linux/kernel.h linux/string.h linux/types.h)
NATIVE_MODULE_CFLAGS := -I$(UNIT)/include -include selftests/unit/kernel.h \
	-fno-strict-aliasing -Wno-sign-compare -mgeneral-regs-only

$(NO_HEADERS):
	@mkdir -p $(@D) && : >$@

$(BUILD)/module/%.o: TARGET_CFLAGS := $(NATIVE_MODULE_CFLAGS)
$(filter $(BUILD)/module/%,$(NATIVE_MODULE)): | $(NO_HEADERS)
