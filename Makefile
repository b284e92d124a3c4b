export CGO_ENABLED := 0

TOOLS := $(CURDIR)/.tools
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT := $(TOOLS)/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint

# Without inlining it is a tenth smaller.
WASM := GOOS=js GOARCH=wasm go build -trimpath -gcflags=all=-l -ldflags='-s -w'

# `make lint` runs vet.
GO_TEST := go test -vet=off
# Started first, so that none is left to run alone at the end.
LONGEST := ./internal/door/cli ./internal/engine ./internal/skills
# The tools' tests that are run by way of the extension too, and as WebAssembly in it. All of them take minutes.
RELAY_TESTS := ClickIs|TestTabs|AWriteWaits
WASM_TESTS := ClickIs|WithoutConsent
# It leaves out the tests that rig.Long marks.
SHORT := -short

PREFIX ?= $(HOME)/.local
RUNTIME := extension/dist/runtime

.PHONY: build extension install dist demo test test-all lint scripts race faults fuzz benchmark clients

# After `make extension`, the program carries the runtime for models in the browser.
build:
	go build -ldflags='-s -w' $(if $(wildcard extension/runtime.zip),-tags modelruntime) -o bin/errand ./cmd/errand

extension: node_modules
	rm -rf extension/dist
	cp -R extension/static extension/dist
	mkdir $(RUNTIME)
	cp node_modules/@huggingface/transformers/dist/transformers.min.js node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.asyncify.* $(RUNTIME)
	cat extension/NOTICE.txt node_modules/@huggingface/transformers/LICENSE node_modules/@huggingface/jinja/LICENSE > $(RUNTIME)/NOTICE.txt
	go run ./packaging/zip $(RUNTIME) > extension/runtime.zip
	$(WASM) -o extension/dist/agent/errand.wasm ./cmd/errand-wasm
	cp "$$(go env GOROOT)/lib/wasm/wasm_exec.js" extension/dist/agent

install: build
	packaging/install.sh bin/errand bin/errand '$(DESTDIR)$(PREFIX)'
	@case ":$$PATH:" in *':$(PREFIX)/bin:'*) ;; *) echo 'Add $(PREFIX)/bin to your PATH.' ;; esac

dist: extension build
	packaging/dist.sh $(PLATFORMS)

# Without a model, the demo replays a bundled workflow.
demo: build
	-bin/errand setup --yes
	bin/errand demo

# The tests need PostgreSQL, GNOME Keyring, and a browser, Tesseract and Ollama, which errand's own set-up installs, Ollama under .tools.
test: extension build
ifeq ($(wildcard /usr/lib/postgresql/*/bin/initdb)$(shell command -v initdb),)
	$(SUDO) apt-get update -q && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends postgresql
endif
ifeq ($(shell uname)$(shell command -v gnome-keyring-daemon),Linux)
	$(SUDO) apt-get update -q && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends dbus gnome-keyring
endif
	OLLAMA_HOST= ERRAND_MODEL= ERRAND_MODEL_URL= ERRAND_HOME=$(TOOLS)/home bin/errand setup --yes --no-model --ocr
	PATH="$$PATH:$(TOOLS)/home/runtime/bin" $(GO_TEST) -timeout 40m $(SHORT) $(TESTFLAGS) $(LONGEST) ./...
	$(GO_TEST) $(TESTFLAGS) ./internal/skills -run '$(RELAY_TESTS)' -relay
	$(GO_TEST) $(TESTFLAGS) ./internal/skills -run '$(WASM_TESTS)' -wasm

test-all: SHORT :=
test-all: RELAY_TESTS := $(RELAY_TESTS)|Frame|TestDialogs|Routes|TestScreenshots|Trips|TestHTTPAuthentication
test-all: WASM_TESTS := $(WASM_TESTS)|TestScreenshots|SlowDownload
test-all: test

# These three take too long for CI, and need what `make test` installs.
race faults: export PATH := $(PATH):$(TOOLS)/home/runtime/bin

# The detector itself needs cgo. It writes to files, so that a race counts also in an errand that a test kills.
race:
	rm -f $(TOOLS)/race.*
	CGO_ENABLED=1 GORACE='log_path=$(TOOLS)/race atexit_sleep_ms=0' go test -race -timeout 0 $(TESTFLAGS) ./... ; failed=$$?; ! cat $(TOOLS)/race.* 2> /dev/null && exit $$failed

faults:
	go test ./internal/door/cli -timeout 0 -count 1 -v -run SeededFaults -trials 200 $(TESTFLAGS)

# It installs four applications from PyPI and npm, and takes about a quarter of an hour.
benchmark: build
	go run ./benchmark $(BENCHFLAGS)

# Four coding agents from npm, each with a scripted model, drive `errand mcp`. It takes a few minutes.
CLIENTS := @anthropic-ai/claude-code@2.1.358 @google/gemini-cli@0.72.0 @openai/codex@0.177.4 opencode-ai@1.19.5
CLIENTS_DIR ?= $(TOOLS)/clients
clients:
	npm install --prefix $(CLIENTS_DIR) --ignore-scripts --no-audit --no-fund $(CLIENTS)
	go test ./internal/door/cli -timeout 20m -count 1 -v -run RealClients -clients $(CLIENTS_DIR) $(TESTFLAGS)

FUZZTIME ?= 30s
fuzz:
	set -e; for file in $$(git ls-files '*fuzz_test.go'); do for target in $$(grep -o '^func Fuzz[A-Za-z]*' $$file | cut -c6-); do \
		go test ./$$(dirname $$file) -run - -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x; done; done

# A cache that other checkouts share would give their results, under their paths.
lint: export GOLANGCI_LINT_CACHE := $(TOOLS)/lint-cache
lint: $(GOLANGCI_LINT) node_modules
	$(GOLANGCI_LINT) run
	GOOS=js GOARCH=wasm $(GOLANGCI_LINT) run ./cmd/errand-wasm ./internal/browser/relay ./internal/rig/wasmtools/...
	npm run --silent lint
	rm -rf $(TOOLS)/built
	npx tsc --outDir $(TOOLS)/built/page
	npx tsc -p internal/door/server/console/script --outDir $(TOOLS)/built/console
	npx tsc -p extension/script --outDir $(TOOLS)/built/extension
	npx tsc -p internal/store/audit/script --outDir $(TOOLS)/built/report
	@diff -r $(TOOLS)/built/extension extension/static/built && diff -r $(TOOLS)/built/page internal/browser/script/built && diff -r $(TOOLS)/built/console internal/door/server/console/static/built && diff -r $(TOOLS)/built/report internal/store/audit/script/built || { echo 'The built scripts are out of date: run make scripts'; exit 1; }

# The built scripts are committed, so that Go alone can build errand.
scripts: node_modules
	npm run --silent build

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

# conda-forge's build saves minutes of compiling.
$(GOLANGCI_LINT):
ifneq ($(shell command -v micromamba),)
	micromamba create --yes --quiet --root-prefix $(TOOLS)/mamba --prefix $(abspath $(dir $@)..) --override-channels --channel conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION)
else
	GOBIN=$(dir $@) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
endif
