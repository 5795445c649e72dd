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

FULL_TESTS += selftests/library/ecv
FULL_PROGRAMS += library-arm64

$(BUILD)/selftests/library/timer: %: %.o $(LIB_STATIC)
	$(LINK)

.PHONY: library-arm64
library-arm64:
	@+$(MAKE) -s BUILD=$(BUILD)/arm64 CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar \
		$(addprefix $(BUILD)/arm64/,selftests/library/timer lib/librawclock-preload.so)

FUZZERS += page
$(FUZZ)/page.fuzzer: $(call fuzz_objects,selftests/library/fuzz.c $(LIB_SOURCES))
$(FUZZ)/page.seeds: $(addprefix $(FUZZ)/pages/,ready not-ready pvclock hvclock)

$(FUZZ)/pages/%: $(MKPAGE)
	$(call say,PAGE) $(MKPAGE) $* 1000000000 >$@
