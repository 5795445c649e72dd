# SPDX-License-Identifier: MIT
# The page's writer, built for userspace. Kbuild builds it for the module.

WRITER_OBJECTS := $(call objects,$(wildcard writer/*.c))

# As in the kernel, so that the benchmark of an update measures the same code.
$(WRITER_OBJECTS): TARGET_CFLAGS := -mgeneral-regs-only
