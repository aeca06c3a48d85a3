PYTHON ?= python3
BIN := .venv/bin
SEED ?= 1
NOTEBOOKS ?= $(wildcard notebooks/*.ipynb)

.PHONY: lab test setup lint test-browser test-install bench notebooks sheet site

lab: .venv/.lab
	$(BIN)/jupyter lab notebooks/00_start_here.ipynb --ServerApp.root_dir=. $(LAB_FLAGS)

test: .venv/.test
	$(BIN)/pytest --nbval --nbval-current-env tests notebooks

setup: .venv/.dev

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-browser: .venv/.dev
	$(BIN)/pytest -m browser

test-install: .venv/.test
	$(BIN)/pytest -m install

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ONLY)

notebooks: .venv/.lab
	$(BIN)/python -m tools.execute $(NOTEBOOKS)

sheet: .venv/.sheet
	$(BIN)/python -m tools.sheet --seed "$(SEED)" $(if $(CHAPTERS),--chapters "$(CHAPTERS)") $(if $(COUNT),--count "$(COUNT)")

site: .venv/.site
	$(BIN)/python -m tools.site

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or later is needed. Name one, as in: make lab PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.lab: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -e .
	touch $@

.venv/.test .venv/.sheet .venv/.site .venv/.dev: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -e ".[$*]"
	touch .venv/.lab $@ $(if $(filter dev,$*),.venv/.test .venv/.sheet .venv/.site)
