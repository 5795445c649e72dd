# SPDX-License-Identifier: GPL-2.0-only
# Tests and the benchmark of the shim, natively and in containers.

CONTAINERS := $(BUILD)/selftests/containers

BENCHES += selftests/containers/bench
selftests/containers/bench: | $(CONTAINERS)/bench-shim $(MKPAGE)

$(CONTAINERS)/bench-shim: %: %.o $(BENCH_HARNESS) $(LIB_STATIC)
	$(LINK) -ldl
