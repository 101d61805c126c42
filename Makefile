PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LIGHT := build/light
SETTINGS := setup.cfg pyproject.toml

.PHONY: demo test test-light test-parakeet test-recipes pins lint

demo: $(VENV)/installed
	$(BIN)/asrconf demo

test: $(VENV)/installed-dev node_modules/installed
	$(BIN)/pytest

# A plain install as a user makes it, beside the environment that runs the tests.
test-light: $(VENV)/installed-dev
	rm -rf $(LIGHT) build/lib
	$(PYTHON) -m venv $(LIGHT)
	$(LIGHT)/bin/pip install .
	$(LIGHT)/bin/pip check
	ASRCONF_LIGHT=$(abspath $(LIGHT)) $(BIN)/pytest -m light

# The tests that also need the second Parakeet, a download of 2.5 GB.
test-parakeet: $(VENV)/installed-dev
	$(BIN)/pytest -m parakeet

test-recipes: $(VENV)/installed-dev
	$(BIN)/pytest -m recipe

# After a deliberate change to the default model's scores or its calibrator.
pins: $(VENV)/installed-dev
	ASRCONF_RENEW_PINS=1 $(BIN)/pytest tests/pipeline/test_default_model.py

lint: $(VENV)/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/shellcheck -x .ci/run recipes/*.sh recipes/*/*.sh
	$(BIN)/lint-imports
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc

# Checks for the review page's scripts. Their versions are exact, so they need no lockfile.
node_modules/installed: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@

$(VENV)/installed: $(SETTINGS)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --editable .
	touch $@

# One resolution for all, since ESPnet's pins decide which torch is taken. On Python 3.11 ESPnet
# needs ci_sdr, whose metadata pip refuses from 26.3 on.
$(VENV)/installed-dev: $(SETTINGS)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install "pip<26.3; python_version < '3.12'"
	$(BIN)/pip install --editable '.[aligning,cluster,dev,research]'
	touch $@ $(VENV)/installed
