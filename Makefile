PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/pytest --numprocesses 3 --dist worksteal
COMPILED := PYTHONPATH="$(CURDIR)/.venv/compiled"

.PHONY: play run up test test-compiled lint bench compiled pins

play: .venv/ready  ## Take a seat
	@$(BIN)/barlang play $(ARGS)

run: .venv/ready  ## Play a day from examples/
	@$(BIN)/barlang run examples/players.csv examples/dealers.csv $(ARGS)

up: .venv/ready  ## Start the services
	@$(BIN)/honcho start $(ARGS)

test: .venv/ready-test
	$(PYTEST) $(ARGS)

test-compiled: .venv/ready-test compiled  ## The tests that play the game, and patch nothing in it
	$(COMPILED) $(PYTEST) $(addprefix tests/,api dealer den game lobby/test_invitees.py plan play release season services solve study) $(ARGS)

lint: .venv/ready-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/ready-bench compiled
	$(COMPILED) $(BIN)/python -m tests.benchmarks $(ARGS)

compiled: .venv/ready  ## Build what `pip install .` gives, apart from what the checkout runs
	rm -rf .venv/compiled
	$(PIP) --no-deps --target .venv/compiled .
	@$(COMPILED) $(BIN)/barlang --version | grep compiled \
		|| { echo "Nothing was compiled. To see why: $(BIN)/pip wheel -v --no-deps -w dist ."; false; }

pins:  ## Pin the newest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear .venv/pins
	.venv/pins/bin/pip install --quiet --upgrade pip
	HATCH_BUILD_NO_HOOKS=1 .venv/pins/bin/pip install --quiet . --group test --group lint
	.venv/pins/bin/pip freeze --exclude kartyabarlang > deploy/requirements.txt
	rm -r .venv/pins

.venv/ready: pyproject.toml deploy/requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	@echo "Setting up .venv ..." >&2
	@$(PYTHON) -m venv .venv
	@HATCH_BUILD_NO_HOOKS=1 $(PIP) --constraint deploy/requirements.txt --editable .
	@touch $@

.venv/ready-%: .venv/ready
	@$(PIP) 'pip>=25.1'
	@$(PIP) --constraint deploy/requirements.txt --group $*
	@touch $@
