"""Logs that the releases themselves wrote. Only their origins were replaced, and they must never be changed."""

import json
from pathlib import Path

import jsonschema
import msgspec
import pytest

from render_crawler import compare, read_log

RELEASE_0_1 = Path(__file__).with_name("format-1.jsonl")
RELEASE_0_2 = Path(__file__).with_name("format-1-release-0.2.0.jsonl")
each_release = pytest.mark.parametrize("released", [RELEASE_0_1, RELEASE_0_2], ids=["0.1.0", "0.2.0"])


def holds_all_of(read, written):
    """A later release may add fields, at any depth."""
    if isinstance(written, dict):
        return all(key in read and holds_all_of(read[key], value) for key, value in written.items())
    if isinstance(written, list):
        return len(read) == len(written) and all(map(holds_all_of, read, written))
    return read == written


@each_release
def test_every_field_of_every_record_is_read(released):
    read = [json.loads(msgspec.json.encode(record)) for record in read_log(released)]
    written = [json.loads(line) for line in released.read_bytes().splitlines()]

    assert holds_all_of(read, written)


@each_release
def test_it_matches_the_published_schema(released):
    schema = json.loads((Path(__file__).parents[2] / "docs/log.schema.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)

    assert all(validator.is_valid(json.loads(line)) for line in released.read_bytes().splitlines())
    assert not validator.is_valid({"type": "page", "url": 1})


@each_release
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["status", "--json"], '"ok":'),
        (["compare"], "cannot be found"),
        (["bots"], "GPTBot"),
        (["export"], "https://fernway.example/catalog\t"),
        (["why", "https://fernway.example/catalog"], "only with JavaScript"),
        (["report", "-o", "report.html"], "report.html"),
    ],
)
def test_every_reader_opens_it(cli, released, arguments, words):
    done = cli(arguments[0], released, *arguments[1:])
    assert words in done.stdout + done.stderr


def test_the_log_of_0_1_0_keeps_its_results(cli):
    assert {record.type for record in read_log(RELEASE_0_1)} == {"start", "queued", "skipped", "page", "probe", "end"}
    assert len(compare(RELEASE_0_1).reach.render) == 16
    assert '"ok":22' in cli("status", RELEASE_0_1, "--json").stdout
    assert "16 of 22 pages" in cli("compare", RELEASE_0_1).stdout


def test_the_log_of_0_2_0_keeps_its_results(cli):
    kinds = """broken_link js_only_page js_only_content blocked_resource failed_request js_error broken_asset orphan
        title_changed hreflang_invalid broken_anchor h1_changed"""
    bots = json.loads(cli("bots", RELEASE_0_2, "--json").stdout)["bots"]

    assert {finding.kind for finding in compare(RELEASE_0_2).findings} == set(kinds.split())
    assert bots["gptbot"]["missed"] == {
        "https://fernway.example/about": "robots",
        "https://fernway.example/catalog": "links",
    }
    assert bots["googlebot"]["missed"] == {"https://fernway.example/catalog": "content"}


def test_a_crawl_continues_the_log_of_0_1_0(site, crawl, log):
    lines = RELEASE_0_1.read_text("utf-8").replace("https://fernway.example", site.origin).splitlines(keepends=True)
    log.write_text("".join(lines[: len(lines) // 2]), "utf-8")
    site.otherwise = site["/robots.txt"]

    result = crawl()

    assert (len(result.of("start")), result.reason, result.queued) == (2, "finished", set())
    assert "/" in result.ok and not site.asked("/")


def test_a_crawl_continues_the_log_of_0_2_0(site, new_site, crawl, log):
    entrance = new_site()
    text = RELEASE_0_2.read_text("utf-8").replace("https://fernway.example", site.origin)
    lines = text.replace("https://www.fernway.example", entrance.origin).splitlines(keepends=True)
    good_pages = [number for number, line in enumerate(lines) if json.loads(line).get("outcome") == "ok"]
    log.write_text("".join(lines[: good_pages[0] + 1]), "utf-8")
    Path("width.js").write_text("() => innerWidth")

    result = crawl(entrance.url(), extract={"price": ".price"}, eval=["width.js"], capture=["/api/boot"])

    assert (len(result.of("start")), result.reason, result.queued) == (2, "finished", set())
    assert "/" in result.ok and not site.asked("/") and site.asked("/catalog")


def test_the_log_of_0_1_0_is_never_clean_of_a_kind_that_needs_newer_facts(cli):
    kinds = """content_removed hreflang_changed structured_data_changed preview_changed nofollow_changed
        canonical_conflict canonical_invalid hreflang_invalid structured_data_invalid sitemap_conflict failed_request"""
    result = compare(RELEASE_0_1)

    assert {kind for kind, reason in result.not_checked.items() if "earlier release" in reason} == set(kinds.split())
    assert "js_only_content" in {finding.kind for finding in result.findings}
    assert "--fresh" in cli("compare", RELEASE_0_1, "--fail-on", "content_removed", code=2).stderr
