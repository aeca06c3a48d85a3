PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install
# WSL sets NAME in the environment, and that is no homework's.
NAME =
NOTEBOOKS ?= $(wildcard notebooks/*.ipynb)
# One process to a core, each with one thread. A notebook's cells stay in one process.
ALONE := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
SHARING := --maxprocesses 4 --dist loadfile
# The browser tests spend much of their time waiting, so WORKERS does not apply to them.
WORKERS := auto
PARALLEL := -n $(WORKERS) $(SHARING)
NBVAL := --nbval --nbval-current-env notebooks
# The tests of code that depends closely on a library, which test-lowest repeats.
DISPLAY_TESTS := explore memory tree_plots
WORKBENCH_TESTS := table* your_data leaks groups_and_time tuning
LIBRARY_TESTS := $(DISPLAY_TESTS) $(WORKBENCH_TESTS) estimators evaluation sklearn
# The checks start many processes, and each would otherwise compile its modules again.
unexport PYTHONDONTWRITEBYTECODE
# `--title "$TITLE"`, if TITLE is given. It goes by the environment, so quotes and $ stay as typed.
OPTIONS := SEED NAME ROSTER ANSWERS TOPICS CONCEPTS TITLE MARKS CHAPTERS COUNT VERSIONS COLUMN
OPTIONS += PROBLEMS ENCODING
$(foreach name,$(OPTIONS),$(eval override $(name) := $$(value $(name))))
export $(OPTIONS)
option = $(if $($(1)),--$(2) "$$$(1)")
PAPER = $(call option,TOPICS,topics) $(call option,CONCEPTS,concepts) $(call option,TITLE,title) \
	$(call option,MARKS,marks) $(call option,PROBLEMS,problems)
READING = $(call option,COLUMN,column) $(call option,ENCODING,encoding)

.PHONY: lab test setup lint test-sweeps test-browser test-install test-lowest bench notebooks
.PHONY: sheet homework marks site slides

lab: .venv/.lab
	$(BIN)/jupyter lab --LabApp.default_url=/lab/tree/notebooks/00_start_here.ipynb $(LAB_FLAGS)

test: .venv/.test
	$(ALONE) $(BIN)/pytest $(PARALLEL) $(NBVAL) tests

test-sweeps: .venv/.test
	$(ALONE) $(BIN)/pytest -m sweep $(PARALLEL)

setup: .venv/.dev

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-browser: .venv/.dev $(if $(BUILT_SITE),,site)
	$(ALONE) BUILT_SITE="$(or $(BUILT_SITE),build/site)" \
		$(BIN)/pytest -m browser -n auto $(SHARING) tests/browser

test-install: .venv/.test
	$(BIN)/pytest -m install

test-lowest: .venv/.test
	$(PYTHON) -m venv --clear --without-pip build/lowest
	$(BIN)/uv pip compile -q --python build/lowest --resolution lowest-direct --no-deps \
		pyproject.toml -o build/lowest/versions.txt
	$(BIN)/uv pip install -q --python build/lowest -c build/lowest/versions.txt -e ".[test]"
	$(ALONE) build/lowest/bin/pytest $(if $(THOROUGH),-m "not install") $(PARALLEL) $(NBVAL) \
		$(LIBRARY_TESTS:%=tests/test_%.py)

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ONLY)

notebooks: .venv/.lab
	$(BIN)/python -m tools.execute $(NOTEBOOKS)

sheet: .venv/.sheet
	$(BIN)/python -m tools.sheet $(call option,SEED,seed) $(PAPER) $(call option,CHAPTERS,chapters) \
		$(call option,COUNT,count) $(call option,VERSIONS,versions)

homework: .venv/.sheet
	$(BIN)/python -m tools.homework --name "$$NAME" --roster "$$ROSTER" $(PAPER) $(READING)

marks: .venv/.sheet
	$(BIN)/python -m tools.marks --name "$$NAME" --answers "$$ANSWERS" $(READING)

site: .venv/.site
	$(ALONE) $(BIN)/python -m tools.site

slides: .venv/.site
	$(BIN)/python -m tools.slides

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or later is needed. Name one, as in: make lab PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.lab: pyproject.toml | $(BIN)/pip
	$(INSTALL) -e .
	touch $@

.venv/.test .venv/.sheet .venv/.site .venv/.dev: .venv/.%: pyproject.toml | $(BIN)/pip
	$(INSTALL) -e ".[$*]"
	touch .venv/.lab $@ $(if $(filter dev,$*),.venv/.test .venv/.sheet .venv/.site)
