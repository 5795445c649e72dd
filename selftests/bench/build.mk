# SPDX-License-Identifier: GPL-2.0-only
# `make bench` and every benchmark.

BENCH := $(BUILD)/selftests/bench
BENCH_HARNESS := $(BENCH)/bench.o $(FIXTURE)
BENCH_PROGRAMS := $(addprefix $(BENCH)/,reads serve arrays latency update convert merge \
	merge-scale merge-job timeline)
BENCH_PACKAGES := g++ hostname iproute2 libsimdjson-dev mawk python3
LINT_PACKAGES += libsimdjson-dev
BENCHES := $(BENCH_PROGRAMS) selftests/bench/shim selftests/bench/languages/run \
	selftests/bench/reference.py

$(BENCH_PROGRAMS) $(BENCH)/shim-reads: %: %.o $(BENCH_HARNESS)

# As users link it: calls that leave the inline path go through the PLT.
$(BENCH)/reads: $(LIB_SHARED)
	$(LINK) -L$(BUILD)/lib -lrawclock -Wl,-rpath,'$$ORIGIN/../../lib'

$(BENCH)/latency $(BENCH)/update: $(TIMEKEEPER)
$(addprefix $(BENCH)/,convert merge merge-scale merge-job): $(BENCH)/process.o $(BENCH)/pytorch.o
$(BENCH)/convert $(BENCH)/merge: $(addprefix $(BUILD)/selftests/convert/,generate.o slewed.rclog)
$(BENCH)/merge: | $(BENCH)/null.pftrace
$(BENCH)/merge-scale: $(SIM)
$(BENCH)/convert: | $(BENCH)/simdjson
$(addprefix $(BENCH)/,serve arrays latency update convert merge merge-scale merge-job \
		shim-reads): $(LIB_STATIC)
	$(LINK) -pthread -ldl

$(BENCH)/simdjson: selftests/bench/simdjson.cpp
	$(call say,CXX) $(CXX) $(CFLAGS) -o $@ $< -lsimdjson

# merge chooses its format by the name of its output.
$(BENCH)/null.pftrace:
	$(call say,LN) ln -s /dev/null $@

$(BENCH)/timeline: $(SIM) $(LAYERS) $(LIB_STATIC)
	$(LINK) $(LAYER_LIBS)

$(BENCH)/crowd: %: %.o $(call objects,$(EXCHANGE_SOURCES)) $(LAYERS) $(LIB_STATIC)
	$(LINK) $(LAYER_LIBS)

.PHONY: bench bench-programs
bench-programs: all $(BENCH_PROGRAMS) $(BENCH)/shim-reads $(BENCH)/crowd $(MKPAGE)

bench: ## measure speed on this machine, which should be idle; ONLY=WORD picks some
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(BENCH_PACKAGES)
	@$(SUBMAKE) -s bench-programs >&2
	@BUILD=$(BUILD) selftests/bench/run $(call only,$(BENCHES))
