# Each target sets up what it needs in .venv, with the versions of constraints.txt.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo test check bench

run: .venv/.with-postgres
	$(BIN)/warpost run

demo: .venv/.with-demo
	$(BIN)/warpost demo $(ARGS)

test: .venv/.with-dev
	$(BIN)/pytest --numprocesses auto --quiet $(ARGS)

check: .venv/.with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.with-dev .venv/.with-bench
	$(BIN)/python -m benchmarks.pictures

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.with-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[$*]"
	touch $@
