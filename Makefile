PYTHON ?= python3
DATA ?= ../shared/data
BIN = .venv/bin

.PHONY: demo test lint network models results

demo: .venv/.product
	$(BIN)/cocktail resolve examples/harbour.txt

test: .venv/.tools
	COCKTAIL_DATA=$(DATA) $(BIN)/pytest -n 2

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

network: .venv/.product
	$(BIN)/python -m pip install --quiet -e '.[training]'
	$(BIN)/python -m training $(DATA)

models: .venv/.product
	$(BIN)/python -m training.models $(DATA)

results: .venv/.product
	$(BIN)/python -m benchmarks.accuracy $(DATA)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@
