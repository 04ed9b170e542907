PYTHON ?= python3
DATA ?= ../shared/data
NETWORK ?= small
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
	$(BIN)/python -m training $(DATA) --network $(NETWORK)

models: .venv/.product
	$(BIN)/python -m training.models $(DATA)

results: .venv/.product
	for part in accuracy rewriting questions speakers learning; do \
		$(BIN)/python -m benchmarks.$$part $(DATA) || exit 1; \
	done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@
