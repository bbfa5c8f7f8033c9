import json
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import msgspec
import pytest
from reports.logs import facts, scripted, unverified

from render_crawler._analysis.check_registry import all_checks
from render_crawler._model.records import ShorterPath, StartMoved

ROOT = Path(__file__).parents[2]
NASTY = "\x1b[2J\u202e<b>|`x`\n[a](b)"


@pytest.fixture
def shop(new_log):
    log = new_log().page("/", "/about", "/dead", scripted("/catalog")).page("/about", scripted("/catalog"))
    return log.page("/catalog", "/boots").page("/boots").error("/dead").end()


def test_the_text_leads_with_the_verdict_and_the_best_fix(run, shop):
    lines = run("compare", shop).lines

    assert lines[0] == "Without JavaScript, 2 of 4 pages cannot be found, and 0 cannot be read."
    assert "  1. Put the link / → /catalog in the served HTML: 2 more pages (JavaScript adds it on 2 pages)" in lines
    assert lines[lines.index("3 findings with 2 causes") + 1].split() == [
        "high",
        "1",
        "Broken",
        "links",
        "(broken_link)",
    ]


def test_json_is_the_python_result(run, shop):
    printed = json.loads(run("compare", shop, "--json").out)

    assert list(printed) == ["complete", "reach", "links", "fixes", "findings", "content", "not_checked"]
    assert printed["fixes"] == [{"from": shop.url("/"), "to": shop.url("/catalog"), "unlocks": 2}]
    assert printed == json.loads(msgspec.json.encode(shop.compare()))


def test_script_redirects_and_hash_routes_get_advice_of_their_own(run, new_log):
    log = new_log().redirect("/", "/en/", by_script=True).page("/en/", scripted("/en/#/a")).page("/en/#/a")

    out = run("compare", log).out

    assert "Make the redirect / → /en/ an HTTP redirect: 1 more page" in out
    assert "Switch the router from hash routes to paths, and prerender them: 1 page" in out


def test_kind_lists_every_finding_of_that_kind(run, new_log):
    paths = [f"/{n}" for n in range(30)]
    log = new_log().page("/", "/dead", *map(scripted, paths)).pages(*paths).error("/dead")

    listed = run("compare", log, "--kind", "js_only_page")
    findings = json.loads(run("compare", log, "--kind", "broken_link", "--json").out)["findings"]

    assert [line.split()[0] for line in listed.lines if line.startswith("  ")] == [log.url(path) for path in paths]
    assert all_checks()["js_only_page"].mend in listed.out
    assert [finding["url"] for finding in findings] == [log.url("/dead")]


def test_shortcuts_and_unsettled_pages_are_owned_up_to(run, new_log):
    log = new_log(mode="auto").page("/", "/a", "/b", settled=False).page("/a", unverified("/"), live=None)

    out = run("compare", log.page("/b", loaded="route")).out

    for words in ("1 page loaded without", "1 page loaded by in-app", "1 page had not", "1 not verified"):
        assert words in out


def test_a_static_crawl_gives_no_verdict_on_scripts(run, new_log):
    log = new_log(mode="static").page("/", unverified("/"), live=None)

    assert "cannot say what depends on it" in run("compare", log).lines[0]


def test_the_gate_fails_on_its_kinds_alone(run, shop):
    assert (
        "Gate failed: 1 broken_link.\n  broken_link: /dead"
        in run("compare", shop, "--fail-on", "broken_link,js_error", code=3).err
    )
    assert "Gate passed" in run("compare", shop, "--fail-on", "js_error", "--fail-on", "soft_404").err
    assert "no new findings" in run("compare", shop, "--fail-on", "broken_link", "--baseline", shop).err


def test_the_gate_does_not_pass_an_incomplete_crawl_unless_told_to(run, shop):
    gate = "compare", shop.queue("/more"), "--fail-on", "js_error"

    refused = run(*gate, "--junit", "out.xml", code=1)

    assert "--allow-incomplete" in refused.err
    assert "Provisional" in refused.out
    assert ET.parse("out.xml").getroot().get("errors") == "1"
    assert "provisional" in run(*gate, "--allow-incomplete").err


@pytest.mark.parametrize(
    ("options", "kind", "remedy"),
    [
        ({"mode": "static"}, "js_only_page", "--mode static"),
        ({"mode": "auto"}, "js_error", "--mode render"),
        ({}, "orphan", "--sitemaps"),
        ({}, "sitemap_conflict", "--sitemaps"),
        ({}, "page_lost", "--baseline"),
        ({"mode": "auto"}, "failed_request", "--mode render"),
        ({}, "broken_asset", "--check assets"),
        ({"check": ["assets"]}, "broken_anchor", "--check anchors"),
        ({"sitemaps": True}, "sitemap_conflict", "no sitemap lists"),
        ({"check": ["all"]}, "broken_external_link", "stopped before"),
        ({"ignore_robots_txt": True}, "blocked_resource", "--ignore-robots-txt"),
    ],
)
def test_the_gate_refuses_a_kind_that_the_log_cannot_judge(run, new_log, options, kind, remedy):
    log = new_log(**options).page("/", live=None)

    assert remedy in run("compare", log, "--fail-on", kind, "--allow-incomplete", code=2).err


def test_the_gate_does_not_pass_a_crawl_whose_last_checks_were_cut_short(run, new_log):
    for log in (new_log(check=["canonicals"]).page("/").end("interrupted"), new_log().page("/").end("max_time")):
        assert "cut short" in run("compare", log, "--fail-on", "canonical_invalid,soft_404", code=1).err


def test_a_finding_that_has_got_worse_is_new(run, new_log):
    old = new_log(name="old.jsonl").page("/", live=facts(canonical="https://shop.test/"))
    new = new_log().page(
        "/", served=facts(canonical="https://shop.test/"), live=facts(canonical="https://other.test/a")
    )

    run("compare", new, "--baseline", old, "--fail-on", "canonical_changed", code=3)
    run("compare", old, "--baseline", new, "--fail-on", "canonical_changed")


def test_the_gate_fails_even_if_nobody_reads_the_output(start, shop):
    process = start("compare", shop.write(), "--fail-on", "broken_link", stdout=subprocess.PIPE)
    process.stdout.close()

    assert process.wait() == 3


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--fail-on", "broken_links"], "Did you mean broken_link?"),
        (["--fail-on", ""], "no kind"),
        (["--kind", "x"], "js_only_page"),
        (["--json", "--markdown"], "Drop one"),
        (["--baseline", "nowhere.jsonl"], "no log at nowhere.jsonl"),
        (["--junit", "log.jsonl"], "left alone"),
        (["--junit", "."], "is a folder"),
    ],
)
def test_a_bad_option_gets_one_sentence(run, shop, arguments, words):
    done = run("compare", shop, *arguments, code=2)

    assert words in done.err
    assert done.out == ""


@pytest.mark.parametrize("command", ["compare", "report"])
def test_a_log_without_pages_or_with_damage_gets_no_verdict(run, new_log, log, command):
    log.touch()
    assert "is empty" in run(command, log, code=2).err
    assert "no page that loaded" in run(command, new_log().error("/"), code=2).err
    log.write_bytes(new_log().page("/").write().read_bytes() + b"{oops\n")
    assert "line 4" in run(command, log, code=2).err


@pytest.mark.parametrize("command", [["compare"], ["status"], ["export"], ["why", "/boots"], ["report", "-o", "-"]])
def test_records_that_only_steer_the_crawl_change_no_output(run, shop, command):
    name, *arguments = command
    before = run(name, shop, *arguments).out

    shop.add(ShorterPath(target=shop.url("/boots"), depth=1))
    shop.add(StartMoved(start_url=shop.url("/"), moved_to="https://www.shop.test/"))

    assert run(name, shop, *arguments).out == before


def test_junit_has_a_failure_for_each_finding(run, shop):
    run("compare", shop, "--junit", "out/junit.xml")

    root = ET.parse("out/junit.xml").getroot()
    failed = [case.get("name") for case in root.iter("testcase") if case.find("failure") is not None]
    assert failed == ["/dead", "/catalog", "/boots"]
    assert (root.get("failures"), root.get("skipped")) == ("3", str(len(shop.compare().not_checked)))


def test_junit_has_what_the_common_schemas_require(run, shop):
    run("compare", shop.queue("/more"), "--fail-on", "js_error", "--junit", "out.xml", code=1)

    suites = ET.parse("out.xml").findall("testsuite")
    assert [suite.get("id") for suite in suites] == ["0", "1"]
    for suite in suites:
        assert set("name package tests failures errors skipped time hostname".split()) < set(suite.attrib)
        assert suite.get("timestamp") == "2026-01-05T10:00:00"
        assert [child.tag for child in suite] == ["properties", "testcase", "system-out", "system-err"]
        assert set(suite.find("testcase").attrib) == {"name", "classname", "time"}
    assert suites[1].find("testcase/error").get("type")


def test_page_text_stays_text_in_every_format(run, new_log):
    log = new_log().page("/", js_errors=[NASTY])

    text, markdown = run("compare", log, "--junit", "out.xml").out, run("compare", log, "--markdown").out
    printed = run("compare", log, "--json").out

    assert not {"\x1b", "\u202e"} & set(text + markdown + printed)
    assert "| `/` | `` \ufffd[2J\ufffd<b>\\|`x` [a](b) `` |" in markdown
    assert json.loads(printed)["findings"][0]["detail"] == NASTY
    assert "<b>" in ET.parse("out.xml").find(".//failure").get("message")


def test_the_example_shop_shows_what_its_readme_says(cli, log):
    cli(ROOT / "examples/shop", "-o", log)

    result = json.loads(cli("compare", log, "--json").stdout)

    assert [(fix["to"].split("/", 3)[3], fix["unlocks"]) for fix in result["fixes"][:2]] == [
        ("journal/", 6),
        ("catalog", 4),
    ]
    kinds = "broken_link js_only_page js_only_content js_error script_redirect title_changed h1_changed"
    assert {finding["kind"] for finding in result["findings"]} == set(kinds.split())


@pytest.mark.parametrize("form", [[], ["--json"], ["--markdown"], ["--kind", "broken_link"]])
def test_every_form_says_that_a_trap_was_cut(run, new_log, form):
    log = new_log().page("/", "/calendar").skip("/calendar", "trap").end()

    done = run("compare", log, *form)

    assert "left out 1 URL as part of a trap" in done.out + done.err


def test_a_gate_that_passes_still_names_the_trap(run, new_log):
    log = new_log().page("/", "/calendar").skip("/calendar", "trap").end()

    assert "as part of a trap, such as /calendar" in run("compare", log, "--fail-on", "broken_link").err
