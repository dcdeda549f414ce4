PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test tools lint contract benchmarks install

demo: .venv/installed
	@$(BIN)/workbench demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto

# Without these, and go and cargo, the tests of those runners skip.
tools: .tools/installed

.tools/installed: tests/tools/package.json
	mkdir -p .tools
	cp $< .tools/
	cd .tools && npm install --no-package-lock --no-audit --no-fund --silent
	@touch $@

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

contract: .venv/installed-dev
	PATH="$(CURDIR)/$(BIN):$$PATH" workbench verify contracts/release.md --yes

benchmarks: .venv/installed-dev tools
	$(BIN)/python -m benchmarks

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@
