# SPDX-License-Identifier: MIT
# The second program of the command: the verbs that link libraries.

$(TRACE_PROGRAM): $(call objects,$(wildcard tools/trace/*.c)) $(LAYERS) $(LIB_STATIC)
	$(LINK) $(LAYER_LIBS)
