PYTHON ?= python3
# Pins the PyTorch that the tests and benchmarks were run with. The package itself takes any from 2.11 on.
TORCH ?= torch==2.13.0
BIN := .venv/bin

.PHONY: demo test lint wheel bundled

demo: .venv/installed
	$(BIN)/unembed coin musical

test: .venv/installed-dev
	$(BIN)/pytest -q

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

wheel: .venv/installed
	TORCH="$(TORCH)" .ci/wheel

# Rebuilds the bundled word model. VECTORS is spaCy's en_core_web_lg: the installed package's name, or its folder.
VECTORS ?= en_core_web_lg
bundled: .venv/installed
	$(BIN)/unembed train-words $(VECTORS) -o src/unembed/words/english --language en

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "$(TORCH)" --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet "$(TORCH)" --editable ".[dev]"
	touch $@
