# SPDX-License-Identifier: MIT
# The layers below the verbs, from the top down. Each uses only those below it,
# and includes their headers as "folder/file.h".

REWRITE_SOURCES := $(wildcard tools/rewrite/*.c)
EXPORT_SOURCES := $(wildcard tools/export/*.c)
ALIGN_SOURCES := $(wildcard tools/align/*.c)
TIMELINE_SOURCES := $(wildcard tools/timeline/*.c)
IMPORT_SOURCES := $(wildcard tools/import/*/*.c)
CLOCKLOG_SOURCES := $(wildcard tools/clocklog/*.c)
INPUT_SOURCES := $(wildcard tools/input/*.c)
JSON_SOURCES := $(wildcard tools/json/*.c)
EXCHANGE_SOURCES := $(wildcard tools/exchange/*.c)
PUBLISHER_SOURCES := $(wildcard tools/publisher/*.c writer/*.c)
IO_SOURCES := $(wildcard tools/io/*.c)
COMMON_SOURCES := $(wildcard tools/common/*.c)

COMMON_OBJECTS := $(call objects,$(COMMON_SOURCES))

# What it takes to read any input.
IMPORTER_SOURCES := $(IMPORT_SOURCES) $(INPUT_SOURCES) $(JSON_SOURCES) $(IO_SOURCES) \
	$(COMMON_SOURCES)

# All of the layers. A program takes from the archive only what it calls.
LAYER_SOURCES := $(REWRITE_SOURCES) $(EXPORT_SOURCES) $(ALIGN_SOURCES) $(TIMELINE_SOURCES) \
	$(CLOCKLOG_SOURCES) $(PUBLISHER_SOURCES) $(IMPORTER_SOURCES)
LAYERS := $(BUILD)/tools/layers.a
LAYER_LIBS := -lsqlite3 -lz -lm -pthread

$(LAYERS): $(call objects,$(LAYER_SOURCES))
	$(call say,AR) rm -f $@; $(AR) rcs $@ $^

$(BUILD)/tools/%.o: ALL_CPPFLAGS += -Itools -Iuserlib
$(BUILD)/tools/publisher/%.o: ALL_CPPFLAGS += -Iwriter
