PYTHON ?= python3
CORES ?= all
BIN := .venv/bin

.PHONY: demo test lint install install-test

demo: install
	$(BIN)/snakemake --cores $(CORES)

test: install-test
	$(BIN)/pytest -n auto

lint: install-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

install: .venv/installed
install-test: .venv/installed-test

.venv/installed: envs/requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r envs/requirements.txt -e .
	touch $@

.venv/installed-test: .venv/installed envs/requirements-test.txt
	$(BIN)/python -m pip install --quiet -r envs/requirements.txt -r envs/requirements-test.txt
	touch $@
