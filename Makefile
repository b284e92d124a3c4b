export CGO_ENABLED := 0

TOOLS := $(CURDIR)/.tools
GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT := $(TOOLS)/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint

.PHONY: build demo test lint scripts

build:
	go build -trimpath -ldflags='-s -w' -o bin/errand ./cmd/errand

# Without a model, the demo replays a bundled workflow.
demo: build
	-bin/errand setup --yes
	bin/errand demo

# The tests need a browser, Tesseract and Ollama. errand's own set-up installs them, Ollama under .tools.
test: build
	OLLAMA_HOST= ERRAND_MODEL= ERRAND_MODEL_URL= ERRAND_HOME=$(TOOLS)/home bin/errand setup --yes --no-model --ocr
	PATH="$$PATH:$(TOOLS)/home/runtime/bin" go test $(TESTFLAGS) ./...

lint: $(GOLANGCI_LINT) node_modules
	go vet ./...
	GOOS=js GOARCH=wasm go build ./agent
	$(GOLANGCI_LINT) run
	npm run --silent lint
	npx tsc --outDir $(TOOLS)/built
	@diff -r $(TOOLS)/built internal/browser/script/built || { echo 'The built page scripts are out of date: run make scripts'; exit 1; }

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
