PYTHON ?= python3
VENV ?= .venv
ENGINES ?= /var/tmp/searchroc-engines
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --constraint requirements.lock

# Modules are compiled as they are first used. Without keeping that work, each start would take many seconds.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help demo install install-semantic test test-all test-engines lint benchmark calibration soak openapi lock

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-17s %s\n", $$1, $$2}' Makefile

demo: $(VENV)/.runtime-installed ## Start the service with a simulated collection
	$(BIN)/searchroc serve --demo

install: $(VENV)/.dev-installed ## Install the service and the development tools

install-semantic: install ## Also install what tuning and scoring need, so that their tests run
	@$(INSTALL) --editable '.[semantic]'

test: install ## Run the quick tests
	@echo "Left to make test-all: PostgreSQL, browsers, search engines, the embedding model and other slow tests."
	$(BIN)/pytest -n 2 --dist worksteal -m 'not slow'

test-all: install ## Run the slow tests too
	@# A third worker fills the time in which the others wait for a browser or a database.
	$(BIN)/pytest -n 3 --dist worksteal

test-engines: install-semantic ## Test against real Solr, OpenSearch, Zebra and Meilisearch
	@test -n "$$SEARCHROC_REFERENCE_DATA" || { echo "Set SEARCHROC_REFERENCE_DATA: see docs/architecture.md" >&2; exit 1; }
	engines=$$(tests/install-engines.sh $(ENGINES) zebra meilisearch solr opensearch) && PATH="$$PATH:$$engines" \
		SEARCHROC_TEST_REQUIRE_ALL=1 $(BIN)/pytest -m '' tests/engines/real

lint: install-semantic ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: install-semantic ## Measure speed
	$(BIN)/python -m tests.benchmarks.speed

calibration: install ## Measure how often intervals and tests are right
	$(BIN)/python -m tests.benchmarks.calibration

soak: install ## Kill the service under load, and send it generated requests
	$(BIN)/python -m tests.benchmarks.soak

openapi: install ## Bring docs/openapi.json and the client's options up to date, and list what would break programs
	$(BIN)/python -m tests.client.generate_options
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
