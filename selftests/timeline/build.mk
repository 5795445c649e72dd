# SPDX-License-Identifier: GPL-2.0-only
# Tests of the clock log and the time model.

TIMELINE := $(BUILD)/selftests/timeline
TIMELINE_TESTS := $(addprefix $(TIMELINE)/,model properties bounds damage loading sources)
TIMELINE_TOOLS := $(addprefix $(TIMELINE)/,mklog mock-chronyd slow-unshare verify witness)
MKLOG := $(TIMELINE)/mklog

NATIVE_TESTS += $(TIMELINE_TESTS) $(addprefix selftests/timeline/,verbs folders traces cases notes)
GUEST_TESTS += selftests/timeline/rotation selftests/timeline/guest
FULL_TESTS += $(addprefix selftests/timeline/,survey chrony toolchains ptp)
NATIVE_PROGRAMS += $(TIMELINE_TESTS) $(TIMELINE_TOOLS)
NATIVE_PACKAGES += jq python3 tzdata libxml2-utils sqlite3
# chronyd itself is only unpacked, but a guest takes its libraries from here.
GUEST_PACKAGES += linux-perf tzdata libcap2 libgnutls30 libseccomp2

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

$(TIMELINE)/sources: $(patsubst %,$(BUILD)/tools/rawclock/%.o,time-service chrony ptp)
$(TIMELINE)/sources: WRAPPED := adjtimex ioctl

$(TIMELINE)/witness: $(HOST_HELPERS)
$(filter-out %/verify,$(TIMELINE_TOOLS)): %: %.o $(SIM) $(LIB_STATIC)
	$(LINK) -pthread

# One source reads both kinds of file; the seeds decide which it explores.
FUZZERS += clock-log go-trace
$(FUZZ)/clock-log.fuzzer $(FUZZ)/go-trace.fuzzer: $(call fuzz_objects, \
	selftests/timeline/fuzz.c $(filter-out $(REWRITE_SOURCES),$(LAYER_SOURCES)) \
	$(LIB_SOURCES))
$(FUZZ)/clock-log.fuzzer $(FUZZ)/go-trace.fuzzer: FUZZ_LIBS = $(LAYER_LIBS)
$(FUZZ)/clock-log.seeds: $(TIMELINE)/seed.rclog $(TIMELINE)/notes.rclog \
	$(wildcard selftests/timeline/samples/*.rclog)
$(FUZZ)/go-trace.seeds: $(wildcard selftests/timeline/samples/*.trace)

$(TIMELINE)/seed.rclog: $(MKLOG)
	$(call say,LOG) $(MKLOG) 'snap run:9 slew:5 run:9 step:-5 snap host:1 utc:3 sleep:9 flags:12 snap utc:2 run:9 tai:9 step:1 snap utc:1' >$@

$(TIMELINE)/notes.rclog: selftests/timeline/write-log.py $(MKLOG)
	$(call say,LOG) $< $@ seconds=2 containers=a,b zone=0,3600@1798200001 command=1:2 \
		namespace=5:6:100:101:7,8 service=adjtimex:0:0.000002,0.0123
