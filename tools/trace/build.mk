# SPDX-License-Identifier: MIT
# The second program of the command: the verbs that link libraries.

TRACE_PROGRAM := $(BUILD)/libexec/rawclock/rawclock-trace
TRACE_VERB_SOURCES := $(addprefix tools/trace/,main.c record.c dump.c plot.c \
	chart.c output.c replace.c)

# The time model and its readers, which tests link too.
TIMELINE_SOURCES := $(filter-out $(TRACE_VERB_SOURCES),$(wildcard tools/trace/*.c))
TIMELINE_OBJECTS := $(call objects,$(TIMELINE_SOURCES))
TIMELINE_LIBS := -lsqlite3 -lz

all: $(TRACE_PROGRAM)

$(TRACE_PROGRAM): $(call objects,$(TRACE_VERB_SOURCES)) $(CONVERT_OBJECTS) \
		$(TIMELINE_OBJECTS) $(COMMON_OBJECTS) $(LIB_STATIC)
	$(LINK) $(CONVERT_LIBS) $(TIMELINE_LIBS) -lm
