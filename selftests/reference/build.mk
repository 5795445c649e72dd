# SPDX-License-Identifier: GPL-2.0-only
# Tests of record --reference.

REFERENCE := $(BUILD)/selftests/reference
PACKET_SOURCES := $(addprefix tools/exchange/,answer.c ask.c mark.c)

NATIVE_TESTS += $(REFERENCE)/model $(addprefix selftests/reference/,exchanges.py names.py release.sh)
NATIVE_PROGRAMS += $(REFERENCE)/model
NATIVE_PACKAGES += git hostname iproute2 jq python3 strace
FULL_TESTS += selftests/reference/chrony.py selftests/reference/folder.py
# chronyd itself is only unpacked.
FULL_PACKAGES += libcap2 libgnutls30 libseccomp2

$(REFERENCE)/model.o: TARGET_CFLAGS = $(HARNESS_CFLAGS)
$(REFERENCE)/model.o: | $(KERNEL_SOURCE)
$(REFERENCE)/model: %: %.o $(call objects,$(PACKET_SOURCES)) $(LIB_STATIC)
	$(LINK)

FUZZERS += answer ask
$(FUZZ)/answer.fuzzer: $(call fuzz_objects,selftests/reference/fuzz-answer.c)
$(FUZZ)/ask.fuzzer: $(call fuzz_objects,selftests/reference/fuzz-ask.c)
$(FUZZ)/answer.fuzzer $(FUZZ)/ask.fuzzer: $(call fuzz_objects,$(PACKET_SOURCES) $(LIB_SOURCES))
$(FUZZ)/answer.seeds $(FUZZ)/ask.seeds: $(REFERENCE)/packets

$(REFERENCE)/packets: selftests/reference/packets.py selftests/reference/lib.py
	$(call say,NTP) python3 -B $< >$@
