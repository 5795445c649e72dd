# SPDX-License-Identifier: GPL-2.0-only
# Native unit tests, and the fixtures that other suites and benchmarks share.

$(MKPAGE): $(BUILD)/selftests/unit/mkpage.o $(FIXTURE) $(LIB_STATIC)
	$(LINK)
