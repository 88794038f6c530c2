PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt --editable

.PHONY: demo install test test-neo4j lint bench constraints

demo: install  ## Build the invented case and serve it
	$(BIN)/ringtrace demo

install: .venv/installed

test: .venv/installed-dev  ## The Neo4j half is skipped unless a test server is running: see test-neo4j
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder

test-neo4j: .venv/installed-dev  ## Needs Java 17 and Maven
	$(BIN)/python scripts/neo4j.py run -- $(MAKE) test

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev  ## Every part, or PARTS="calls pages". See python -m benchmarks --help.
	$(BIN)/python -m benchmarks $(PARTS)

constraints:  ## Needs uv
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Ringtrace needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) ".[dev]"
	touch .venv/installed $@
