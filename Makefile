LINT_VERSION    := v2.15.0
RELEASE_VERSION := v2.17.0

# Development tools and the pinned agent CLIs live outside the checkout.
TOOLS   := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tasuki-dev/tools
LINT    := $(TOOLS)/lint-$(LINT_VERSION)/golangci-lint
RELEASE := $(TOOLS)/release-$(RELEASE_VERSION)/goreleaser

STATIC := CGO_ENABLED=0
FLAGS  := -trimpath -ldflags='-s -w'

.PHONY: build install run demo test test-all test-versions test-windows system-tools lint bench picture dist

build:
	@$(STATIC) go build $(FLAGS) -o bin/tasuki ./cmd/tasuki

install:
	$(STATIC) go install $(FLAGS) ./cmd/tasuki

run: build
	@bin/tasuki $(ARGS)

demo: build
	@go run ./internal/e2e/demo bin/tasuki $(ARGS)

# Property tests are seeded; give another RAPID_SEED to explore.
RAPID_SEED ?= 1
test: system-tools
	RAPID_SEED=$(RAPID_SEED) go test -race -count=1 -timeout 20m ./...

# The same, with the slower combinations of the contract.
test-all: test
	go test -race -count=1 -timeout 20m ./internal/e2e/contract -all

# The core of the contract on older CLIs and on other ACP agents, which it installs. ARGS=-all runs every row.
test-versions:
	go test -count=1 -timeout 40m ./internal/e2e/contract -run 'TestVersions|TestOtherAgents' -versions $(ARGS)

# The Windows build under Wine. Left out are a test that is too slow there, one that needs symbolic links, and one that shows a Unix path.
NOT_UNDER_WINE := TestModel|TestAModeDecidesOpenRequestsButNoQuestion|TestLongTargets
test-windows:
	@command -v wine >/dev/null && command -v x86_64-w64-mingw32-gcc >/dev/null \
	  || (apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends wine wine64 gcc-mingw-w64-x86-64-win32) \
	  || (echo "Install Wine and MinGW's gcc, and run make test-windows again." >&2; exit 1)
	internal/e2e/wine/test.sh -timeout 30m -skip '^($(NOT_UNDER_WINE))$$' $(or $(ARGS),./...)

# The race detector needs a C compiler, one screen test runs in tmux, and pull requests go through gh.
system-tools:
	@command -v cc >/dev/null && command -v tmux >/dev/null && command -v gh >/dev/null \
	  || (apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq gcc libc6-dev tmux gh) \
	  || (echo "Install a C compiler, tmux and gh, and run make test again." >&2; exit 1)

lint: $(LINT)
	go vet ./...
	GOOS=darwin go vet ./...
	GOOS=windows go vet ./...
	$(LINT) run --allow-parallel-runners ./...

bench: build
	@go run ./internal/e2e/bench $(ARGS) bin/tasuki

picture: build
	go run ./internal/e2e/picture bin/tasuki docs/screen.svg

dist: $(RELEASE)
	$(RELEASE) release --snapshot --clean

$(LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(RELEASE):
	GOBIN=$(@D) go install github.com/goreleaser/goreleaser/v2@$(RELEASE_VERSION)
