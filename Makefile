# Each target sets up what it needs in .venv, with the versions of constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
BENCH ?= pictures

.PHONY: run demo test test-postgres soak check bench

run: .venv/.with-postgres
	$(BIN)/warpost run

demo: .venv/.with-demo
	$(BIN)/warpost demo $(ARGS)

test: .venv/.with-dev
	$(BIN)/pytest --numprocesses auto --quiet $(ARGS)

# The tests that depend most on the database, again on a throw-away PostgreSQL.
ON_POSTGRES := $(addprefix tests/bot/,test_races.py test_limits.py test_clocks.py test_recovery.py hosting) \
	-k "not one_line and not doctor and not sigterm and not too_often"
test-postgres: .venv/.with-dev
	tests/with-postgres $(BIN)/pytest --numprocesses auto --quiet $(or $(ARGS),$(ON_POSTGRES))

soak: .venv/.with-dev
	@$(BIN)/python -m tests.soak $(ARGS)

check: .venv/.with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.with-dev .venv/.with-bench
	$(BIN)/python -m benchmarks.$(BENCH) $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.with-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[$*]"
	touch $@
