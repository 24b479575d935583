# make bench [ARCH=native|all|a,b] [IMPLS=a,b] [ARGS=...]   set up, check, measure, print the table
# make check [ARCH=...] [IMPLS=...] [ARGS=...]              set up, run the full cross-check
# make fuzz [ARCH=...] [IMPLS=...] [ARGS=...]               set up, fuzz for a minute
# make report [RESULTS=files]                               one HTML page from results/*.json
# make publish                                              remake the reference run
# make published-page                                       the reference run as an HTML page
# make test                                                 the tests that need only gcc and one emulated target
# make test-claims                                          check on every target, and trace ours-fast on ARM
# make test-all                                             every test: all targets, clang, Chromium, TeX, sshd, proofs
# make test-firmware                                        leaks and wiping on every small core; Windows, macOS, wasm
# make test-pins                                            try the peers' pins on Debian stable and sid
# make test-systems [ARGS=trial]                            as root: bench and test on bare Debian systems
# make test-peers                                           build, check and lint the peers that take minutes
# make test-libraries                                       fuzz released libraries from npm and Maven
# make lint                                                 set up, run the linters and mypy
# make fuzz-guided [FUZZ_SECONDS=60] [IMPLS=...]            build and run the libFuzzer targets
# make docker-test [BASE=...] [IMPLS=...] [ARGS=...]        build the image, bench every target in it
# make leak-matrix [ARGS=...]                               taint and trace for ours, in every build
# make compiler-matrix [ARGS=...]                           check ours under Debian's oldest to newest compilers
# make planted-faults [ARGS=...]                            what the fuzzer finds of the planted faults
# make mutants [ARGS=...]                                   what it finds of carries removed from the peers
# make power [ARGS=...]                                     simulate power traces, with and without blinding
# make proofs [ARGS=backend]                                prove the limb bounds and carries of ours
# make m4-model                                             compare the Cortex-M4 model with published cycles
# make setup                                                only create .venv
#
# INSTALL_DEPS=1 installs missing system packages without asking.

PYTHON ?= python3
ARCH = native
IMPLS = default
FUZZ_SECONDS = 60
BIN := .venv/bin

# Through the environment, so that the shell never reads them as code.
export ARCH IMPLS FUZZ_SECONDS INSTALL_DEPS
SELECTION = --arch "$$ARCH" --impl "$$IMPLS"

# If they stay missing, this prints the command to run and the build goes on without them.
NEED = PYTHONPATH=harness $(PYTHON) -m edbench_harness.base.system_packages
BUILD_PACKAGES := gcc libc6-dev
PEER_PACKAGES := libgcrypt20-dev libwolfssl-dev nettle-dev
# Debian 12's plain cargo is too old for the crates, and its rustfmt for the adapters.
RUST_FLAVOUR := $(if $(shell grep -sx VERSION_CODENAME=bookworm /etc/os-release),-web)
unless_on_path = $(if $(shell command -v $(1)),,$(2))
CARGO_PACKAGES := $(call unless_on_path,cargo,cargo$(RUST_FLAVOUR) ca-certificates)
GO_PACKAGES := $(call unless_on_path,go,golang-go ca-certificates)
SCRIPT_PACKAGES := $(call unless_on_path,node,nodejs) $(call unless_on_path,javac,default-jdk-headless)
TARGET_PACKAGES = $$($(BIN)/python -m edbench_harness.spec.targets $(1))
TEST_PACKAGES := $(BUILD_PACKAGES) git libsodium-dev libssl-dev pkg-config valgrind
ALL_TEST_PACKAGES := $(TEST_PACKAGES) $(PEER_PACKAGES) $(CARGO_PACKAGES) $(GO_PACKAGES) \
    $(SCRIPT_PACKAGES) clang g++ libclang-rt-dev chromium libbenchmark-dev texlive-latex-recommended \
    busybox cmake tcsh openssh-client openssh-server gcc-s390x-linux-gnu libc6-dev-s390x-cross
LINT_PACKAGES := $(BUILD_PACKAGES) $(PEER_PACKAGES) $(CARGO_PACKAGES) $(GO_PACKAGES) \
    $(call unless_on_path,rustfmt,rustfmt$(RUST_FLAVOUR)) git clang clang-format clang-tidy g++ \
    libbenchmark-dev libsodium-dev libssl-dev gcc-arm-none-eabi libnewlib-arm-none-eabi \
    gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf
PYTEST = $(BIN)/pytest -n auto --dist worksteal $(if $(CI),--require-tools --durations=40)
# Ahead of the tests, so that all emulators come from one build. A failure shows in the tests.
FETCH = $(BIN)/edbench fetch --emulate --arch $(1) >/dev/null || true

.PHONY: fuzz-guided planted-faults docker-test bench check test lint setup python clean

bench: setup
	@$(NEED) $(BUILD_PACKAGES) || true
	@$(BIN)/edbench bench $(SELECTION) $(ARGS)

check: setup
	@$(NEED) $(BUILD_PACKAGES) || true
	@$(BIN)/edbench check $(SELECTION) $(ARGS)

.PHONY: fuzz
fuzz: setup
	@$(NEED) $(BUILD_PACKAGES) || true
	@$(BIN)/edbench fuzz $(SELECTION) $(ARGS)

.PHONY: report publish published-page
report: setup
	@$(BIN)/edbench report $(or $(RESULTS),results/*.json) --output results/report.html $(ARGS)
	@echo "Wrote results/report.html" >&2

publish: setup
	$(BIN)/python -m edbench.publish measure $(ARGS)

published-page: setup
	@$(BIN)/python -m edbench.publish page
	@echo "Wrote reports/published/report.html" >&2

test: .venv/dev-installed
	@$(NEED) $(TEST_PACKAGES) $(call TARGET_PACKAGES,aarch64) || true
	@$(call FETCH,"native aarch64")
	$(PYTEST) -m "not extended" $(ARGS)

.PHONY: test-claims test-all test-firmware test-pins test-systems
test-claims: .venv/dev-installed
	@$(NEED) $(TEST_PACKAGES) $(CARGO_PACKAGES) $(TARGET_PACKAGES) || true
	@$(call FETCH,all)
	$(PYTEST) tests/test_claims.py $(ARGS)

test-all: .venv/dev-installed
	@$(NEED) $(ALL_TEST_PACKAGES) $(TARGET_PACKAGES) || true
	@$(call FETCH,all)
	$(PYTEST) $(ARGS)

test-firmware: .venv/dev-installed
	@$(NEED) $(TEST_PACKAGES) $(TARGET_PACKAGES) $(CARGO_PACKAGES) clang lld llvm cmake \
	    gcc-mingw-w64-x86-64 wine wine64 $(call unless_on_path,node,nodejs) || true
	@$(call FETCH,all)
	$(PYTEST) tests/slow_firmware.py impls/ours/tests/builds/slow_other_systems.py $(ARGS)

test-pins: .venv/dev-installed
	$(BIN)/pytest tests/harness/slow_pins.py $(ARGS)

test-systems: setup
	@$(NEED) debootstrap git
	tools/bare_systems.sh $(ARGS)

.PHONY: test-peers
test-peers: .venv/dev-installed
	@$(NEED) $(BUILD_PACKAGES) $(CARGO_PACKAGES) || true
	$(BIN)/pytest tests/harness/slow_peers.py $(ARGS)

.PHONY: test-libraries
test-libraries: setup
	@$(NEED) $(BUILD_PACKAGES) $(SCRIPT_PACKAGES) $(call unless_on_path,npm,npm) \
	    $(call unless_on_path,mvn,maven) || true
	$(BIN)/python tools/library_trials.py

.PHONY: m4-model
m4-model: .venv/dev-installed
	@$(NEED) $(BUILD_PACKAGES) || true
	$(BIN)/pytest -s tests/harness/measure/slow_m4_model.py $(ARGS)

lint: .venv/dev-installed
	@$(NEED) $(LINT_PACKAGES) || true
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python .ci/lint_c.py
	rustfmt --check --edition 2024 impls/*/*.rs harness/runner/include/*.rs templates/*/*.rs
	.ci/actionlint .github/workflows/*.yml docs/examples/*.yml

.PHONY: proofs
proofs: .venv/dev-installed
	@$(NEED) clang || true
	@PYTHONPATH=impls/ours/tools $(BIN)/python -m proofs $(ARGS)

SAFE_VARIANTS := from edbench_harness.catalog import builds_of_ours; \
    print(*(impl.name for impl in builds_of_ours() if not impl.unsafe and impl.name != "ours-fiat"), sep=",")
# fiat-crypto's code leaks on the Cortex-M0+ and M3, as the library's manual warns.
FIAT_TARGETS := x86_64,x86,aarch64,armv7l,mips,riscv64,cortex-m4,cortex-m33,riscv32

.PHONY: leak-matrix
leak-matrix: setup
	@$(NEED) $(BUILD_PACKAGES) clang valgrind $(TARGET_PACKAGES)
	@variants=$$($(BIN)/python -c '$(SAFE_VARIANTS)') || exit; failed=; \
	for cc in gcc clang; do for level in -O1 -O2 -O3 -Os; do \
	for builds in "$$variants --arch all" "ours-fiat --arch $(FIAT_TARGETS)"; do \
	    $(BIN)/edbench leak --impl $$builds --check taint --check trace \
	        --cc $$cc --cflags $$level $(ARGS) || { [ $$? != 130 ] || exit 130; \
	        failed="$$failed $$cc $$level"; }; \
	done; done; done; [ -z "$$failed" ] || { echo "Failed with:$$failed" >&2; exit 1; }

.PHONY: compiler-matrix
compiler-matrix: setup
	@$(NEED) $(BUILD_PACKAGES) $(CARGO_PACKAGES) || true
	@PYTHONPATH=tools $(BIN)/python -m compiler_matrix $(ARGS)

planted-faults: setup
	@$(NEED) $(BUILD_PACKAGES) || true
	@PYTHONPATH=tests/support $(BIN)/python -m planted.table $(ARGS)

.PHONY: mutants
mutants: setup
	@$(NEED) $(BUILD_PACKAGES) || true
	@PYTHONPATH=tools $(BIN)/python -m mutation $(ARGS)

fuzz-guided: setup
	@$(NEED) $(BUILD_PACKAGES) clang g++ libclang-rt-dev || true
	@$(BIN)/python -m edbench_differential.guided findings/guided --impl "$$IMPLS" \
	    --seconds "$$FUZZ_SECONDS"

.PHONY: power
power: setup
	@$(NEED) $(BUILD_PACKAGES) gcc-arm-linux-gnueabihf libc6-dev-armhf-cross || true
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[power]' >&2
	@$(BIN)/edbench power $(ARGS)

docker-test:
	docker/build-and-run.sh make bench ARCH=all IMPLS="$$IMPLS" ARGS="$$ARGS"

setup: .venv/installed

python:
	@command -v $(PYTHON) >/dev/null || { \
	    command='apt-get update && apt-get install -y python3 python3-venv'; \
	    echo "Python 3 is missing." >&2; \
	    if ! command -v apt-get >/dev/null; then echo "Install it, with its venv module." >&2; exit 2; \
	    elif [ "$$(id -u)" = 0 ]; then sh -c "$$command" >&2; \
	    elif [ "$$INSTALL_DEPS" = 1 ] || { [ -t 0 ] && printf 'Install it? [y/N] ' >&2 && \
	        read -r answer && [ "$$answer" = y ]; }; then sudo sh -c "$$command" >&2; \
	    else echo "Install it with: sudo sh -c '$$command'" >&2; exit 2; fi; }

$(BIN)/pip: | python
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || $(NEED) python3-venv
	@$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml hatch_build.py | $(BIN)/pip
	@echo "Installing edbench into .venv..." >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable . >&2
	@touch $@

.venv/dev-installed: pyproject.toml hatch_build.py | $(BIN)/pip
	@echo "Installing edbench and its development tools into .venv..." >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]' >&2
	@touch $@ .venv/installed

clean:
	rm -rf .venv impls/ours/build
