# SPDX-License-Identifier: GPL-2.0-only
# The tests and the benchmark of rawclock convert.

CONVERT_TESTS := $(BUILD)/selftests/convert

NATIVE_TESTS += $(addprefix selftests/convert/,text.sh chrome.sh files.sh) \
	$(CONVERT_TESTS)/properties
TEST_PROGRAMS += $(CONVERT_TESTS)/properties $(CONVERT_TESTS)/steady.rclog
TEST_PACKAGES += bsdutils gzip mawk util-linux
BENCHES += $(CONVERT_TESTS)/bench

$(CONVERT_TESTS)/mklog: $(CONVERT_TESTS)/mklog.o $(BUILD)/lib/librawclock.a
	$(LINK)

$(CONVERT_TESTS)/steady.rclog: $(CONVERT_TESTS)/mklog
	$(call say,LOG) $< >$@

$(CONVERT_TESTS)/slewed.rclog: $(CONVERT_TESTS)/mklog
	$(call say,LOG) $< 100 >$@

$(CONVERT_TESTS)/properties.o: TARGET_CFLAGS = $(KSELFTEST_CFLAGS)
$(CONVERT_TESTS)/properties.o: | $(KERNEL_SOURCE)
$(CONVERT_TESTS)/properties: $(call objects,$(REWRITE_SOURCES) tools/common/domain.c \
		$(addprefix selftests/convert/,properties.c harness.c generate.c))
	$(LINK) -lyajl

$(CONVERT_TESTS)/bench: $(addprefix $(CONVERT_TESTS)/,bench.o generate.o slewed.rclog) \
		$(BENCH_HARNESS) $(LIB_STATIC)
	$(LINK)
