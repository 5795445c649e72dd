# SPDX-License-Identifier: MIT
# bin/rawclock, which is static, and the dynamic probe that it carries.

COMMAND_OBJECTS := $(call objects,$(wildcard tools/rawclock/*.c))
PROBE := $(BUILD)/tools/rawclock/probe/rawclock-probe
PROBE_OBJECTS := $(call objects,$(wildcard tools/rawclock/probe/*.c))

$(COMMAND_OBJECTS): ALL_CPPFLAGS += -Iwriter
$(COMMAND_OBJECTS): TARGET_CFLAGS = -DLIBDIR='"$(LIBDIR)"' -Wa,-I$(dir $(PROBE))
$(PROBE_OBJECTS): TARGET_CFLAGS := $(NO_LIBC_CFLAGS)

# An empty library, to get libc's name into the probe without its versions.
$(PROBE)-libc.so:
	$(call say,LD) $(CC) -shared -nostdlib -Wl,-soname,libc.so.6 -o $@ \
		-Wa,--noexecstack -x assembler /dev/null

$(PROBE): $(PROBE_OBJECTS) $(LIB_STATIC) $(PROBE)-libc.so
	$(LINK) $(NO_LIBC_LDFLAGS) -s -Wl,-e,_start,--exclude-libs,ALL \
		-Wl,--no-as-needed $(PROBE)-libc.so

$(BUILD)/tools/rawclock/probe-launch.o: $(PROBE)

# The linker warns of getaddrinfo(), but exchange/address.c lets it load no library.
$(COMMAND): $(COMMAND_OBJECTS) $(dir $(PROBE))measure.o \
		$(call objects,$(EXCHANGE_SOURCES) $(PUBLISHER_SOURCES) tools/json/writer.c) \
		$(COMMON_OBJECTS) $(LIB_STATIC)
	$(LINK) -static -pthread
