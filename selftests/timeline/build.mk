# SPDX-License-Identifier: GPL-2.0-only
# Tests of the clock log and the time model.

TIMELINE := $(BUILD)/selftests/timeline
TIMELINE_TESTS := $(addprefix $(TIMELINE)/,model properties damage)
TIMELINE_TOOLS := $(addprefix $(TIMELINE)/,mklog verify witness)
MKLOG := $(TIMELINE)/mklog

NATIVE_TESTS += $(TIMELINE_TESTS) $(addprefix selftests/timeline/,verbs traces)
GUEST_TESTS += selftests/timeline/guest
FULL_TESTS += selftests/timeline/toolchains
TEST_PROGRAMS += $(TIMELINE_TESTS) $(TIMELINE_TOOLS)
BENCHES += $(TIMELINE)/bench
TEST_PACKAGES += jq libxml2-utils linux-perf sqlite3

$(TIMELINE_TESTS:=.o) $(TIMELINE)/verify.o: TARGET_CFLAGS := \
	$(KSELFTEST_CFLAGS) -Wno-sign-compare -Wno-missing-prototypes
$(TIMELINE_TESTS:=.o) $(TIMELINE)/verify.o: | $(KERNEL_SOURCE)

$(TIMELINE)/bench: $(BENCH_HARNESS)
$(TIMELINE_TESTS) $(TIMELINE)/verify $(TIMELINE)/bench: %: %.o \
		$(TIMELINE)/sim.o $(TIMELINE_OBJECTS) $(COMMON_OBJECTS) $(LIB_STATIC)
	$(LINK) $(LIB_STATIC) $(TIMELINE_LIBS)

$(TIMELINE)/witness: $(HOST_HELPERS)
$(MKLOG) $(TIMELINE)/witness: %: %.o $(TIMELINE)/sim.o $(LIB_STATIC)
	$(LINK) -pthread

# One source reads both kinds of file; the seeds decide which it explores.
FUZZERS += clock-log go-trace
$(FUZZ)/clock-log.fuzzer $(FUZZ)/go-trace.fuzzer: $(call fuzz_objects, \
	selftests/timeline/fuzz.c $(TIMELINE_SOURCES) tools/common/cli.c \
	tools/common/domain.c $(LIB_SOURCES))
$(FUZZ)/clock-log.fuzzer $(FUZZ)/go-trace.fuzzer: FUZZ_LIBS = $(TIMELINE_LIBS)
$(FUZZ)/clock-log.seeds: $(TIMELINE)/seed.rclog $(wildcard selftests/timeline/samples/*.rclog)
$(FUZZ)/go-trace.seeds: $(wildcard selftests/timeline/samples/*.trace)

$(TIMELINE)/seed.rclog: $(MKLOG)
	$(call say,LOG) $(MKLOG) 'snap run:9 slew:5 run:9 step:-5 snap sleep:9 snap' >$@
