# SPDX-License-Identifier: MIT
# librawclock-preload.so: one object for every libc, so it links none.

SHIM := $(BUILD)/lib/librawclock-preload.so
SHIM_OBJECTS := $(call objects,$(wildcard userlib/preload/*.c)) \
	$(patsubst userlib/%.c,$(BUILD)/userlib/preload/core/%.o,$(CORE_SOURCES))
MACHINE := $(shell $(CC) -dumpmachine)

# Keep the compiler from calling helpers that an image may lack.
NO_LIBC_CFLAGS := -fPIC -fvisibility=hidden -ffreestanding -fno-plt -fno-lto \
	-fno-stack-protector -fno-sanitize=all -U_FORTIFY_SOURCE \
	$(if $(filter aarch64%,$(MACHINE)),-mno-outline-atomics)
NO_LIBC_LDFLAGS := -shared -nostdlib -Wl,--hash-style=both,-z,now,-z,relro

all: $(SHIM)

$(SHIM_OBJECTS): ALL_CPPFLAGS += -Iuserlib
$(SHIM) $(SHIM_OBJECTS): TARGET_CFLAGS := $(NO_LIBC_CFLAGS)

$(BUILD)/userlib/preload/core/%.o: userlib/%.c VERSION
	$(COMPILE)

$(SHIM): $(SHIM_OBJECTS)
	$(LINK) $(NO_LIBC_LDFLAGS)
