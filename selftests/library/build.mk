# SPDX-License-Identifier: GPL-2.0-only
# Native tests of the library.

LIBRARY_TESTS := $(addprefix $(BUILD)/selftests/library/,arithmetic open reads saved)

NATIVE_TESTS += $(LIBRARY_TESTS) selftests/library/abi
NATIVE_PROGRAMS += $(LIBRARY_TESTS) $(MKPAGE) $(WRITER_OBJECTS)
NATIVE_PACKAGES += clang g++ pkg-config

$(LIBRARY_TESTS:=.o): TARGET_CFLAGS = $(HARNESS_CFLAGS)
$(LIBRARY_TESTS:=.o): | $(KERNEL_SOURCE)
$(LIBRARY_TESTS): %: %.o $(FIXTURE) $(LIB_STATIC)
	$(LINK) -pthread

FUZZERS += page
$(FUZZ)/page.fuzzer: $(call fuzz_objects,selftests/library/fuzz.c $(LIB_SOURCES))
$(FUZZ)/page.seeds: $(addprefix $(FUZZ)/pages/,ready not-ready pvclock hvclock)

$(FUZZ)/pages/%: $(MKPAGE)
	$(call say,PAGE) $(MKPAGE) $* 1000000000 >$@
