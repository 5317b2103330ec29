PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --constraint requirements.lock

# Modules are compiled as they are first used. Without keeping that work, each start would take many seconds.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help demo install test lint benchmark calibration openapi lock

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-12s %s\n", $$1, $$2}' Makefile

demo: $(VENV)/.runtime-installed ## Start the service with a simulated collection
	$(BIN)/searchroc serve --demo

install: $(VENV)/.dev-installed ## Install the service and the development tools

test: install ## Run the tests
	$(BIN)/pytest -n 2

lint: install ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: install ## Measure speed
	$(BIN)/python -m tests.benchmarks.speed

calibration: install ## Measure how often intervals and tests are right
	$(BIN)/python -m tests.benchmarks.calibration

openapi: install ## Bring docs/openapi.json up to date, unless that would break programs
	$(BIN)/python -m tests.compatibility.contract

lock: $(BIN)/pip ## Bring requirements.lock up to date with pyproject.toml
	$(INSTALL) uv
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --all-extras --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" --output-file requirements.lock

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "searchroc needs Python 3.11 or newer. Name one: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runtime-installed: pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing searchroc into $(VENV)"
	@$(INSTALL) --editable .
	@touch $@

$(VENV)/.dev-installed: pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing searchroc and its development tools into $(VENV)"
	@$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.runtime-installed
