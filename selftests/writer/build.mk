# SPDX-License-Identifier: GPL-2.0-only
# Native tests of the page's writer, and the spin model of the page's protocol.

WRITER_TESTS := $(addprefix $(BUILD)/selftests/writer/,update tracker journal race)

NATIVE_TESTS += $(WRITER_TESTS)
NATIVE_PROGRAMS += $(WRITER_TESTS)
FULL_TESTS += selftests/writer/model
FULL_PACKAGES += spin

$(WRITER_TESTS:=.o): TARGET_CFLAGS = $(HARNESS_CFLAGS)
$(WRITER_TESTS:=.o): | $(KERNEL_SOURCE)
$(WRITER_TESTS): %: %.o $(TIMEKEEPER) $(FIXTURE) $(LIB_STATIC)
	$(LINK) -pthread
