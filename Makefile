# SPDX-License-Identifier: MIT
#
# Each directory describes its own targets in *.mk files, which add to the
# aggregate targets below. A "## " comment after a target feeds `make help`.

VERSION := $(shell cat VERSION)
BUILD ?= build

CFLAGS ?= -O2 -g
# `make lint` sets WERROR=-Werror.
WARNINGS := -Wall -Wextra -Wno-unused-parameter -Wshadow -Wformat=2 \
	-Wmissing-prototypes -Wstrict-prototypes -Wundef -Wvla $(WERROR)
ALL_CPPFLAGS = -D_GNU_SOURCE -DRAWCLOCK_VERSION='"$(VERSION)"' \
	-Iuapi -Iuserlib/include $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 $(WARNINGS) $(CFLAGS) $(TARGET_CFLAGS)

# Short progress lines, or with V=1 the commands themselves.
say = $(if $(V),,@printf '  %-7s %s\n' $(1) $@;) mkdir -p $(@D);
COMPILE = $(call say,CC) $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<
LINK = $(call say,LD) $(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ \
	$(filter %.o,$^) $(filter %.a,$^)
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean help

all: ## build the library, the shim and the command

$(BUILD)/%.o: %.c VERSION
	$(COMPILE)

clean: ## remove what was built; the kernel cache stays
	rm -rf $(BUILD) rawclock.ko rawclock.o rawclock.mod rawclock.mod.[co] \
		Module.symvers modules.order .*.cmd .*.o \
		module/*.o module/.*.cmd writer/*.o writer/.*.cmd

help: ## list the targets
	@sed -n 's/^\([a-z_-]*\):.* ## /\1\t/p' Makefile $(PARTS) | sort | expand -t 16

# Lower layers come first, because a rule can name only variables that are set.
PARTS := $(foreach dir,module writer userlib userlib/* tools tools/* selftests/harness, \
	$(sort $(wildcard $(dir)/*.mk)))
PARTS += $(filter-out $(PARTS),$(sort $(wildcard selftests/*/*.mk)))
PARTS += $(sort $(wildcard packaging/*.mk))
include $(PARTS)
-include $(shell find $(BUILD)/userlib $(BUILD)/tools $(BUILD)/selftests \
	$(BUILD)/writer -name '*.d' 2>/dev/null)
