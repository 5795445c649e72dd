# SPDX-License-Identifier: GPL-2.0-only
# Native tests of the page's writer, and the spin model of the page's protocol.

WRITER_TESTS := $(addprefix $(BUILD)/selftests/writer/,update track race)

NATIVE_TESTS += $(WRITER_TESTS) selftests/writer/model
NATIVE_PROGRAMS += $(WRITER_TESTS)
NATIVE_PACKAGES += spin

$(WRITER_TESTS:=.o): TARGET_CFLAGS = $(HARNESS_CFLAGS)
$(WRITER_TESTS:=.o): | $(KERNEL_SOURCE)
$(WRITER_TESTS): %: %.o $(NATIVE_MODULE) $(FIXTURE) $(LIB_STATIC)
	$(LINK) -pthread

# kernel.h stands in for the kernel's headers, and empty files take their names.
NO_HEADERS := $(addprefix $(BUILD)/include/,asm/barrier.h linux/compiler.h \
	linux/kernel.h linux/string.h linux/types.h)
$(NO_HEADERS):
	@mkdir -p $(@D) && : >$@
$(BUILD)/module/%.o: TARGET_CFLAGS := -I$(BUILD)/include \
	-include selftests/harness/fixtures/kernel.h \
	-fno-strict-aliasing -Wno-sign-compare -mgeneral-regs-only
$(filter $(BUILD)/module/%,$(NATIVE_MODULE)): | $(NO_HEADERS)
