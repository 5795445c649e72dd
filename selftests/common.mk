# SPDX-License-Identifier: GPL-2.0-only
# What the suites and benchmarks share. Make reads this before their build.mk.

FIXTURE := $(BUILD)/selftests/unit/fixture.o
MKPAGE := $(BUILD)/selftests/unit/mkpage
BENCH_HARNESS := $(BUILD)/selftests/bench/bench.o $(FIXTURE)

# Test code includes "unit/fixture.h" and "bench/bench.h".
$(BUILD)/selftests/%.o: ALL_CPPFLAGS += -Iselftests
