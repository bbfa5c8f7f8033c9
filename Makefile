PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check-python pytest check-js bench browser generated

demo: browser
	@mkdir -p demo
	$(BIN)/render-crawl ./examples/shop --base-url https://fernway.example -o demo/shop.jsonl
	$(BIN)/render-crawl compare demo/shop.jsonl
	$(BIN)/render-crawl report demo/shop.jsonl -o demo/report.html

test: check-js check-python pytest

check-python: .venv/with-dev-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# The tests start Playwright's driver, a Node.js program, some hundred times.
pytest: export NODE_COMPILE_CACHE := $(CURDIR)/.venv/node-compile-cache
# The browser comes after the tools, so that `make -j2 test` never runs the command while pip installs it anew.
pytest: .venv/with-dev-tools
	$(MAKE) browser
	@# Most tests wait for a browser, hence more workers than cores. Reordering would leave the longest file for last.
	$(BIN)/pytest -n 5 --dist loadfile --no-loadscope-reorder -ra

# Types, lint and formatting of the JavaScript. `npm run format` mends the formatting.
check-js: node_modules/.installed
	npm run --silent check

bench: browser
	$(BIN)/python benchmarks/run.py $(ARGS)

# The option reference and the log's JSON Schema.
generated: .venv/with-dev-tools
	$(BIN)/python tests/promises/generated.py

browser: .venv/with-product
	@$(BIN)/python -m compileall -q render_crawler
	$(BIN)/render-crawl doctor --install

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/with-product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/with-dev-tools: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	@touch .venv/with-product $@

node_modules/.installed: package.json package-lock.json
	@command -v npm >/dev/null || { \
	  echo "npm is missing. Checking the JavaScript needs Node.js 18.19 or later with npm (Debian: apt-get install npm)." >&2; \
	  exit 1; \
	}
	npm ci --include=dev --ignore-scripts --no-audit --no-fund
	@touch $@
