PYTHON ?= python3
CORES ?= 4
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: report test lint bench

report: .venv/installed
	$(BIN)/python -m snakemake --cores $(CORES)

# `make test SUBJECT=duck` runs only that subject's quick tests; see tests/subjects.py.
test: .venv/with-test
	$(BIN)/python -m pytest $(if $(SUBJECT),--subject $(SUBJECT),-n 2 --dist loadgroup)

lint: .venv/with-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules
	npx --yes @biomejs/biome@2.3.8 check report

bench: .venv/installed
	$(BIN)/python benchmarks/run.py $(CASES)

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

# One of the extras in pyproject.toml, installed when a target first needs it.
.venv/with-%: .venv/installed
	$(INSTALL) ".[$*]"
	touch $@
