# SPDX-License-Identifier: GPL-2.0-only
# What the suites and benchmarks share. Make reads this before their build.mk.

FIXTURE := $(BUILD)/selftests/unit/fixture.o
MKPAGE := $(BUILD)/selftests/unit/mkpage
BENCH_HARNESS := $(BUILD)/selftests/bench/bench.o $(FIXTURE)

# The kselftests' helpers, which their own Makefile builds with other flags.
HOST_HELPERS := $(patsubst %,$(BUILD)/selftests/helpers/%.o, \
	check frozen host module readers sandbox util)

$(BUILD)/selftests/helpers/%.o: selftests/kselftest/lib/%.c
	$(COMPILE)

# Test code includes "unit/fixture.h" and "bench/bench.h".
$(BUILD)/selftests/%.o: ALL_CPPFLAGS += -Iselftests

# The module's update code, built for userspace, and a timekeeper to drive it.
NATIVE_MODULE := $(call objects,module/update.c module/track.c \
	selftests/unit/timekeeper.c)
