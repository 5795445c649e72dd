# SPDX-License-Identifier: GPL-2.0-only
#
# The kselftests. KSFT_DIR is tools/testing/selftests of Linux 6.12 or later,
# whichever kernel they will run on:
#
#   make KSFT_DIR=DIR [OUTPUT=DIR] [CROSS_COMPILE=PREFIX] [run_tests]
#   make KSFT_DIR=DIR INSTALL_PATH=DIR install

ifeq ($(wildcard $(KSFT_DIR)/lib.mk),)
$(error Set KSFT_DIR to tools/testing/selftests of Linux 6.12 or later)
endif

TOP := ../..
OUTPUT ?= $(abspath $(TOP)/build/selftests/kselftest)

# The harness does not build cleanly with -Wextra or -Wshadow.
CFLAGS += -std=gnu11 -g -Wall -pthread -isystem $(KSFT_DIR) \
	-I$(TOP)/uapi -I$(TOP)/userlib/include
LOCAL_HDRS := $(wildcard lib/*.h $(TOP)/uapi/*.h $(TOP)/userlib/include/*.h)

TEST_GEN_PROGS := $(basename $(wildcard *_test.c))
TEST_PROGS_EXTENDED := run.sh

HELPERS := $(patsubst %.c,$(OUTPUT)/%.o,$(wildcard lib/*.c))
LIBRARY := $(OUTPUT)/librawclock/lib/librawclock.a
EXTRA_CLEAN := $(OUTPUT)/lib/*.o $(OUTPUT)/librawclock

include $(KSFT_DIR)/lib.mk

# Optimised, the harness loses a variable in the longjmp() of a failed ASSERT,
# and then runs the parent's teardown in the test's process, which may be unable
# to restore the machine. The hot loops are in the helpers.
CFLAGS += -O0
$(HELPERS): CFLAGS += -O2

$(TEST_GEN_PROGS): $(HELPERS) $(LIBRARY)

$(OUTPUT)/lib/%.o: lib/%.c $(LOCAL_HDRS)
	$(call msg,CC,,$@) mkdir -p $(@D)
	$(Q)$(COMPILE.c) $< -o $@

# The library under test is built by its own rules, with its own flags.
$(LIBRARY): $(wildcard $(TOP)/uapi/*.h $(TOP)/userlib/*.[ch] \
		$(TOP)/userlib/include/*.h)
	$(Q)$(MAKE) -C $(TOP) BUILD=$(OUTPUT)/librawclock CC='$(CC)' \
		AR=$(CROSS_COMPILE)ar $@

# As lib.mk's rule, without its need for rsync.
override define INSTALL_RULE
	$(Q)install -D -t $(INSTALL_PATH) $(TEST_GEN_PROGS) $(TEST_PROGS_EXTENDED)
	$(Q)install -m 644 -t $(INSTALL_PATH) config settings
endef
