# SPDX-License-Identifier: GPL-2.0-only

obj-m := rawclock.o
rawclock-y := $(addprefix module/,main.o hook.o file.o fs.o)
rawclock-y += $(addprefix writer/,update.o tracker.o journal.o)
rawclock-$(CONFIG_X86_64) += module/x86.o
rawclock-$(CONFIG_ARM64) += module/arm64.o

# `make clean` reads this file too, without the kernel's configuration.
ifdef CONFIG_CC_VERSION_TEXT
ifneq ($(CONFIG_X86_64)$(CONFIG_ARM64)$(CONFIG_CPU_BIG_ENDIAN),y)
$(error rawclock supports only x86-64 and little-endian arm64 kernels)
endif
ifneq ($(CONFIG_MODULES)$(CONFIG_GENERIC_GETTIMEOFDAY),yy)
$(error rawclock needs a kernel with CONFIG_MODULES and CONFIG_GENERIC_GETTIMEOFDAY)
endif

# Distributions backport, so ask the compiler and not the version number.
# $(call rawclock-probe,HEADER,SYMBOL,MACRO) defines MACRO if HEADER has SYMBOL.
rawclock-probe = $(shell echo 'void *probe = $(2);' | $(CC) $(NOSTDINC_FLAGS) \
	$(LINUXINCLUDE) $(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) -DMODULE \
	-DKBUILD_MODNAME='"probe"' -include linux/compiler_types.h \
	-include $(1) -w -fsyntax-only -x c - 2>/dev/null && echo -D$(3))

# mmap_prepare is older than the helpers that file.c uses with it, so its probe
# looks for one of those. A kernel that lacks them still has mmap.
rawclock-flags := -I$(src)/uapi -I$(src)/writer \
	-DRAWCLOCK_VERSION='"$(shell cat $(src)/VERSION)"' \
	$(call rawclock-probe,linux/mm.h,vm_flags_set,HAVE_VM_FLAGS_SET) \
	$(call rawclock-probe,linux/mm.h,vma_desc_test,HAVE_MMAP_PREPARE) \
	$(call rawclock-probe,linux/cc_platform.h,cc_platform_has,HAVE_CC_PLATFORM) \
	$(call rawclock-probe,asm/cpuid/api.h,cpuid_eax,HAVE_CPUID_API)
ccflags-y += $(rawclock-flags)
endif
