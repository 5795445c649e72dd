# SPDX-License-Identifier: GPL-2.0-only
# What the suites and benchmarks share.

FIXTURES := $(BUILD)/selftests/harness/fixtures
FIXTURE := $(FIXTURES)/fixture.o
MKPAGE := $(FIXTURES)/mkpage
SIM := $(FIXTURES)/sim.o

$(MKPAGE): %: %.o $(FIXTURE) $(LIB_STATIC)
	$(LINK)

# The kselftests' helpers, which their own Makefile builds with other flags.
HOST_HELPERS := $(patsubst %,$(BUILD)/selftests/helpers/%.o, \
	check frozen host module readers sandbox util)

$(BUILD)/selftests/helpers/%.o: selftests/kselftest/lib/%.c
	$(COMPILE)

# Tests may include any header of the tools, the library and the writer.
TEST_CPPFLAGS := -Iselftests -Itools -Iuserlib -Iwriter
$(BUILD)/selftests/%.o: ALL_CPPFLAGS += $(TEST_CPPFLAGS)

# The page's writer, and a timekeeper to drive it.
TIMEKEEPER := $(FIXTURES)/timekeeper.o $(WRITER_OBJECTS)
