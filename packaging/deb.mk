# SPDX-License-Identifier: MIT
# `make deb`.

DEB_PACKAGES = $(BUILD_PACKAGES) build-essential debhelper dh-dkms

.PHONY: deb
deb: dist | $(KERNEL_SOURCE) ## build the Debian packages, in build/deb
	@$(INSTALL_PACKAGES) $(DEB_PACKAGES)
	@packaging/build-debs $(BUILD)/rawclock-$(VERSION).tar.gz $(KERNEL_SOURCE) $(BUILD)/deb
