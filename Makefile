# Needs only make and one of micromamba, mamba or conda: everything else comes from environment.yml.

# Root's tests run their servers as nobody, who cannot reach tools below a private folder such as /root.
PRIVATE_TO_ROOT := $(shell test $$(id -u) = 0 && \
  while find "$$PWD" -maxdepth 0 ! -perm -o+x && test "$$PWD" != /; do cd -P ..; done)
ENVS ?= $(if $(PRIVATE_TO_ROOT),/var/cache/sheaf-tools/$(firstword $(shell pwd | cksum)),$(CURDIR)/.env)
ENV := $(ENVS)/main
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
PREFIX ?= $(HOME)/.local

export PATH := $(ENV)/bin:$(PATH)
export CCACHE_DIR ?= $(ENVS)/ccache
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_DEPEND := 1
export CCACHE_SLOPPINESS := pch_defines,time_macros
export AWS_EC2_METADATA_DISABLED := true

# An environment is current when it holds a stamp named after the contents of its file.
stamp = $(ENVS)/$(1)/.installed-$(firstword $(shell cksum $(2)))
MAIN_STAMP := $(call stamp,main,environment.yml)
BENCH_STAMP := $(call stamp,bench,bench/environment.yml)
NPM_STAMP := web/node_modules/.installed-$(firstword $(shell cksum web/package-lock.json))

WEB_PAGE := web/dist/index.html
API_TYPES := web/src/api/schema.d.ts
NPM := npm --prefix web --silent

# $(1): the environment's file
define install
	@test -n "$(CONDA)" || { echo "Sheaf installs its tools with micromamba, mamba or conda, and found none of them." \
	  "Get micromamba: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2; exit 1; }
	@echo "Installing $(1) into $(@D)"
	@if test -d $(@D)/conda-meta; then $(CONDA) env update --quiet --prefix $(@D) --file $(1) $(if $(findstring mamba,$(CONDA)),--yes); \
	  else $(CONDA) env create --quiet --yes --prefix $(@D) --file $(1); fi
	@touch $@
endef

# $(1): the build folder; $(2): its CMake options; $(3): the targets
define compile
	@test -f $(1)/build.ninja || cmake -S . -B $(1) -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH=$(ENV) \
	  -DCMAKE_CXX_COMPILER=$(ENV)/bin/clang++ -DCMAKE_CXX_COMPILER_LAUNCHER=$(ENV)/bin/ccache $(CMAKE_FLAGS) $(2)
	@cmake --build $(1) --parallel $(JOBS) --target $(3)
endef

.PHONY: build program install package demo serve bench test test-unit test-web test-e2e test-browser test-cluster sanitize fuzz lint format clean

# The program embeds the web app, so that comes first. Vite reads no types, so those can come from the program.
.NOTPARALLEL:
build: $(WEB_PAGE) program $(API_TYPES)

# The C++ alone, with the web app as it was last built.
program: $(MAIN_STAMP)
	$(call compile,build,,$(or $(TARGETS),sheaf))

$(WEB_PAGE): $(NPM_STAMP) web/index.html web/vite.config.ts $(shell find web/src -type f ! -name '*.d.ts')
	@$(NPM) run build -- --logLevel warn

# It is rewritten only when it differs, so that most builds start no Node.js.
build/openapi.json: program
	@build/bin/sheaf openapi > $@.new
	@cmp -s $@.new $@ || cp $@.new $@

$(API_TYPES): build/openapi.json $(NPM_STAMP)
	@web/node_modules/.bin/openapi-typescript $< --output $@

install: build
	@python -m package "$(DESTDIR)$(PREFIX)"

package: build
	@python -m package

demo: program
	@PYTHONPATH=tests python -m examples.demo

# make serve [PORT=8470]
serve: build
	@PYTHONPATH=tests python -m examples.demo.serve $(if $(PORT),--port $(PORT))

# make bench [ONLY=ledger,csv] [PEERS=polars] [RUNS=3]: see docs/maintainers/benchmarks.md.
bench: build $(BENCH_STAMP)
	@PATH=$(ENVS)/bench/bin:$$PATH PYTHONPATH=tests python -m bench \
	  $(if $(ONLY),--only $(ONLY)) $(if $(PEERS),--peers $(PEERS)) $(if $(RUNS),--runs $(RUNS))

test: test-unit test-web test-e2e test-browser

test-unit: $(MAIN_STAMP)
	$(call compile,build,,sheaf unit_tests)
	ctest --test-dir build --parallel $(JOBS) --output-on-failure

# The web app's logic, without a browser or a server.
test-web: $(NPM_STAMP)
	@$(NPM) run test-unit

# These tests often wait for a disk or a server, so each core gets two.
PYTEST = python -m pytest --quiet --numprocesses $$((2 * $(JOBS))) --dist worksteal
test-e2e: build
	$(PYTEST)

# make test-browser [CHROMIUM=/path/to/chrome]
test-browser: build
	@tests/browser/with-chromium $(NPM) test

# The same tests with PostgreSQL and MinIO in place of the home folder: see CONTRIBUTING.md.
test-cluster: build
	$(PYTEST) --cluster

# Unit and property tests under AddressSanitizer and UBSan, then those that start threads under ThreadSanitizer.
THREADED := base formats table connectors
# The sanitizers cannot see into Arrow's own allocator.
sanitize: export ARROW_DEFAULT_MEMORY_POOL := system
sanitize: $(MAIN_STAMP)
	$(call compile,build/asan,-DSHEAF_SANITIZE=address$(COMMA)undefined,unit_tests)
	ctest --test-dir build/asan --parallel $(JOBS) --output-on-failure
	$(call compile,build/tsan,-DSHEAF_SANITIZE=thread,$(THREADED:%=test_%))
	for name in $(THREADED); do RC_PARAMS=seed=1 build/tsan/bin/test_$$name --gtest_brief=1 || exit 1; done

# make fuzz [ONLY=csv,xls] [SECONDS=60]: see docs/maintainers/readers.md.
FUZZ_FLAGS := -DSHEAF_FUZZ=ON -DSHEAF_SANITIZE=address,undefined,fuzzer-no-link
fuzz: $(MAIN_STAMP)
	$(call compile,build/fuzz,$(FUZZ_FLAGS),fuzzers)
	@PYTHONPATH=tests python -m fuzz $(if $(ONLY),--only $(ONLY)) $(if $(SECONDS),--seconds $(SECONDS))

COMMA := ,
CPP_FILES = $(shell find src tests -name '*.cpp' -o -name '*.h')

# make lint [ONLY=src/table]: with ONLY, clang-tidy checks the paths that match, and the web app is left out.
lint: $(MAIN_STAMP) $(if $(ONLY),,$(API_TYPES))
	@clang-format --dry-run --Werror $(CPP_FILES)
	ruff format --check .
	ruff check .
	mypy
	$(if $(ONLY),,$(NPM) run lint)
	@cmake -S . -B build/lint -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH=$(ENV) \
	  -DCMAKE_CXX_COMPILER=$(ENV)/bin/clang++ -DSHEAF_FUZZ=ON -DSHEAF_PRECOMPILE=OFF
	run-clang-tidy -p build/lint -quiet -j $(JOBS) -config-file .clang-tidy $(ONLY)

format: $(MAIN_STAMP) $(NPM_STAMP)
	@clang-format -i $(CPP_FILES)
	ruff format .
	@$(NPM) run format

clean:
	rm -rf build web/dist $(API_TYPES)

$(MAIN_STAMP):
	$(call install,environment.yml)

$(NPM_STAMP): | $(MAIN_STAMP)
	@echo "Installing web/package-lock.json into $(@D)"
	@npm --prefix web ci --loglevel error
	@touch $@

$(BENCH_STAMP):
	$(call install,bench/environment.yml)
