# SPDX-License-Identifier: MIT
# `make image`: the DaemonSet's container image, made with no registry or daemon.

IMAGE := $(BUILD)/rawclock-image.tar
IMAGE_NAME ?= localhost/rawclock:$(VERSION)
IMAGE_ROOT := $(BUILD)/image
IMAGE_INSTALL = install -D -s --strip-program=$$($(CC) -print-prog-name=strip)

.PHONY: image
image: $(IMAGE) ## make the DaemonSet's container image; takes IMAGE_NAME

$(IMAGE): $(COMMAND) $(SHIM) $(NODE_PROGRAM) FORCE
	$(call say,IMAGE) rm -rf $(IMAGE_ROOT) && \
	$(IMAGE_INSTALL) -t $(IMAGE_ROOT)/opt/rawclock/bin $(COMMAND) $(NODE_PROGRAM) && \
	$(IMAGE_INSTALL) -t $(IMAGE_ROOT)/opt/rawclock/lib $(SHIM) && \
	install -m 644 -t $(IMAGE_ROOT)/opt/rawclock packaging/cdi/ld.so.preload && \
	packaging/pack-image $(call quote,$(IMAGE_NAME)) $(MACHINE) $(IMAGE_ROOT) \
		/opt/rawclock/bin/rawclock >$@
