# SPDX-License-Identifier: GPL-2.0-only
# The bindings' tests. Each language's own tool builds them.

BINDINGS := $(BUILD)/bindings
PYTHON ?= /usr/bin/python3

# A toolchain that is installed in another way will do.
unless_installed = $(if $(shell command -v $(1)),,$(2))
BINDING_PACKAGES := g++ python3-dev python3-pip python3-setuptools python3-wheel \
	$(call unless_installed,go,golang-go) $(call unless_installed,cargo,cargo)
LINT_PACKAGES += $(BINDING_PACKAGES) flake8 mypy \
	$(call unless_installed,cargo-clippy,rust-clippy) $(call unless_installed,cargo-fmt,rustfmt)

NATIVE_TESTS += selftests/bindings/native
NATIVE_PACKAGES += $(BINDING_PACKAGES) clang cmake git mypy runsc
NATIVE_PROGRAMS += $(addprefix $(BINDINGS)/,pages go.test go-dynamic go-example python rust.test cxx.test)
GUEST_TESTS += selftests/bindings/guest
FULL_TESTS += $(addprefix selftests/bindings/,install guests newest-go)
SUPERSEDED_TESTS += selftests/bindings/guest
FULL_PROGRAMS += $(BINDINGS)/arm64/go.test

GO := CGO_ENABLED=0 GOFLAGS=-buildvcs=false go
GO_SOURCES := $(wildcard bindings/go/*.go bindings/go/*.s)
BOUND_LIBRARY := $(LIB_SOURCES) $(LIB_HEADERS) $(wildcard userlib/*.h)
RUST_SOURCES := $(wildcard bindings/rust/*.rs bindings/rust/*/*.rs) $(BOUND_LIBRARY)
CXX_BUILD = $(call say,CXX) $(CXX) -std=c++11 -Wall -Wextra -Wshadow $(WERROR) $(CFLAGS) \
	-Iuapi -Iuserlib/include -pthread -o $@ $< $(LIB_STATIC)

$(BUILD)/selftests/bindings/pages: %: %.o $(FIXTURE) $(LIB_STATIC)
	$(LINK)

$(BINDINGS)/pages: $(BUILD)/selftests/bindings/pages
	$(call say,PAGES) rm -rf $@ && mkdir $@ && cd $@ && $(abspath $<)

$(BINDINGS)/arm64/go.test: export GOARCH = arm64
$(BINDINGS)/go.test $(BINDINGS)/arm64/go.test: $(GO_SOURCES)
	$(call say,GO) cd bindings/go && $(GO) test -c -o $(abspath $@) && touch $(abspath $@)

# A position-independent program needs the loader, even without cgo.
$(BINDINGS)/go-dynamic: $(GO_SOURCES)
	$(call say,GO) cd bindings/go && $(GO) test -c -buildmode=pie -ldflags=-s -o $(abspath $@) && \
		touch $(abspath $@)

$(BINDINGS)/go-example: bindings/go/README.md $(GO_SOURCES)
	$(call say,GO) selftests/bindings/example go $< >$@.go && \
		cd bindings/go && $(GO) build -o $(abspath $@) $(abspath $@.go) && touch $(abspath $@)

# From a copy, because pip builds inside the source's directory.
$(BINDINGS)/python: $(wildcard bindings/python/*.* bindings/python/rawclock/*.*) $(BOUND_LIBRARY)
	$(call say,PIP) rm -rf $@ $@.source && cp -rL bindings/python $@.source && \
		$(PYTHON) -m pip install -q --no-index --no-build-isolation --no-cache-dir \
		--root-user-action=ignore --target $@ $(abspath $@.source)

$(BINDINGS)/rust.test: $(RUST_SOURCES)
	$(call say,CARGO) cp "$$(MAKEFLAGS= cargo test -q --locked --no-run --test clock \
		--manifest-path bindings/rust/Cargo.toml --target-dir $(BINDINGS)/rust \
		--message-format json-render-diagnostics | \
		sed -n 's/.*"executable":"\([^"]*\)".*/\1/p')" $@

$(BINDINGS)/cxx.test: selftests/bindings/cxx.cpp $(LIB_HEADERS) $(LIB_STATIC)
	$(CXX_BUILD)

# The programs of selftests/bench/languages/run.
LANGUAGES := selftests/bench/languages
bench-programs: $(addprefix $(BINDINGS)/,go.bench python rust.bench cxx.bench)

$(BINDINGS)/go.bench: $(LANGUAGES)/go/main.go $(GO_SOURCES)
	$(call say,GO) cd $(<D) && $(GO) build -o $(abspath $@) && touch $(abspath $@)

$(BINDINGS)/rust.bench: $(LANGUAGES)/rust/main.rs $(RUST_SOURCES)
	$(call say,CARGO) MAKEFLAGS= cargo build -q --locked --release --manifest-path $(<D)/Cargo.toml \
		--target-dir $(BINDINGS)/rust && cp $(BINDINGS)/rust/release/reads $@

$(BINDINGS)/cxx.bench: $(LANGUAGES)/reads.cpp $(LIB_HEADERS) $(LIB_STATIC)
	$(CXX_BUILD)
