PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --python $(BIN)/python --quiet --compile-bytecode --constraints constraints.txt --editable

.PHONY: run test bench pins

run: .venv/viewer-installed
	$(BIN)/asciicam --demo

test: .venv/all-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

bench: .venv/all-installed
	$(BIN)/python -m benchmarks $(ARGS)

pins: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv

.venv/viewer-installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) .
	touch $@

.venv/all-installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) '.[train,dev,webgpu]'
	touch $@
