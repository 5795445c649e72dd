# SPDX-License-Identifier: GPL-2.0-only
# `make modules` and `make modules_install`. The kernel's build reads ../Kbuild.

KDIR ?= /lib/modules/$(shell uname -r)/build
INSTALL_MOD_PATH ?= $(DESTDIR)

KBUILD = $(MAKE) -C $(KDIR) M=$(CURDIR)

.PHONY: modules module modules_install kernel-headers

kernel-headers:
	@test -f $(KDIR)/Makefile || { printf >&2 '%s\n' \
		'No kernel headers at $(KDIR). Set KDIR, or install them:' \
		'  Debian, Ubuntu:  apt install linux-headers-$(shell uname -r)' \
		'  RHEL, Fedora:    dnf install kernel-devel-$(shell uname -r)'; exit 1; }

modules: kernel-headers ## build rawclock.ko for the running kernel, or the one at KDIR
	$(KBUILD) modules

module: modules

# The kernel's own rule skips depmod where the headers lack System.map, as
# Debian's do. A staged tree is left to whoever installs it.
modules_install: modules ## install rawclock.ko; takes KDIR and INSTALL_MOD_PATH
	$(KBUILD) INSTALL_MOD_PATH=$(INSTALL_MOD_PATH) modules_install
ifeq ($(INSTALL_MOD_PATH),)
	PATH=$$PATH:/sbin; depmod $$(modinfo -F vermagic rawclock.ko | cut -d' ' -f1)
endif
