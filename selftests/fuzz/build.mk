# SPDX-License-Identifier: GPL-2.0-only
# libFuzzer targets, under ASan and UBSan. To add one, here or in a later file:
#
#	FUZZERS += name
#	$(FUZZ)/name.fuzzer: $(call fuzz_objects,SOURCES)
#	$(FUZZ)/name.fuzzer: FUZZ_LIBS = -lsomething
#	$(FUZZ)/name.seeds: FILES
#
# selftests/fuzz/name.dict, if there is one, lists words worth trying.

FUZZ := $(BUILD)/selftests/fuzz
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 60
FUZZ_CFLAGS := -std=gnu11 -O1 -g -fno-omit-frame-pointer \
	-fsanitize=address,undefined -fno-sanitize-recover=all \
	-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
FUZZ_PACKAGES := clang libclang-rt-dev
fuzz_objects = $(patsubst %.c,$(FUZZ)/objects/%.o,$(1))

# Coverage of test code would only mislead the search.
$(FUZZ)/objects/%.o: %.c VERSION
	$(call say,FUZZCC) $(FUZZ_CC) $(ALL_CPPFLAGS) $(FUZZ_CFLAGS) \
		$(if $(filter selftests/%,$<),,-fsanitize=fuzzer-no-link) \
		-MMD -MP -c -o $@ $<

$(FUZZ)/%.fuzzer:
	$(call say,FUZZLD) $(FUZZ_CC) $(FUZZ_CFLAGS) -fsanitize=fuzzer -o $@ $^ \
		$(FUZZ_LIBS)

$(FUZZ)/%.seeds:
	$(call say,SEEDS) rm -rf $@; mkdir $@; cp $^ $@

.PHONY: fuzz fuzzers
# A second make, because later files add to the list.
fuzzers:
	@$(MAKE) -s $(foreach name,$(FUZZERS), \
		$(FUZZ)/$(name).fuzzer $(FUZZ)/$(name).seeds)
	@echo $(FUZZERS) >$(FUZZ)/names

fuzz: ## fuzz each parser for FUZZ_SECONDS; FUZZERS=NAME picks some
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(FUZZ_PACKAGES)
	@$(MAKE) -s fuzzers
	@BUILD=$(BUILD) FUZZ_SECONDS=$(FUZZ_SECONDS) selftests/fuzz/run $(FUZZERS)

NATIVE_TESTS += selftests/fuzz/run
TEST_PROGRAMS += fuzzers
TEST_PACKAGES += $(FUZZ_PACKAGES)

# One source makes a target for each format of rawclock convert.
FORMAT_FUZZERS := plain ftrace perf chrome
FUZZERS += $(FORMAT_FUZZERS)
$(FORMAT_FUZZERS:%=$(FUZZ)/%.fuzzer): $(call fuzz_objects,selftests/fuzz/format.c \
	selftests/convert/harness.c tools/common/domain.c $(REWRITE_SOURCES))
$(FORMAT_FUZZERS:%=$(FUZZ)/%.fuzzer): FUZZ_LIBS = -lyajl
$(FUZZ)/plain.seeds: $(wildcard selftests/convert/samples/plain*)
$(FUZZ)/ftrace.seeds: $(wildcard selftests/convert/samples/*trace*.txt)
$(FUZZ)/perf.seeds: $(wildcard selftests/convert/samples/perf*)
$(FUZZ)/chrome.seeds: $(wildcard selftests/convert/samples/chrome*)

FUZZERS += page
$(FUZZ)/page.fuzzer: $(call fuzz_objects,selftests/fuzz/page.c $(LIB_SOURCES))
$(FUZZ)/page.seeds: $(addprefix $(FUZZ)/pages/,ready not-ready pvclock hvclock)

$(FUZZ)/pages/%: $(MKPAGE)
	$(call say,PAGE) $(MKPAGE) $* 1000000000 >$@
