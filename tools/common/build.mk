# SPDX-License-Identifier: MIT
# What both programs of the command link.

COMMON_OBJECTS := $(call objects,$(wildcard tools/common/*.c))
