# SPDX-License-Identifier: GPL-2.0-only
# The tests of rawclock merge.

MERGE_TESTS := $(BUILD)/selftests/merge

NATIVE_TESTS += selftests/merge/picture.sh selftests/merge/verb.sh
NATIVE_TESTS += selftests/merge/chrome.sh
NATIVE_TESTS += $(addprefix selftests/merge/,perf.sh ftrace.sh go.sh nsys.sh)
GUEST_TESTS += selftests/merge/tracers
FULL_TESTS += selftests/merge/go/toolchains selftests/merge/order/run
NATIVE_PACKAGES += linux-perf sqlite3
GUEST_PACKAGES += trace-cmd
NATIVE_PACKAGES += nodejs protobuf-compiler

# One source fuzzes every importer; the seeds decide which it explores. For
# another, add a name here and a rule for its seeds.
MERGE_FUZZERS := merge-json merge-log merge-perf merge-ftrace merge-go merge-nsys
FUZZERS += $(MERGE_FUZZERS)
$(MERGE_FUZZERS:%=$(FUZZ)/%.fuzzer): $(call fuzz_objects,selftests/merge/fuzz.c \
	$(EXPORT_SOURCES) $(ALIGN_SOURCES) $(IMPORTER_SOURCES) $(LIB_SOURCES))
$(MERGE_FUZZERS:%=$(FUZZ)/%.fuzzer): FUZZ_LIBS = $(LAYER_LIBS)
$(FUZZ)/merge-json.seeds: $(wildcard selftests/*/samples/chrome*)
$(FUZZ)/merge-log.seeds: $(wildcard selftests/convert/samples/plain*)
$(FUZZ)/merge-perf.seeds: $(wildcard selftests/*/samples/perf*.txt)
$(FUZZ)/merge-ftrace.seeds: $(wildcard selftests/*/samples/*trace*.txt)
$(FUZZ)/merge-go.seeds: $(wildcard selftests/*/samples/go*.trace)
$(FUZZ)/merge-nsys.seeds: $(MERGE_TESTS)/nsys.sqlite

# Small pages make a small file, in which more changes matter.
$(MERGE_TESTS)/nsys.sqlite: selftests/merge/samples/nsys.sql
	$(call say,SQL) rm -f $@; sqlite3 $@ 'PRAGMA page_size = 512' '.read $<'

NATIVE_TESTS += $(addprefix selftests/merge/,hosts.sh clocks.sh origin.sh outputs.sh)
NATIVE_TESTS += $(addprefix selftests/merge/,logs.sh damage.sh observed.sh)

# The verbs once more, under ThreadSanitizer.
TSAN := $(MERGE_TESTS)/tsan
NATIVE_TESTS += selftests/merge/jobs.sh
NATIVE_PROGRAMS += $(MERGE_TESTS)/rawclock-trace-tsan
$(TSAN)/%.o: %.c VERSION
	$(COMPILE) -O1 -fsanitize=thread -Itools -Iuserlib -Iwriter
$(MERGE_TESTS)/rawclock-trace-tsan: $(patsubst %.c,$(TSAN)/%.o,$(wildcard tools/trace/*.c) \
		$(filter-out $(PUBLISHER_SOURCES),$(LAYER_SOURCES))) $(LAYERS) $(LIB_STATIC)
	$(LINK) -fsanitize=thread $(LAYER_LIBS)

# Two guests under chronyd, and the program that they talk with.
FULL_TESTS += selftests/merge/two-hosts.sh
FULL_PROGRAMS += $(BUILD)/selftests/merge/peer
$(BUILD)/selftests/merge/peer: %: %.o
	$(LINK)
