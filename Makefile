PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# Test processes already fill the cores, so numerical libraries get one thread each.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist worksteal

.PHONY: bench demo test test-services lint requirements

demo: .venv/.runtime
	@$(BIN)/earpanel demo --port $(PORT)

test: .venv/.development
	$(PYTEST) -m "not services"

# The site's tests again, on PostgreSQL, and the long ones, which also start Redis, SeaweedFS and
# nginx. Commands on files alone have no database, and are left out.
test-services: .venv/.development
	EARPANEL_TEST_POSTGRES=1 $(PYTEST) tests/operations tests/annotate \
		--ignore-glob='*/cli/test_model_*' --ignore-glob='*/cli/test_vote_*' --ignore-glob='*/cli/test_takes.py'

# Every benchmark, or those in ONLY="NAME NAME". DATA is the folder of real data.
bench: .venv/.development
	$(BIN)/python -m benchmarks --data "$(DATA)" $(ONLY)

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins the newest versions that suit every supported Python and system.
requirements: .venv/.development
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt

.venv/.runtime: requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing Earpanel in .venv; the first time takes a minute or two."
	@$(BIN)/pip install --quiet -r requirements.txt -e .
	@touch $@

.venv/.development: requirements-dev.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -r requirements-dev.txt -e .
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Earpanel needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
