PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(PYTHON) scripts/start.py --install
# TensorFlow's wheels differ in the h5py that they ask for, and a universal resolution reads only one of them.
H5PY := "h5py>=3.15.1,<3.16"

.PHONY: run test test-wine bench pins wheels viewer-installed all-installed

run: viewer-installed
	$(BIN)/asciicam --demo

test: all-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

bench: all-installed
	$(BIN)/python -m benchmarks $(ARGS)

# These two install nothing once uv is there, so that they work while the pins do not.
pins: $(BIN)/uv
	printf '%s\n' $(H5PY) | $(BIN)/uv pip compile pyproject.toml --overrides - --all-extras --universal \
		--python-version 3.14 --upgrade --no-header --no-annotate --quiet --output-file constraints.txt
	$(MAKE) wheels

wheels: $(BIN)/uv
	$(BIN)/python scripts/check_wheels.py

viewer-installed $(BIN)/uv:
	@$(INSTALL)

all-installed:
	@$(INSTALL) train dev webgpu

test-wine: $(BIN)/uv
	PATH="$(CURDIR)/$(BIN):$$PATH" scripts/test-under-wine $(ARGS)
