PYTHON ?= python3
BIN := .venv/bin
WITH_STORES := $(BIN)/python -m benchmarks.stores

.PHONY: demo test test-full test-slow lint

demo: .venv/installed
	$(BIN)/steelwheel serve --demo $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --ignore tests/full_stack --ignore tests/browser $(ARGS)
	$(BIN)/pytest tests/browser $(ARGS)
	$(WITH_STORES) $(BIN)/pytest tests/full_stack tests/casino/ledger $(ARGS)

test-full: .venv/installed-dev
	$(WITH_STORES) $(BIN)/pytest --ignore tests/full_stack --ignore tests/browser $(ARGS)
	$(WITH_STORES) $(BIN)/pytest tests/browser/test_playing.py $(ARGS)

test-slow: .venv/installed-dev
	$(BIN)/pytest -m slow --ignore tests/full_stack --ignore tests/browser $(ARGS)
	$(BIN)/pytest -m slow tests/browser $(ARGS)
	$(WITH_STORES) $(BIN)/pytest -m slow tests/full_stack $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
