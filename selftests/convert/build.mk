# SPDX-License-Identifier: GPL-2.0-only
# The tests of rawclock convert.

CONVERT_TESTS := $(BUILD)/selftests/convert
CONVERT_PROGRAMS := $(addprefix $(CONVERT_TESTS)/,properties readers)

NATIVE_TESTS += $(addprefix selftests/convert/,text.sh dates.sh logs.sh origin.sh \
	chrome.sh files.sh) $(CONVERT_PROGRAMS)
NATIVE_PROGRAMS += $(CONVERT_PROGRAMS) $(CONVERT_TESTS)/steady.rclog
NATIVE_PACKAGES += bsdutils gzip mawk util-linux

$(CONVERT_TESTS)/mklog: $(CONVERT_TESTS)/mklog.o $(BUILD)/lib/librawclock.a
	$(LINK)

$(CONVERT_TESTS)/steady.rclog: $(CONVERT_TESTS)/mklog
	$(call say,LOG) $< >$@

$(CONVERT_TESTS)/slewed.rclog: $(CONVERT_TESTS)/mklog
	$(call say,LOG) $< 100 >$@

$(CONVERT_PROGRAMS:=.o): TARGET_CFLAGS = $(KSELFTEST_CFLAGS)
$(CONVERT_PROGRAMS:=.o): | $(KERNEL_SOURCE)
$(CONVERT_PROGRAMS): %: %.o $(addprefix $(CONVERT_TESTS)/,harness.o generate.o) $(LAYERS)
	$(LINK) $(LAYER_LIBS)

# One source makes a fuzzer for each format.
FORMAT_FUZZERS := plain dated logfmt jsonl columns kmsg systrace ftrace perf chrome
FUZZERS += $(FORMAT_FUZZERS)
$(FORMAT_FUZZERS:%=$(FUZZ)/%.fuzzer): $(call fuzz_objects,selftests/convert/fuzz.c \
	selftests/convert/harness.c $(REWRITE_SOURCES) tools/timeline/rules.c \
	$(IMPORTER_SOURCES) $(LIB_SOURCES))
$(FORMAT_FUZZERS:%=$(FUZZ)/%.fuzzer): FUZZ_LIBS = $(LAYER_LIBS)
$(foreach name,plain dated logfmt jsonl columns kmsg systrace, \
	$(eval $(FUZZ)/$(name).seeds: $(wildcard selftests/convert/samples/$(name)*)))
$(FUZZ)/ftrace.seeds: $(wildcard selftests/convert/samples/*trace*.txt)
$(FUZZ)/perf.seeds: $(wildcard selftests/convert/samples/perf*)
$(FUZZ)/chrome.seeds: $(wildcard selftests/convert/samples/chrome*)
