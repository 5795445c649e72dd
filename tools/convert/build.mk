# SPDX-License-Identifier: MIT
# rawclock convert. tools/trace links it into the second program.

# The formats, which touch no file.
REWRITE_SOURCES := $(addprefix tools/convert/,chrome.c chrome-time.c \
	chrome-token.c decimal.c detect.c ftrace.c header.c \
	perf.c plain.c rewrite.c stamp.c stream.c text.c)

CONVERT_OBJECTS := $(call objects,$(wildcard tools/convert/*.c))
CONVERT_LIBS := -lyajl -lz
