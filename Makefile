EXP ?= energy_ae
PLAN ?= overnight
SECONDS ?= 600
PYTHON ?= python3
BIN := .venv/bin
EMULATOR_SOURCES := $(shell find emulator -name '*.[ch]')
C_SOURCES = $(shell git ls-files '*.c' '*.h')
export EXP PLAN TESTBED

.PHONY: experiment batch reports test soak fuzz lint bench setup emulator

experiment: setup
	@$(BIN)/motebench run "$$EXP" $${TESTBED:+--testbed "$$TESTBED"}

batch: setup
	@$(BIN)/motebench batch "$$PLAN" $${TESTBED:+--testbed "$$TESTBED"}

reports: emulator
	@$(BIN)/motebench report

test: .venv/.dev emulator
	@$(BIN)/motebench setup --dev
	$(BIN)/pytest -q -n auto

soak: .venv/.dev emulator
	@$(BIN)/motebench setup --dev
	$(BIN)/pytest -q -m slow

fuzz: .venv/.fuzz emulator
	@$(BIN)/motebench setup --dev
	PYTHONPATH=tests $(BIN)/python -m fuzz --seconds $(SECONDS) $(ONLY)

lint: .venv/.dev emulator
	@$(BIN)/motebench setup --dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	shellcheck .ci/run scripts/*
	@clang-format-19 --dry-run --Werror $(C_SOURCES)
	@cppcheck --quiet --error-exitcode=1 --inline-suppr --std=c11 -j 2 \
		--enable=warning,portability --max-configs=12 -DMB_CIPHER_BYTES=176 -DMB_OAKLEY_BITS=1024 \
		-I firmware/common/crypto -I firmware/common/crypto/parts/marvin-sum \
		$(filter %.c,$(C_SOURCES))

bench: .venv/.dev emulator
	@$(BIN)/motebench setup --dev
	$(BIN)/python -m benchmarks

setup: emulator
	@$(BIN)/motebench setup

# A second make, so that it sees the stamp that installing leaves, and does not build twice.
emulator: .venv/.installed
	@$(MAKE) --silent .venv/.emulator

.venv/.installed: pyproject.toml
	@PYTHON=$(PYTHON) scripts/bootstrap
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable . 'setuptools>=77'
	@$(BIN)/python -m compileall -q harness instruments
	@touch $@ .venv/.emulator

.venv/.dev: .venv/.installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@

.venv/.fuzz: .venv/.dev
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[fuzz]'
	@touch $@

.venv/.emulator: $(EMULATOR_SOURCES) setup.py
	$(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@
