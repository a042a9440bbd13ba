# Needs only make and Python 3.11 or newer (make PYTHON=python3.12 picks another).
# Each target installs what it needs into .venv.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: play test lint docs bench dev
.NOTPARALLEL:

play: $(VENV)/.runtime
	@$(BIN)/rulesrun games/beef.rules

test: $(VENV)/.referee $(VENV)/.pyodide
	$(BIN)/python -m pytest -n auto --dist worksteal -rfEs $(ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	find games examples -name '*.rules' -exec $(BIN)/rulesrun fmt --check {} +

docs: dev
	$(BIN)/mkdocs build --strict

bench: $(VENV)/.referee
	$(BIN)/python tests/benchmarks/speed.py $(ARGS)

dev: $(VENV)/.dev

$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("rulesrun needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	@$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.runtime: $(VENV)/.created pyproject.toml constraints.txt
	@echo "Installing rulesrun into $(VENV) ..." >&2
	@$(INSTALL) -e . >&2
	@touch $@

$(VENV)/.dev: $(VENV)/.created pyproject.toml constraints.txt
	@echo "Installing rulesrun and its development tools into $(VENV) ..." >&2
	@$(INSTALL) -e '.[dev]' >&2
	@touch $@ $(VENV)/.runtime

# Building OpenSpiel needs a C++ toolchain, so take a wheel or go without. A failure is tried
# again next time, as it may have been the network's.
$(VENV)/.referee: $(VENV)/.dev
	@$(INSTALL) --only-binary=:all: -e '.[referee]' >&2 && touch $@ \
		|| echo "Going on without OpenSpiel: the tests that it referees will be skipped." >&2

# The tests of shared pages use this copy in place of Pyodide's CDN.
$(VENV)/.pyodide: $(VENV)/.dev interpreter/rulesrun/sharing/pyodide.py
	@npm install --silent --no-save --no-package-lock --ignore-scripts --prefix $(VENV) \
		pyodide@$$($(BIN)/python -c 'from rulesrun.sharing.pyodide import VERSION; print(VERSION)') \
		>&2 && touch $@ \
		|| echo "Going on without npm's pyodide: the tests that play a shared page will be skipped." >&2
