"""What has been released stays. These lists may only grow."""

import json
from pathlib import Path

import jsonschema
import pytest
import typer

import render_crawler
from render_crawler import compare, read_log
from render_crawler._api.keywords import CrawlOptions
from render_crawler._cli.app import COMMANDS, build
from render_crawler._model.options import SPECS

FIXTURE = Path(__file__).with_name("format-1.jsonl")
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


def test_a_format_1_log_opens_whole():
    records = list(read_log(FIXTURE))

    assert len(records) == len(FIXTURE.read_bytes().splitlines())
    assert {record.type for record in records} == {"start", "queued", "skipped", "page", "probe", "end"}
    assert len(compare(FIXTURE).reach.render) == 16


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["status", "--json"], '"ok":22'),
        (["compare"], "16 of 22 pages"),
        (["export"], "https://fernway.example/catalog\t"),
        (["why", "https://fernway.example/catalog"], "https://fernway.example/"),
        (["report", "-o", "report.html"], "report.html"),
    ],
)
def test_every_reader_opens_it(cli, arguments, words):
    done = cli(arguments[0], FIXTURE, *arguments[1:])
    assert words in done.stdout + done.stderr


def test_a_crawl_continues_it(site, crawl, log):
    lines = FIXTURE.read_text("utf-8").replace("https://fernway.example", site.origin).splitlines(keepends=True)
    log.write_text("".join(lines[: len(lines) // 2]), "utf-8")
    site.otherwise = site["/robots.txt"]

    result = crawl()

    assert (len(result.of("start")), result.reason, result.queued) == (2, "finished", set())
    assert "/" in result.ok and not site.asked("/")


def test_it_matches_the_published_schema():
    schema = json.loads((Path(__file__).parents[2] / "docs/log.schema.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)

    assert all(validator.is_valid(json.loads(line)) for line in FIXTURE.read_bytes().splitlines())
    assert not validator.is_valid({"type": "page", "url": 1})


def test_a_format_1_log_is_never_clean_of_a_kind_that_needs_newer_facts(cli):
    kinds = """content_removed hreflang_changed structured_data_changed preview_changed nofollow_changed
        canonical_conflict canonical_invalid hreflang_invalid structured_data_invalid sitemap_conflict failed_request"""
    result = compare(FIXTURE)

    assert {kind for kind, reason in result.not_checked.items() if "earlier release" in reason} == set(kinds.split())
    assert "js_only_content" in {finding.kind for finding in result.findings}
    assert "--fresh" in cli("compare", FIXTURE, "--fail-on", "content_removed", code=2).stderr


def test_what_could_be_hashed_still_can():
    facts = render_crawler.Facts(title="Boots", structured_data=[{"@type": "Product"}])

    assert len({facts, facts, compare(FIXTURE), compare(FIXTURE)}) == 2
