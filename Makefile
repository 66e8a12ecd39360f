PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: run test bench

run: .venv/installed
	$(BIN)/lm_eval --tasks tacit_quick --model hooked_hf

test: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

bench: .venv/installed-dev
	$(BIN)/python benchmarks/against_hf.py $(ARGS)
	$(BIN)/python benchmarks/sharing.py $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt tacit.pth | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt tacit.pth | $(BIN)/pip
	$(INSTALL) '.[dev]'
	touch $@ .venv/installed
