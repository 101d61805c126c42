PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-recipes lint

demo: $(VENV)/installed
	$(BIN)/asrconf demo

test: $(VENV)/installed-dev
	$(BIN)/pytest

test-recipes: $(VENV)/installed-dev
	$(BIN)/pytest -m recipe

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/shellcheck -x .ci/run recipes/*.sh recipes/*/*.sh
	$(BIN)/lint-imports

$(VENV)/installed: setup.cfg pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --editable .
	touch $@

# One resolution for all, since ESPnet's pins decide which torch is taken.
$(VENV)/installed-dev: setup.cfg pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --editable '.[aligning,cluster,dev,research]'
	touch $@ $(VENV)/installed
