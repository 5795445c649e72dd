# SPDX-License-Identifier: MIT
# `make install`, `make uninstall` and `make dist`.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
PKGCONFIGDIR ?= $(LIBDIR)/pkgconfig
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/rawclock
UNITDIR ?= $(PREFIX)/lib/systemd/system
UDEVDIR ?= $(PREFIX)/lib/udev/rules.d
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions
# Runtimes and DKMS look in one place. A private prefix keeps to itself.
SYSTEM_PREFIX = $(filter /usr /usr/ /usr/local /usr/local/,$(firstword $(PREFIX)))
CDIDIR ?= $(if $(SYSTEM_PREFIX),,$(PREFIX))/etc/cdi
SRCDIR ?= $(if $(SYSTEM_PREFIX),/usr,$(PREFIX))/src

quote = '$(subst ','\'',$(1))'
INSTALLER = $(foreach name,DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR PKGCONFIGDIR \
	MANDIR DOCDIR UNITDIR UDEVDIR CDIDIR SRCDIR ZSHDIR BUILD VERSION SONAME LIB_HEADERS, \
	$(name)=$(call quote,$($(name)))) packaging/install

INSTALL_PARTS := library shim command trace host manuals
UNBUILT_PARTS := $(if $(COMMAND_LACKS),command) $(if $(TRACE_LACKS),trace)

.PHONY: install install-lib install-dkms uninstall uninstall-dkms dist FORCE

install: all ## install all but the module; takes DESTDIR, PREFIX and LIBDIR
	@$(INSTALLER) install $(filter-out $(UNBUILT_PARTS),$(INSTALL_PARTS))

install-lib: lib ## install the library alone
	@$(INSTALLER) install library

install-dkms: ## install the module's source, for DKMS
	@$(INSTALLER) install dkms

uninstall: ## remove what install put there
	@$(INSTALLER) uninstall $(INSTALL_PARTS)

uninstall-dkms: ## remove the module's source
	@$(INSTALLER) uninstall dkms

# The command has LIBDIR compiled in, for a shim that it cannot find from its
# own place. Only then does another LIBDIR call for a rebuild.
$(BUILD)/tools/rawclock/locate.o $(BUILD)/tools/rawclock/run.o: $(BUILD)/libdir
$(BUILD)/libdir: FORCE
	@mkdir -p $(@D); dir=$$($(INSTALLER) distant-libdir) && \
		{ echo "$$dir" | cmp -s - $@ || echo "$$dir" >$@; }

TARBALL := $(BUILD)/rawclock-$(VERSION).tar.gz

dist: $(TARBALL) ## make the release tarball
$(TARBALL): FORCE
	$(call say,TAR) packaging/dist rawclock-$(VERSION) $(BUILD) >$@
