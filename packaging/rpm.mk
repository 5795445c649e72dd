# SPDX-License-Identifier: MIT
# `make rpm`.

.PHONY: rpm
rpm: dist ## build the RPM packages, in build/rpm
	@packaging/rpm/build $(BUILD)/rawclock-$(VERSION).tar.gz $(KERNEL_SOURCE) $(BUILD)/rpm \
		'$(TRACE_LACKS)'
