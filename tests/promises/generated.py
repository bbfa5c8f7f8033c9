"""The parts of the docs that come from the code. Run this file to write them; a test checks that they are current."""

import json
import re
from pathlib import Path

import msgspec

from render_crawler._model.option_spec import flag
from render_crawler._model.options import SPECS
from render_crawler._model.records import FORMAT, Record

DOCS = Path(__file__).parents[2] / "docs"
OPTIONS = re.compile(r"(?<=<!-- Written by `make generated`. -->\n).*(?=<!-- End of the written part. -->)", re.S)


def option_tables():
    groups = {}
    for name, spec in SPECS.items():
        short = f"{spec.short}, " if spec.short else ""
        written = f"{short}{flag(name)} {spec.metavar}".strip()
        allowed = "yes" if spec.allowed_in_found_config else ""
        row = f"| `{written}` | {spec.help_with_default} | {allowed} |\n"
        groups.setdefault(spec.group, []).append(row)
    head = "| Option | Meaning | In a found config |\n|---|---|---|\n"
    return "".join(f"\n### {group}\n\n{head}{''.join(rows)}" for group, rows in groups.items()) + "\n"


def schema():
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"One line of a format {FORMAT} log"}
    return json.dumps(head | msgspec.json.schema(Record), indent=2) + "\n"


def current():
    options = OPTIONS.sub(lambda _: option_tables(), (DOCS / "options.md").read_text("utf-8"))
    return {DOCS / "options.md": options, DOCS / "log.schema.json": schema()}


if __name__ == "__main__":
    for path, content in current().items():
        path.write_text(content, "utf-8")
