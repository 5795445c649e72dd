# SPDX-License-Identifier: GPL-2.0-only
# `make lint`.

LINT_PACKAGES += clang-format clang-tidy perl shellcheck sparse

.PHONY: lint
lint: ## run the linters and type checks; FILES=... lints just those
	@$(INSTALL_PACKAGES) $(LINT_PACKAGES) $(BUILD_PACKAGES) $(QEMU_PACKAGES)
	@+$(SUBMAKE) -s $(KERNEL_SOURCE)
	@+$(if $(FILES),,$(SUBMAKE) -s BUILD=$(BUILD)/lint WERROR=-Werror all >/dev/null)
	@BUILD=$(BUILD) CHECKPATCH=$(CHECKPATCH) KSELFTEST_DIR=$(KSELFTEST_DIR) \
		selftests/harness/lint $(FILES)
