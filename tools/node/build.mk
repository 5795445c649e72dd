# SPDX-License-Identifier: MIT
# rawclock-node, which is static, and is installed only in the container image.

NODE_PROGRAM := $(BUILD)/tools/node/rawclock-node

$(NODE_PROGRAM): $(call objects,$(wildcard tools/node/*.c)) $(COMMON_OBJECTS) $(LIB_STATIC)
	$(LINK) -static
