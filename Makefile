PYTHON ?= python3
WORKERS ?= 2
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n $(WORKERS)
WITH_STORES := $(BIN)/python -m benchmarks.stores
# The browser's event loop needs a process without async tests, and the full stack needs its servers.
REST := --ignore tests/browser --ignore tests/other_browsers --ignore tests/full_stack

# The tests start hundreds of processes, and each would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

# Deno lints the JavaScript. It would otherwise look online for a newer version of itself.
export DENO_NO_UPDATE_CHECK := 1
# On rare occasions it dies of a signal as it exits. That is no verdict, so it is asked once more.
deno = $(BIN)/deno $(1) || { [ $$? -gt 128 ] && $(BIN)/deno $(1); }

.PHONY: demo dev format test test-full test-slow lint

demo: .venv/installed
	$(BIN)/steelwheel serve --demo $(ARGS)

# A demo room of its own, which restarts when code, a template or a static file changes.
# Its password lasts as long as the command, so that a restart signs nobody out.
dev: .venv/installed-dev
	STEELWHEEL_DATA_DIR=.dev $(BIN)/watchfiles --sigint-timeout 10 \
		"$(BIN)/steelwheel serve --demo --demo-password $$($(BIN)/python -c 'import os; print(os.urandom(6).hex())') $(ARGS)" \
		casino gameplay tables templates

test: .venv/installed-dev
	$(PYTEST) $(REST) $(ARGS)
	$(BIN)/pytest "tests/browser/test_playing.py::test_three_browsers_play_a_hand_through[california]" $(ARGS)
	$(WITH_STORES) $(PYTEST) tests/full_stack tests/casino/ledger $(ARGS)

test-slow: .venv/installed-dev
	$(PYTEST) -m slow $(REST) $(ARGS)
	$(PYTEST) -m "" tests/browser $(ARGS)
	$(BIN)/pytest -m "" tests/other_browsers $(ARGS)
	$(WITH_STORES) $(PYTEST) -m slow tests/full_stack $(ARGS)

test-full: .venv/installed-dev
	$(WITH_STORES) $(PYTEST) -m "not slow or slow(on_both=True)" $(REST) $(ARGS)
	$(WITH_STORES) $(BIN)/pytest -m "" tests/browser/test_playing.py $(ARGS)

format: .venv/installed-dev
	$(BIN)/ruff format
	$(BIN)/deno fmt
	$(BIN)/djlint templates --reformat --quiet --warn

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(call deno,lint)
	$(call deno,fmt --check)
	$(BIN)/djlint templates --lint --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Steelwheel needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) -V 2>/dev/null || echo missing)."; \
		echo "Install a newer one. If it has another name, give it: make demo PYTHON=python3.12"; exit 1; } >&2
	@$(PYTHON) -c 'import ensurepip, venv' 2>/dev/null || { \
		echo "$(PYTHON) cannot make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv"; exit 1; } >&2
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Steelwheel and what it needs in .venv."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@
