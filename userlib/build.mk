# SPDX-License-Identifier: MIT
# librawclock. The shim links CORE_SOURCES too.

CORE_SOURCES := $(addprefix userlib/,attach.c owner.c read.c fresh.c served.c \
	served-attach.c vdso.c vdso-find.c)
LIB_SOURCES := $(wildcard userlib/*.c)
LIB_HEADERS := uapi/rawclock-abi.h $(wildcard userlib/include/*.h userlib/include/*.hpp)
LIB_OBJECTS := $(call objects,$(LIB_SOURCES))

# The ABI is for good, so this never changes.
SONAME := librawclock.so.1
LIB_STATIC := $(BUILD)/lib/librawclock.a
LIB_SHARED := $(BUILD)/lib/librawclock.so

all: lib
.PHONY: lib
lib: $(LIB_STATIC) $(LIB_SHARED) ## build the library alone; needs only libc

$(LIB_OBJECTS): TARGET_CFLAGS := -fPIC -fvisibility=hidden

$(LIB_STATIC): $(LIB_OBJECTS)
	$(call say,AR) rm -f $@; $(AR) rcs $@ $^

# Bound at load time: lazy binding takes a lock, and reads must not.
$(BUILD)/lib/$(SONAME): $(LIB_OBJECTS) userlib/librawclock.map
	$(LINK) -shared -Wl,-soname,$(SONAME),-z,now,-z,defs \
		-Wl,--version-script,userlib/librawclock.map,--no-undefined-version

$(LIB_SHARED): $(BUILD)/lib/$(SONAME)
	$(call say,LN) ln -sf $(SONAME) $@
