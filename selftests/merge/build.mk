# SPDX-License-Identifier: GPL-2.0-only
# The tests of rawclock merge.

NATIVE_TESTS += selftests/merge/picture.sh selftests/merge/verb.sh
NATIVE_TESTS += selftests/merge/chrome.sh
NATIVE_PACKAGES += nodejs protobuf-compiler

# One source fuzzes every decoder; the seeds decide which it explores. For
# another, add a name here and a rule for its seeds.
MERGE_FUZZERS := merge-json merge-log
FUZZERS += $(MERGE_FUZZERS)
$(MERGE_FUZZERS:%=$(FUZZ)/%.fuzzer): $(call fuzz_objects,selftests/merge/fuzz.c \
	$(EXPORT_SOURCES) $(FORMAT_SOURCES) $(IO_SOURCES) $(COMMON_SOURCES) $(LIB_SOURCES))
$(MERGE_FUZZERS:%=$(FUZZ)/%.fuzzer): FUZZ_LIBS = $(LAYER_LIBS)
$(FUZZ)/merge-json.seeds: $(wildcard selftests/*/samples/chrome*)
$(FUZZ)/merge-log.seeds: $(wildcard selftests/convert/samples/plain*)

NATIVE_TESTS += selftests/merge/hosts.sh

# Two guests under chronyd, and the program that they talk with.
FULL_TESTS += selftests/merge/two-hosts.sh
FULL_PROGRAMS += $(BUILD)/selftests/merge/peer
$(BUILD)/selftests/merge/peer: %: %.o
	$(LINK)
