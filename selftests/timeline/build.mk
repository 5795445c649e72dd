# SPDX-License-Identifier: GPL-2.0-only
# Tests of the clock log and the time model.

TIMELINE := $(BUILD)/selftests/timeline
TIMELINE_TESTS := $(addprefix $(TIMELINE)/,model properties bounds damage loading)
TIMELINE_TOOLS := $(addprefix $(TIMELINE)/,mklog verify witness)
MKLOG := $(TIMELINE)/mklog

NATIVE_TESTS += $(TIMELINE_TESTS) $(addprefix selftests/timeline/,verbs traces)
GUEST_TESTS += selftests/timeline/guest
FULL_TESTS += selftests/timeline/toolchains
NATIVE_PROGRAMS += $(TIMELINE_TESTS) $(TIMELINE_TOOLS)
NATIVE_PACKAGES += jq libxml2-utils sqlite3
GUEST_PACKAGES += linux-perf

$(TIMELINE_TESTS:=.o) $(TIMELINE)/verify.o: TARGET_CFLAGS = $(HARNESS_CFLAGS)
$(TIMELINE_TESTS:=.o) $(TIMELINE)/verify.o: | $(KERNEL_SOURCE)

$(TIMELINE_TESTS) $(TIMELINE)/verify: %: %.o $(SIM) $(LAYERS) $(LIB_STATIC)
	$(LINK) $(LAYER_LIBS) $(WRAPPED:%=-Wl,--wrap=%)

# This test makes allocations and the live page fail.
$(TIMELINE)/loading: $(FIXTURE)
$(TIMELINE)/loading: WRAPPED := calloc realloc reallocarray strdup \
	rawclock_open rawclock_snapshot_fresh

# This test runs the real writers of the page and the log on a simulated kernel.
$(TIMELINE)/bounds: $(TIMELINE)/kernel.o $(TIMEKEEPER) $(FIXTURE)
$(TIMELINE)/bounds: WRAPPED := rawclock_moment_observed rawclock_sample

$(TIMELINE)/witness: $(HOST_HELPERS)
$(MKLOG) $(TIMELINE)/witness: %: %.o $(SIM) $(LIB_STATIC)
	$(LINK) -pthread

# One source reads both kinds of file; the seeds decide which it explores.
FUZZERS += clock-log go-trace
$(FUZZ)/clock-log.fuzzer $(FUZZ)/go-trace.fuzzer: $(call fuzz_objects, \
	selftests/timeline/fuzz.c $(filter-out $(REWRITE_SOURCES),$(LAYER_SOURCES)) \
	$(LIB_SOURCES))
$(FUZZ)/clock-log.fuzzer $(FUZZ)/go-trace.fuzzer: FUZZ_LIBS = $(LAYER_LIBS)
$(FUZZ)/clock-log.seeds: $(TIMELINE)/seed.rclog $(wildcard selftests/timeline/samples/*.rclog)
$(FUZZ)/go-trace.seeds: $(wildcard selftests/timeline/samples/*.trace)

$(TIMELINE)/seed.rclog: $(MKLOG)
	$(call say,LOG) $(MKLOG) 'snap run:9 slew:5 run:9 step:-5 snap sleep:9 snap' >$@
