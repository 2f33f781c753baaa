PYTHON ?= python3
ifeq ($(OS),Windows_NT)
BIN := .venv/Scripts
else
BIN := .venv/bin
endif
READY := .venv/ready

.PHONY: run test lint bench

run: $(READY)
	$(BIN)/rulewright demo $(ARGS)

# The tests start dozens of processes, each of which would otherwise compile the source where Python keeps no cache.
test: $(READY)
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python benchmarks/dice.py
	$(BIN)/python benchmarks/lab.py
	$(BIN)/python benchmarks/table.py

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	$(PYTHON) -c "open('$(READY)', 'w')"
