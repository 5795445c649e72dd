# SPDX-License-Identifier: GPL-2.0-only
# `make demo`.

DEMO := $(BUILD)/selftests/demo

GUEST_TESTS += selftests/demo/test
GUEST_PROGRAMS += demo-programs

$(DEMO)/example.c: README.md
	$(call say,GEN) sed -n '/^```c$$/,$${ /^```c$$/d; /^```$$/q; p; }' $< >$@

# With no flags of ours, as a reader of the README would build it.
$(DEMO)/example: $(DEMO)/example.c $(LIB_STATIC)
	$(call say,CC) $(CC) -O2 -Wall -Werror -Iuapi -Iuserlib/include -o $@ $^

$(DEMO)/agree: %: %.o $(HOST_HELPERS) $(LIB_STATIC)
	$(LINK) -pthread

# perf follows frame pointers.
$(DEMO)/job.o: TARGET_CFLAGS = -fno-omit-frame-pointer
$(DEMO)/job: %: %.o
	$(LINK) -pthread

.PHONY: demo demo-programs
demo-programs: $(DEMO)/example $(DEMO)/agree $(DEMO)/job $(DEMO_FILES) $(TRACE_PROGRAM)

demo: ## boot a kernel in QEMU, load the module there, read the clock, merge traces
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(QEMU_PACKAGES) linux-perf runsc
	@+$(SUBMAKE) -s demo-programs
	@BUILD=$(BUILD) selftests/demo/run
