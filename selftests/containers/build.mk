# SPDX-License-Identifier: GPL-2.0-only
# Tests of the shim, natively and in containers.

CONTAINERS := $(BUILD)/selftests/containers
TIMER_TESTS := $(CONTAINERS)/raw_skew $(CONTAINERS)/inconsistency-check

NATIVE_TESTS += $(addprefix selftests/containers/,shim auto setuid node) $(CONTAINERS)/steady
GUEST_TESTS += selftests/containers/guest
FULL_TESTS += $(addprefix selftests/containers/,counters old-glibc nsys gpu \
	docker kubernetes)
GUEST_PROGRAMS += $(TIMER_TESTS) $(CONTAINERS)/skewed
NATIVE_PROGRAMS += $(MKPAGE) $(NODE_PROGRAM) \
	$(addprefix $(CONTAINERS)/,reader reader-musl early neighbour.so \
	interrupt.so steady)
FULL_PROGRAMS += containers-arm64 $(CONTAINERS)/witness.so $(CONTAINERS)/cuda image
FULL_PACKAGES += sqlite3 openssl libdevmapper1.02.1
NATIVE_PACKAGES += musl-tools libjemalloc2 libfaketime python3-minimal jq runsc procps
GUEST_PACKAGES += runc podman conmon

# What demo-table needs in its guest.
DEMO_FILES := $(COMMAND) $(SHIM) $(CONTAINERS)/reader

.PHONY: containers-arm64

$(CONTAINERS)/cuda: %: %.o
	$(LINK) -ldl

$(CONTAINERS)/reader $(CONTAINERS)/early $(CONTAINERS)/skewed: %: %.o
	$(LINK) -pthread

$(addprefix $(CONTAINERS)/,neighbour.o interrupt.o witness.o): TARGET_CFLAGS := -fPIC
$(CONTAINERS)/%.so: $(CONTAINERS)/%.o
	$(LINK) -shared

$(CONTAINERS)/steady.o: TARGET_CFLAGS = $(HARNESS_CFLAGS) -Iwriter
$(CONTAINERS)/steady.o: | $(KERNEL_SOURCE)
$(CONTAINERS)/steady: %: %.o $(BUILD)/userlib/preload/steady.o $(FIXTURE) $(LIB_STATIC)
	$(LINK) -pthread

# musl-gcc does not look where the kernel's headers are.
$(CONTAINERS)/reader-musl: selftests/containers/reader.c
	$(call say,CC) musl-gcc -D_GNU_SOURCE -O2 -idirafter /usr/include \
		-idirafter /usr/include/$(MACHINE) -o $@ $<

$(TIMER_TESTS): | $(BUILD)/linux
	$(call say,CC) $(CC) -O2 -w -I$(KERNEL_SOURCE)/include -o $@ \
		$(KSELFTEST_DIR)/timers/$(@F).c

containers-arm64:
	+$(MAKE) CC=aarch64-linux-gnu-gcc BUILD=$(CONTAINERS)/arm64 \
		$(patsubst $(BUILD)/%,$(CONTAINERS)/arm64/%, \
		$(COMMAND) $(SHIM) $(CONTAINERS)/reader $(CONTAINERS)/early \
		$(BUILD)/selftests/serve/client $(BUILD)/selftests/serve/exact)
