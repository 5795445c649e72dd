# SPDX-License-Identifier: GPL-2.0-only
# The tests of the JSON tokenizer.

JSON_TESTS := $(BUILD)/selftests/json
JSON_TEST_SOURCES := selftests/json/describe.c tools/json/tokenizer.c tools/common/buffer.c

NATIVE_TESTS += selftests/json/against-python.py
NATIVE_PROGRAMS += $(JSON_TESTS)/tokens
NATIVE_PACKAGES += python3

$(JSON_TESTS)/tokens: %: %.o $(call objects,$(JSON_TEST_SOURCES))
	$(LINK)

FUZZERS += json
$(FUZZ)/json.fuzzer: $(call fuzz_objects,selftests/json/fuzz.c $(JSON_TEST_SOURCES))
$(FUZZ)/json.seeds: $(wildcard selftests/*/samples/chrome*)
