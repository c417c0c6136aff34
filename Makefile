PYTHON ?= python3
BIN := .venv/bin
# The folder with ud/, ud-2.16/, ud-full/ and const/, for `bench` and `models`.
DATA ?= ../shared/data
PYTEST := pytest --numprocesses 2 --dist worksteal
# In tests/: what `check` leaves out, beside tests marked slow, and what `bounds` runs.
SLOW := browser experiments pages/test_app_input.py release/test_links.py cli/test_killed.py \
  cli/test_limits.py text/test_fuzz.py base/test_kernel_stamp.py project/test_docs.py \
  pages/test_compare_page.py models/test_odd_files.py
KERNELS := lists parsers tagger const text models/test_odd_files.py experiments/test_arc_hybrid.py
QUICK := -m "not slow" $(addprefix --ignore tests/,$(SLOW))

.PHONY: run check lowest test bounds lint bench models requirements

run: .venv/.run
	$(BIN)/tremula app $(ARGS)

check: lint
	$(BIN)/$(PYTEST) $(QUICK) $(ARGS)

# The tests that need PyTorch or another parser skip here, even in CI.
lowest: build/lowest/.made
	CI= build/lowest/bin/$(PYTEST) $(QUICK) $(ARGS)

test: .venv/.dev
	$(BIN)/$(PYTEST) $(ARGS)

# Kernels with checked indices are cached apart, so that the usual ones need not be compiled again.
bounds: .venv/.dev
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(CURDIR)/build/bounds \
	  $(BIN)/pytest -m "not slow" $(addprefix tests/,$(KERNELS)) $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.dev .venv/.bench
	$(BIN)/python -m benchmarks $(DATA) $(ARGS)

models: .venv/.run
	$(BIN)/tremula rebuild --treebanks $(DATA) --work build/models -o data/models

# Pin what a new install of pyproject.toml's dependencies gets today.
requirements:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/pip install --quiet .
	{ echo "# Made from pyproject.toml by \`make requirements\`."; \
	  build/pins/bin/pip freeze --exclude tremula; echo "-e ."; } > requirements.txt

# Each >= is taken as ==, so a bound that cannot be installed with the others fails too.
build/lowest/.made: pyproject.toml | .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	grep -oE '[a-z_]+(\[[a-z]+\])?>=[0-9.]+' $< | sed 's/\[.*\]//; s/>=/==/' > $(@D)/bounds.txt
	$(BIN)/uv pip install --quiet --python $(@D) --constraint $(@D)/bounds.txt -e ".[dev]"
	touch $@

$(BIN)/python:
	@$(PYTHON) .ci/supported.py
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/.%: .venv/.run
	$(BIN)/pip install -r requirements.txt -e ".[$*]"
	touch $@
