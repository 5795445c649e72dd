# SPDX-License-Identifier: GPL-2.0-only
# `make bench`, and the benchmarks of the library and the module's update.

CLOCK_BENCHES := $(addprefix $(BUILD)/selftests/bench/,reads arrays latency update)
BENCHES := $(CLOCK_BENCHES) $(BENCHES)

$(CLOCK_BENCHES): %: %.o $(BENCH_HARNESS)

# As users link it: calls that leave the inline path go through the PLT.
$(BUILD)/selftests/bench/reads: $(LIB_SHARED)
	$(LINK) -L$(BUILD)/lib -lrawclock -Wl,-rpath,'$$ORIGIN/../../lib'

$(BUILD)/selftests/bench/latency $(BUILD)/selftests/bench/update: $(NATIVE_MODULE)
$(filter-out %/reads,$(CLOCK_BENCHES)): $(LIB_STATIC)
	$(LINK) -pthread

.PHONY: bench
bench: ## measure speed on this machine, which should be idle
	@$(MAKE) --no-print-directory all $(BENCHES) >&2
	@sed -n 's/^model name[^:]*: /CPU: /p' /proc/cpuinfo | head -n 1
	@for bench in $(BENCHES); do BUILD=$(BUILD) $$bench || exit; echo; done
