# SPDX-License-Identifier: GPL-2.0-only
# `make bench` and every benchmark.

BENCH := $(BUILD)/selftests/bench
BENCH_HARNESS := $(BENCH)/bench.o $(FIXTURE)
BENCH_PROGRAMS := $(addprefix $(BENCH)/,reads serve arrays latency update convert merge timeline)
BENCHES := $(BENCH_PROGRAMS) selftests/bench/shim selftests/bench/languages/run

$(BENCH_PROGRAMS) $(BENCH)/shim-reads: %: %.o $(BENCH_HARNESS)

# As users link it: calls that leave the inline path go through the PLT.
$(BENCH)/reads: $(LIB_SHARED)
	$(LINK) -L$(BUILD)/lib -lrawclock -Wl,-rpath,'$$ORIGIN/../../lib'

$(BENCH)/latency $(BENCH)/update: $(TIMEKEEPER)
$(BENCH)/convert $(BENCH)/merge: $(BENCH)/process.o \
	$(addprefix $(BUILD)/selftests/convert/,generate.o slewed.rclog)
$(BENCH)/merge: | $(BENCH)/null.pftrace
$(addprefix $(BENCH)/,serve arrays latency update merge shim-reads): $(LIB_STATIC)
	$(LINK) -pthread -ldl

$(BENCH)/convert: $(LIB_STATIC)
	$(LINK) -pthread -ldl -lyajl

# merge chooses its format by the name of its output.
$(BENCH)/null.pftrace:
	$(call say,LN) ln -s /dev/null $@

$(BENCH)/timeline: $(SIM) $(LAYERS) $(LIB_STATIC)
	$(LINK) $(LAYER_LIBS)

.PHONY: bench bench-programs
bench-programs: all $(BENCH_PROGRAMS) $(BENCH)/shim-reads $(MKPAGE)

bench: ## measure speed on this machine, which should be idle; ONLY=WORD picks some
	@$(SUBMAKE) -s bench-programs >&2
	@BUILD=$(BUILD) selftests/bench/run $(call only,$(BENCHES))
