PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bench browser generated

demo: browser
	@mkdir -p demo
	$(BIN)/render-crawl ./examples/shop --base-url https://fernway.example -o demo/shop.jsonl
	$(BIN)/render-crawl compare demo/shop.jsonl
	$(BIN)/render-crawl report demo/shop.jsonl -o demo/report.html

test: .venv/with-dev-tools browser
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest -n 3 --dist loadfile -ra

bench: browser
	$(BIN)/python benchmarks/run.py $(ARGS)

# The option reference and the log's JSON Schema.
generated: .venv/with-dev-tools
	$(BIN)/python tests/promises/generated.py

browser: .venv/with-product
	@$(BIN)/python -m compileall -q render_crawler
	$(BIN)/render-crawl doctor --install

.venv/with-product: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/with-dev-tools: .venv/with-product
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev,markdown,ray]'
	@touch $@
