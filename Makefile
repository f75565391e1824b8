PYTHON ?= python3
BIN := .venv/bin
PIP ?= $(BIN)/python -m pip
INSTALL := $(PIP) install --quiet --constraint constraints.txt --editable
FLOORS := .venv/floors
PYTEST := pytest --numprocesses auto --dist loadfile --no-loadscope-reorder

.PHONY: demo test floors lint bench docs manual

demo: .venv/installed
	$(BIN)/likelier demo

# Each core runs tests of its own, so further threads would only queue.
test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/$(PYTEST)

# The same tests, on the oldest version of each dependency that pyproject.toml allows.
floors: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(FLOORS)
	$(BIN)/uv pip compile --quiet --extra sql --resolution lowest-direct --no-deps pyproject.toml \
		--output-file $(FLOORS)/floors.txt
	$(BIN)/uv pip install --quiet --python $(FLOORS) --constraint $(FLOORS)/floors.txt --editable '.[dev]'
	OMP_NUM_THREADS=1 $(FLOORS)/bin/$(PYTEST)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ONLY)

# The API reference, from the docstrings.
docs: .venv/installed-dev
	$(BIN)/python -m tests.reference build/api

# The output and the pictures of the manual's examples. ONLY=NAME picks a page.
manual: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/python -m tests.manual $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev]'
	touch $@ .venv/installed

.venv/installed-bench: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[bench]'
	touch $@ .venv/installed-dev .venv/installed
