# SPDX-License-Identifier: MIT
# A missing library leaves out the program that needs it, and nothing else.

# Each library's header, its linker flag, and its package on Debian and on RHEL.
library.libc := stdio.h -static libc6-dev glibc-static
library.sqlite := sqlite3.h -lsqlite3 libsqlite3-dev sqlite-devel
library.zlib := zlib.h -lz zlib1g-dev zlib-devel

# $(call column,N,LIBRARIES)
column = $(foreach name,$(2),$(word $(1),$(library.$(name))))

links = $(shell echo 'int main(void) { return 0; }' | \
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -w -include $(call column,1,$(1)) \
	-x c - -o /dev/null $(call column,2,$(1)) 2>/dev/null && echo yes)

# $(call lacking,PROGRAM,LIBRARIES): those of them that are missing. A program
# that has been built had them all, which spares most runs of make the probes.
lacking = $(strip $(if $(wildcard $(1)),, \
	$(foreach name,$(2),$(if $(call links,$(name)),,$(name)))))

COMMAND := $(BUILD)/bin/rawclock
COMMAND_LACKS := $(call lacking,$(COMMAND),libc)
TRACE_PROGRAM := $(BUILD)/libexec/rawclock/rawclock-trace
TRACE_VERBS := convert, merge, dump and plot
TRACE_LACKS := $(call lacking,$(TRACE_PROGRAM),sqlite zlib)
LACKS := $(strip $(COMMAND_LACKS) $(TRACE_LACKS))

all: $(if $(COMMAND_LACKS),,$(COMMAND)) $(if $(TRACE_LACKS),,$(TRACE_PROGRAM))
ifneq ($(LACKS),)
	@printf >&2 '%s\n' '' \
		$(if $(COMMAND_LACKS),'Left out: the rawclock command. It needs a static libc.') \
		$(if $(TRACE_LACKS),'Left out: the verbs $(TRACE_VERBS). They need: $(TRACE_LACKS).') \
		'All else is built. For the rest, install these packages and run make again:' \
		'  Debian, Ubuntu:  apt install $(call column,3,$(LACKS))' \
		'  RHEL, Fedora:    dnf install $(call column,4,$(LACKS))' ''
endif
