"""The parts of the docs that come from the code. Run this file to write them; a test checks that they are current."""

import json
import re
from pathlib import Path

import msgspec

from render_crawler._model.bots import BOTS
from render_crawler._model.option_spec import flag
from render_crawler._model.options import SPECS
from render_crawler._model.records import FORMAT, Record

DOCS = Path(__file__).parents[2] / "docs"
WRITTEN_PART = re.compile(r"(?<=<!-- Written by `make generated`. -->\n).*(?=<!-- End of the written part. -->)", re.S)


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


def bot_table():
    rows = [
        "| Bot | Crawls for | Runs JavaScript | Says who | Without a robots.txt group of its own |",
        "|---" * 5 + "|",
    ]
    for bot in BOTS.values():
        basis, source, date = bot.evidence
        fallback = f"{BOTS[bot.fallback_group].title}'s, or else `*`" if bot.fallback_group else "`*`"
        scripts = "Yes" if bot.runs_scripts else "No"
        rows.append(f"| {bot.title} | {bot.serves} | {scripts} ({basis}) | {source}, {date} | {fallback} |")
    return "\n".join(["", *rows, "", ""])


def with_written_part(name, text):
    return {DOCS / name: WRITTEN_PART.sub(lambda _: text, (DOCS / name).read_text("utf-8"))}


def schema():
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"One line of a format {FORMAT} log"}
    return json.dumps(head | msgspec.json.schema(Record), indent=2) + "\n"


def current():
    pages = with_written_part("options.md", option_tables()) | with_written_part("bots.md", bot_table())
    return pages | {DOCS / "log.schema.json": schema()}


if __name__ == "__main__":
    for path, content in current().items():
        path.write_text(content, "utf-8")
