"""What has been released stays. These lists may only grow."""

import csv
import inspect
import json
import tomllib
from pathlib import Path

import msgspec
import pytest
import typer

import render_crawler
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.results import Comparison
from render_crawler._api.keywords import CrawlOptions
from render_crawler._cli.app import COMMANDS, build
from render_crawler._mcp.tools import Tools
from render_crawler._model.options import SPECS
from render_crawler._model.records import Record

LOG = Path(__file__).with_name("format-1-release-0.2.0.jsonl")
NAMES = tomllib.loads(Path(__file__).with_name("released-names.toml").read_text("utf-8"))
FLAGS = {
    "crawl": """--allow-private --allow-trackers --base-url --block --browser-url --click --concurrency --config --delay
        --drop-param --exclude --fresh --header --ignore-robots-txt --include --input-file --insecure --keep-param
        --max-depth --max-pages --max-time --mode --no-traps --order --output --per-host --proxy --quiet --ray --retries
        --retry-failed --robots-agent --save --scope --sitemaps --spa --storage-state --strict-robots --timeout
        --user-agent --verbose --version --wait-for --forms --read-only --wait --check --previous --as
        --content --extract --eval --capture
        -A -H -i -o -q -v""",
    "inspect": """--allow-private --allow-trackers --base-url --block --config --drop-param --header --ignore-robots-txt
        --insecure --json --keep-param --mode --proxy --quiet --read-only --retries --robots-agent --spa --storage-state
        --strict-robots --timeout --user-agent --verbose --wait --wait-for --as -A -H -q -v""",
    "get": """--allow-private --allow-trackers --base-url --block --config --drop-param --header --ignore-robots-txt
        --insecure --format --keep-param --mode --proxy --quiet --read-only --retries --robots-agent --spa --timeout
        --storage-state --strict-robots --user-agent --verbose --wait --wait-for --as --content --extract --eval
        --capture -A -H -q -v""",
    "prerender": """--allow-trackers --base-url --block --click --concurrency --config --content --delay --drop-param
        --exclude --ignore-robots-txt --include --insecure --keep-param --layout --max-depth --max-pages --mode
        --no-traps --output --per-host --proxy --quiet --read-only --retries --sitemaps --spa --timeout --user-agent
        --verbose --wait --wait-for -A -o -q -v""",
    "mcp": "--allow-private",
    "status": "--json",
    "compare": "--all --allow-incomplete --baseline --fail-on --json --junit --kind --markdown",
    "bots": "--json",
    "report": "--baseline --output -o",
    "why": "",
    "export": "--baseline --format --output --what -o",
    "reset": "--yes",
    "login": "--config --insecure --output --proxy --username -o",
    "doctor": "--config --install",
}


def test_commands_and_their_flags():
    commands = typer.main.get_command(build(list(COMMANDS))).commands
    found = {
        name: {flag for p in command.params for flag in p.opts if flag[0] == "-"} for name, command in commands.items()
    }

    assert found == {name: set(flags.split()) for name, flags in FLAGS.items()}


def test_public_names_and_keywords():
    names = "CrawlError End Facts Link Page Probe Queued Skipped Start compare crawl crawl_sync read_log"

    assert render_crawler.__all__ == names.split()
    assert set(CrawlOptions.__annotations__) == {*SPECS, "config"}


def pinned(section):
    return {name: words.split() for name, words in NAMES[section].items()}


@pytest.mark.parametrize(("section", "root"), [("log", Record), ("comparison", Comparison)])
def test_fields(section, root):
    types = msgspec.json.schema(root)["$defs"]

    assert {name: list(schema["properties"]) for name, schema in types.items()} == pinned(section)


def test_kinds_of_finding_and_their_severities():
    found = {}
    for kind, check in all_checks().items():
        found.setdefault(check.severity, set()).add(kind)

    assert found == {severity: set(kinds) for severity, kinds in pinned("kinds").items()}


@pytest.mark.parametrize("table", NAMES["columns"])
def test_columns_keep_their_order(cli, table):
    choice = ["--baseline", LOG] if table == "changes" else ["--what", table]
    cli("export", LOG, *choice, "-o", "table.csv")

    with open("table.csv", encoding="utf-8-sig") as file:
        assert next(csv.reader(file)) == pinned("columns")[table]


def test_keys_of_status_and_bots(cli):
    status = json.loads(cli("status", LOG, "--json").stdout)
    bots = json.loads(cli("bots", LOG, "--json").stdout)

    found = {"status": status, "bots": bots, "bot_names": bots["bots"], "one_bot": bots["bots"]["gptbot"]}
    assert {name: list(keys) for name, keys in found.items()} == pinned("json")


def test_tools_for_agents_and_their_arguments():
    tools = {name: method for name, method in vars(Tools).items() if not name.startswith("_")}

    found = {name: set(inspect.signature(method).parameters) - {"self", "context"} for name, method in tools.items()}
    assert found == {name: set(arguments) for name, arguments in pinned("mcp").items()}


def test_what_could_be_hashed_still_can():
    facts = render_crawler.Facts(title="Boots", structured_data=[{"@type": "Product"}])

    assert len({facts, facts, render_crawler.compare(LOG), render_crawler.compare(LOG)}) == 2
