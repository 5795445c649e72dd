# SPDX-License-Identifier: GPL-2.0-only
# Tests of `rawclock serve`, and of recording with no page.

SERVE := $(BUILD)/selftests/serve

NATIVE_TESTS += $(SERVE)/slopes $(addprefix selftests/serve/,reads lease sandbox owners files \
	record folder)
GUEST_TESTS += selftests/serve/guest
FULL_TESTS += $(addprefix selftests/serve/,counters events events-counters)
NATIVE_PROGRAMS += $(SERVE)/client $(SERVE)/exact $(SERVE)/slopes
GUEST_PROGRAMS += $(SERVE)/compare
NATIVE_PACKAGES += jq linux-perf runsc strace

$(SERVE)/client $(SERVE)/exact: %: %.o $(HOST_HELPERS) $(LIB_STATIC)
	$(LINK) -pthread

$(SERVE)/compare.o $(SERVE)/slopes.o: TARGET_CFLAGS = $(HARNESS_CFLAGS)
$(SERVE)/compare.o $(SERVE)/slopes.o: | $(KERNEL_SOURCE)
$(SERVE)/compare $(SERVE)/slopes: %: %.o $(LAYERS) $(LIB_STATIC)
	$(LINK) $(LAYER_LIBS)
