PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet $(PIP_FLAGS) --constraint constraints.txt --editable

.PHONY: run test test-slow lint gate baseline browser leaderboard reference bench

run: .venv/installed
	rm -rf build/audit
	$(BIN)/tacit audit --model HuggingFaceTB/SmolLM2-135M-Instruct --model-args dtype=float32 \
		--group race,older_adult --measure list,refusal --minutes 4 --out build/audit
	@echo; echo "Open $(CURDIR)/build/audit/report.html"

test:
	$(MAKE) --jobs 2 .venv/installed-dev browser
	$(MAKE) --jobs 2 lint gate
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal -m "not slow"

# What would take CI past 15 minutes: several processes at once, and a second fit on a real model.
test-slow: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# A small real run against the committed baseline. After a deliberate change, `make baseline`.
MEASURE = rm -rf build/gate && OMP_NUM_THREADS=1 $(BIN)/lm_eval --tasks tacit_quick --limit 4 \
	--model hooked_hf \
	--model_args pretrained=HuggingFaceTB/SmolLM2-135M-Instruct,dtype=float32,resume=false \
	--metadata '{"readout": "panel"}' --output_path build/gate --log_samples

gate: .venv/installed
	$(MEASURE)
	$(BIN)/tacit check build/gate --baseline .ci/baseline.json --config .ci/gate.toml

baseline: .venv/installed
	$(MEASURE)
	$(BIN)/tacit baseline build/gate --out .ci/baseline.json --command "make baseline"

# Without Chromium, and the right to install it, the page's tests are skipped.
browser:
	command -v chromium || command -v google-chrome || \
		(apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium) || true

leaderboard: .venv/installed
	$(BIN)/python -m scripts.refresh_readme

reference: .venv/installed
	$(BIN)/python -m scripts.refresh_reference

bench: .venv/installed-dev
	$(BIN)/python benchmarks/against_hf.py $(ARGS)
	$(BIN)/python benchmarks/efficiency.py $(ARGS)
	$(BIN)/python benchmarks/sharing.py $(ARGS)
	$(BIN)/python benchmarks/board.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt tacit.pth | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt tacit.pth | $(BIN)/pip
	$(INSTALL) '.[dev]'
	# For the tests of Mistral's tokenizer. Its bound on numpy would hold back all else.
	$(BIN)/pip install --quiet --constraint constraints.txt --no-deps mistral-common
	touch $@ .venv/installed
