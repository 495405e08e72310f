# `make demo` is the place to start. ENV is where the native libraries go.
ENV ?= $(CURDIR)/.env
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))) $(MAMBA_EXE) $(CONDA_EXE))
PREFIX ?= /usr/local
WHERE := "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"
TARGET := "$(DESTDIR)"$(WHERE)
READY := $(ENV)/.ready
PATCHELF := $(ENV)/tools/bin/patchelf
NTFY := $(ENV)/ntfy/bin/ntfy
OTIO := $(ENV)/otio/bin/python
WEB_READY := assets/web/node_modules/.package-lock.json
SDK_READY := internal/web/compreface/testdata/sdk/node_modules/.package-lock.json

ifneq ($(words $(ENV)),1)
$(error The libraries cannot be installed under a path with spaces. Choose another place, as in: make ENV=$$HOME/.facelive-env demo)
endif

# The run path lets the program find its libraries with no variable set.
LINK := -L$(ENV)/lib -Wl,-rpath,$(ENV)/lib
ifeq ($(shell uname -s),Linux)
LINK += -Wl,-rpath-link,$(ENV)/lib
endif

export CGO_ENABLED := 1
export CGO_LDFLAGS := $(LINK)
export PKG_CONFIG := $(ENV)/bin/pkg-config
export PKG_CONFIG_PATH := $(ENV)/lib/pkgconfig
TOOLS := PATH="$(ENV)/bin:$$PATH"
YES := $(if $(filter conda,$(notdir $(CONDA))),,--yes)
TEST := $(TOOLS) FACELIVE_NTFY=$(NTFY) FACELIVE_OTIO=$(OTIO) FACELIVE_OFFLINE=1 go test -tags matprofile
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unversioned)
SOAK ?= 30m
FUZZ ?= 20s

.PHONY: build demo bundle install uninstall package test promises race fuzz soak bench browser ntfy otio lint env prerequisites clean

build: $(READY)
	go build -ldflags "-X main.version=$(VERSION)" -o bin/facelive ./cmd/live

demo: build
	bin/facelive demo

# The program with its libraries, which needs nothing from this folder.
bundle: build $(PATCHELF)
	packaging/bundle.sh $(ENV) $(PATCHELF) bin/facelive dist/facelive

# As root, which seldom has Go, it installs the bundle that is there.
install: $(if $(shell command -v go),bundle)
	@test -d dist/facelive || { echo "Go is missing. With sudo, run make bundle first." >&2; exit 1; }
	mkdir -p $(TARGET)
	rm -rf $(TARGET)/lib/facelive $(TARGET)/share/doc/facelive
	cp -RP dist/facelive/. $(TARGET)
	sed -i 's|^ExecStart=facelive|ExecStart="'$(WHERE)'/bin/facelive"|' $(TARGET)/lib/systemd/system/facelive.service

uninstall:
	cd $(TARGET) && rm -rf bin/facelive lib/facelive share/doc/facelive lib/systemd/system/facelive.service lib/sysusers.d/facelive.conf \
		share/bash-completion/completions/facelive share/zsh/site-functions/_facelive share/fish/vendor_completions.d/facelive.fish

package: bundle
	tar -C dist --owner=0 --group=0 -czf "dist/facelive-$(VERSION)-linux-$$(go env GOARCH).tar.gz" facelive

# Many tests mostly wait for a video to play, so one package more than there are cores runs at a time.
test: $(READY) $(SDK_READY) browser ntfy otio
	$(TEST) -p $$(($$(getconf _NPROCESSORS_ONLN) + 1)) -timeout 20m ./...

# The part of the tests that compares this tree with the released commit.
promises: $(READY)
	$(TEST) ./internal/lab/promises

race: $(READY) $(SDK_READY) browser ntfy otio
	$(TEST) -race -timeout 60m ./...

# The tests run only each parser's seeds.
fuzz: $(READY)
	git grep -o '^func Fuzz[A-Za-z]*' | while IFS=': ' read -r file _ name; do \
		$(TEST) -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZ) "./$${file%/*}" || exit; done

soak: $(READY)
	$(TEST) -run '^$$' -bench Soak -benchtime 1x -timeout 0 ./cmd/live -soak $(SOAK)

# The cost of each stage, of a camera and of a growing gallery and of an archive; then of streaming and of many cameras.
bench: $(READY)
	FACELIVE_OFFLINE=1 go test -run '^$$' -bench . ./internal/lab/bench
	FACELIVE_OFFLINE=1 go test -run '^$$' -bench . -benchtime 1x ./internal/store
	FACELIVE_OFFLINE=1 go test -run '^$$' -bench . -benchtime 1x ./cmd/live

lint: $(READY) $(WEB_READY)
	go vet -tags matprofile ./...
	$(TOOLS) golangci-lint run
	cd assets/web && $(TOOLS) npm run --silent lint

%/node_modules/.package-lock.json: %/package-lock.json | $(READY)
	cd $* && $(TOOLS) npm ci --no-audit --no-fund

# The web app's test skips itself, and says so, if this cannot get a browser.
browser:
	@command -v chromium >/dev/null || command -v chromium-browser >/dev/null || command -v google-chrome >/dev/null || \
	{ [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium >/dev/null; } || \
	echo "No Chromium was found or installed, so the browser test is skipped unless Chrome is at hand." >&2

# Only the alerts' test needs this server. It skips itself, and says so, without it.
ntfy: | $(READY)
	@test -x $(NTFY) || "$(CONDA)" create --quiet --yes --prefix $(ENV)/ntfy --override-channels --channel conda-forge ntfy >&2 || \
	echo "ntfy could not be installed, so the test against it is skipped." >&2

# Likewise OpenTimelineIO, which reads the editors' timelines back. conda-forge does not have it.
otio: | $(READY)
	@test -x $(ENV)/otio/bin/otiocat || { "$(CONDA)" create --quiet --yes --prefix $(ENV)/otio --override-channels --channel conda-forge python=3.12 pip && \
	$(OTIO) -m pip install --quiet --root-user-action ignore -r internal/history/export/selects/testdata/requirements.txt; } >&2 || \
	{ rm -rf $(ENV)/otio; echo "OpenTimelineIO could not be installed, so the tests that use it are skipped." >&2; }

# For running go by hand: eval "$(make -s env)"
env: $(READY)
	@echo 'export CGO_LDFLAGS="$(CGO_LDFLAGS)" PKG_CONFIG="$(PKG_CONFIG)" PKG_CONFIG_PATH="$(PKG_CONFIG_PATH)" $(TOOLS)'

$(READY): environment.yml | prerequisites
	@test -n "$(CONDA)" || { echo "micromamba, mamba or conda is missing. Get micromamba from https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2; exit 1; }
	@echo "Installing OpenCV and FFmpeg into $(ENV). This and the first build take a few minutes." >&2
	"$(CONDA)" env $(if $(wildcard $(ENV)/conda-meta),update,create) --quiet $(YES) --prefix $(ENV) --file environment.yml >&2
	@touch $@

$(PATCHELF): | $(READY)
	@test "$$(uname -s)" = Linux || { echo "Installing and packaging need Linux. Here, use bin/facelive and keep this folder." >&2; exit 1; }
	"$(CONDA)" create --quiet --yes --prefix $(ENV)/tools --override-channels --channel conda-forge patchelf >&2

prerequisites:
	@command -v go >/dev/null || { echo "Go is missing. Get it from https://go.dev/dl/" >&2; exit 1; }
	@command -v $(firstword $(CXX)) >/dev/null || { echo "A C++ compiler is missing. On Debian or Ubuntu: sudo apt install g++. On macOS: xcode-select --install" >&2; exit 1; }

clean:
	rm -rf bin dist .cache
