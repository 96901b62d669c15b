PYTHON ?= python3
CORES ?= 4
BIN := .venv/bin

.PHONY: report test lint bench

report: .venv/installed
	$(BIN)/python -m snakemake --cores $(CORES)

test: .venv/installed
	$(BIN)/python -m pytest -n 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules
	npx --yes @biomejs/biome@2.3.8 check report

bench: .venv/installed
	$(BIN)/python benchmarks/run.py $(CASES)

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev,slurm]"
	touch $@
