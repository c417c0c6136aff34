PYTHON ?= python3
BIN := .venv/bin
# The folder with ud/, ud-full/ and const/, for `bench` and `models`.
DATA ?= ../shared/data

.PHONY: run test lint bench models requirements

run: .venv/.run
	$(BIN)/tremula app $(ARGS)

test: .venv/.dev
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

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

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/.%: .venv/.run
	$(BIN)/pip install -r requirements.txt -e ".[$*]"
	touch $@
