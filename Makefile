PYTHON ?= python3
BIN := .venv/bin

.PHONY: report test lint generated pins

report: .venv/installed
	$(BIN)/phystour run config.yaml

test: .venv/installed-dev
	$(BIN)/pytest -n 2

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint --config out=.snakemake/lint

# docs/settings.md and the schema are written from the settings' classes.
generated: .venv/installed
	$(BIN)/python -m phystour.jobs.reference

# Needs uv. One set of versions serves every Python from 3.11.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --fork-strategy fewest --no-header --no-annotate
pins:
	$(COMPILE) pyproject.toml --extra all -o envs/requirements.txt
	$(COMPILE) --group dev -c envs/requirements.txt -o envs/requirements-dev.txt

.venv/installed: envs/requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps -r envs/requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/installed-dev: .venv/installed envs/requirements-dev.txt
	$(BIN)/pip install --quiet --no-deps -r envs/requirements-dev.txt
	touch $@
