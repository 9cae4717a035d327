PYTHON ?= python3
STORE ?= data
# Options for the crawl, as in: make crawl analyze ARGS="--limit all"
ARGS ?=

VENV := .venv
BIN := $(VENV)/bin
HAS_CRAWL := $(shell ls "$(STORE)/snapshots" 2>/dev/null)

.NOTPARALLEL:
.PHONY: help install crawl analyze demo periodic notebook test lint bench

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-9s %s\n", $$1, $$2}' Makefile

install: $(VENV)/.with-base ## Put the tokcensus command in .venv/bin

crawl: $(VENV)/.with-base ## Crawl the Hub into STORE (data); options go in ARGS
	$(BIN)/tokcensus crawl --store "$(STORE)" $(ARGS)

analyze: $(VENV)/.with-base ## Write tables, plots and the report to STORE/report
	$(BIN)/tokcensus analyze --store "$(STORE)"

demo: $(VENV)/.with-base ## Report on constructed tokenizers, with no network
	$(BIN)/tokcensus demo --store "$(STORE)/demo"

periodic: $(VENV)/.with-base ## Crawl, then add a dated report to STORE/reports
	$(BIN)/tokcensus periodic --store "$(STORE)" $(ARGS)

notebook: $(VENV)/.with-notebook $(if $(HAS_CRAWL),,demo) ## Start JupyterLab on STORE, or else on the demo
	TOKCENSUS_STORE="$$(cd "$(STORE)$(if $(HAS_CRAWL),,/demo)" && pwd)" $(BIN)/jupyter lab notebooks $(ARGS)

test: $(VENV)/.with-test ## Run the tests
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: $(VENV)/.with-lint ## Run ruff and mypy
	$(BIN)/ruff check && $(BIN)/ruff format --check && $(BIN)/mypy

bench: $(VENV)/.with-test ## Measure against a Hub on loopback (about 45 minutes)
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tokcensus needs Python 3.11 or later; set PYTHON=")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.with-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".$(if $(filter base,$*),,[$*])"
	@touch $@
