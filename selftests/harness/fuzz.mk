# SPDX-License-Identifier: GPL-2.0-only
# libFuzzer targets, under ASan and UBSan. To add one, in a suite's build.mk:
#
#	FUZZERS += name
#	$(FUZZ)/name.fuzzer: $(call fuzz_objects,SOURCES)
#	$(FUZZ)/name.fuzzer: FUZZ_LIBS = -lsomething
#	$(FUZZ)/name.seeds: FILES
#
# selftests/SUBJECT/name.dict, if there is one, lists words worth trying.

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
	$(call say,SEEDS) rm -rf $@; mkdir $@; cp --backup=numbered $^ $@

.PHONY: fuzz fuzzers
# A second make, because later files add to the list.
fuzzers:
	@$(MAKE) -s $(foreach name,$(FUZZERS), \
		$(FUZZ)/$(name).fuzzer $(FUZZ)/$(name).seeds)
	@echo $(FUZZERS) >$(FUZZ)/names

fuzz: ## fuzz each parser for FUZZ_SECONDS; FUZZERS=NAME picks some
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(FUZZ_PACKAGES)
	@$(MAKE) -s fuzzers
	@BUILD=$(BUILD) FUZZ_SECONDS=$(FUZZ_SECONDS) selftests/harness/fuzz $(FUZZERS)

NATIVE_TESTS += selftests/harness/fuzz
NATIVE_PROGRAMS += fuzzers
NATIVE_PACKAGES += $(FUZZ_PACKAGES)
