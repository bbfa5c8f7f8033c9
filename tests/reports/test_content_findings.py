"""Findings and the verdict on what scripts do to the main text."""

import pytest
from reports.logs import facts, old_facts, scripted, shell

from render_crawler._model.audit import Audit
from render_crawler._model.records import Link


def rewritten(log, path="/", *, served, live, added=0, removed=0, gone="Boots need wax", document="served"):
    audit = Audit(words_added=added, words_removed=removed, text_added=("Oops",), text_removed=(gone,))
    return log.page(path, served=facts(document, main_words=served), live=facts(path, main_words=live), audit=audit)


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({"served": 0, "live": 3, "added": 3}, [("js_only_content", "medium")]),
        ({"served": 300, "live": 300, "added": 300, "removed": 300}, [("js_only_content", "medium")]),
        ({"served": 30, "live": 70, "added": 40}, [("js_only_content", "medium")]),
        ({"served": 400, "live": 600, "added": 200}, [("js_only_content", "low")]),
        ({"served": 5, "live": 11, "added": 6}, []),
        ({"served": 5000, "live": 5300, "added": 300}, []),
        ({"served": 600, "live": 3, "added": 3, "removed": 600}, [("content_removed", "high")]),
        ({"served": 600, "live": 0, "removed": 600}, [("content_removed", "high")]),
        ({"served": 600, "live": 400, "removed": 200}, []),
        ({"served": 8, "live": 0, "removed": 8}, []),
        ({"served": 40, "live": 0, "removed": 40, "gone": "This map needs JavaScript"}, []),
    ],
)
def test_the_main_text_is_judged_by_how_much_of_it_changes(new_log, counts, expected):
    result = rewritten(new_log(), **counts).compare()

    assert [(finding.kind, finding.severity) for finding in result.findings] == expected
    assert bool(result.content.scripted) == (expected == [("js_only_content", "medium")])


@pytest.mark.parametrize(
    ("served", "live", "kind"),
    [
        ({}, {"title": "Page not found | Shop"}, "content_removed"),
        ({}, {"h1": "Something went wrong"}, "content_removed"),
        ({}, {"h1": "Boots"}, "js_only_content"),
        ({}, {"h1": "What a 404 means", "main_words": 150}, "js_only_content"),
        ({"h1": "What a 404 means"}, {"h1": "What a 404 means"}, "js_only_content"),
        ({"main_words": 40}, {"h1": "What a 404 means"}, "js_only_content"),
    ],
)
def test_a_wordy_error_view_is_not_taken_for_the_pages_text(new_log, run, served, live, kind):
    served, live = facts("served", **{"main_words": 130, **served}), facts("live", **{"main_words": 80, **live})
    audit = Audit(words_added=live.main_words, words_removed=served.main_words)
    log = new_log().page("/", served=served, live=live, audit=audit)

    assert {finding.kind for finding in log.compare().findings} & {"content_removed", "js_only_content"} == {kind}
    assert ("Prerender" in run("compare", log).out) == (kind == "js_only_content")
    assert ("JavaScript takes most of it away" in run("why", log, "/").out) == (kind == "content_removed")


def test_the_samples_are_shown(new_log):
    log = rewritten(new_log(), served=600, live=1, added=1, removed=600)

    assert log.found("content_removed") == {
        "/": 'JavaScript removes 600 of 600 words and writes "Oops"; the removed text includes "Boots need wax"'
    }


def test_one_long_fallback_for_many_short_views_is_a_shell(new_log):
    log = new_log()
    for path in ("/", "/a", "/b"):
        rewritten(log, path, served=200, live=10, added=10, removed=200)

    assert {finding.kind for finding in log.compare().findings} == {"js_only_content"}


@pytest.mark.parametrize(
    ("before", "after", "found"),
    [(0, 30, True), (400, 700, True), (0, 5, False), (200, 260, False), (5000, 5300, False)],
)
def test_a_page_that_the_first_release_read_is_judged_by_its_word_counts(new_log, before, after, found):
    log = new_log().page("/", served=old_facts(words=before), live=old_facts(words=after))

    assert bool(log.found("js_only_content")) is found


def test_the_verdict_gives_the_pages_that_cannot_be_found_and_those_that_cannot_be_read(run, new_log):
    def verdict(log):
        return run("compare", log).lines[0]

    log = new_log().page("/", "/a").page("/a")
    assert verdict(log) == "Without JavaScript, all 2 pages can be found, and all can be read."
    assert verdict(log.page("/a", **shell("/a"))).endswith("all 2 pages can be found, but 1 cannot be read.")
    assert verdict(log.page("/", scripted("/a"))).endswith("1 of 2 pages cannot be found, and 1 cannot be read.")


def test_an_empty_page_gets_no_all_clear(run, new_log):
    verdict = run("compare", new_log().page("/", served=facts(words=0, main_words=0))).lines[0]

    assert "can be read" not in verdict
    assert verdict.endswith("but there is no text to read. No main text was found on 1 page, even with JavaScript: /")


def test_each_route_to_prerender_comes_after_the_one_that_leads_to_it(run, new_log):
    products = [f"/product/{number}" for number in range(30)]
    posts = [f"/blog/{name}" for name in "abcde"]
    log = new_log().page("/", *map(scripted, ["/catalog/", *posts]), **shell("/"))
    log.page("/catalog/", *map(scripted, products), **shell("/catalog/"))
    for path in (*products, *posts):
        log.page(path, **shell(path))

    steps = [line.strip() for line in run("compare", log).lines if line[3:5] == ". "]

    assert steps == [
        "1. Prerender /: 1 page (on the way to 36 more pages)",
        "2. Prerender /catalog/: 1 page (on the way to 30 more pages)",
        "3. Prerender /product/*: 30 pages",
        "4. Prerender /blog/*: 5 pages",
    ]


def test_a_shell_whose_scripts_crash_is_not_said_to_have_its_text_served(run, new_log):
    log = new_log().page("/", served=facts(words=9, main_words=1), js_errors=["Boom"])

    assert log.compare().content.served == ()
    assert "can be read" not in run("compare", log).lines[0]


def test_a_crash_on_every_address_makes_no_soft_404s(new_log):
    crashed = {"view_hash": "crash", "live": facts("crash", words=3, main_words=3)}
    log = new_log().probe(status=200, served=facts("missing"), **crashed)
    for path in ("/", "/a"):
        log.page(path, "/a", served=facts(path), audit=Audit(words_added=3, words_removed=100), **crashed)

    assert [finding.kind for finding in log.compare().findings] == ["content_removed"] * 2


@pytest.mark.parametrize(
    ("paths", "options", "line"),
    [
        (
            ["/", "/a"],
            {"from_folder": True},
            "  To write them all:  render-crawl prerender ./dist -o prerendered",
        ),
        (
            ["/", "/a?id=1"],
            {"from_folder": True, "base_url": "https://shop.test/"},
            "  To write those without a query:  render-crawl prerender ./dist -o prerendered --base-url https://shop.test/",
        ),
        (["/", "/a"], {}, None),
    ],
)
def test_advice_to_prerender_a_build_folder_names_the_command(run, new_log, paths, options, line):
    log = new_log(**options)
    for path in paths:
        log.page(path, *map(scripted, paths), **shell(path))

    lines = run("compare", log).lines

    assert "Prerender these routes: they are served as empty shells" in lines
    assert next((each for each in lines if "render-crawl prerender" in each), None) == line


@pytest.mark.parametrize(("refresh_to", "is_a_redirect"), [("/start", True), ("/no-javascript", False)])
def test_a_page_that_sends_everybody_to_one_place_needs_no_javascript(run, new_log, refresh_to, is_a_redirect):
    refresh = Link(refresh_to, "", static=True, rendered=True, via="redirect")
    log = new_log().robots().page("/", refresh, "/other", final_url="/start", **shell("/", words=200))
    log.pages(refresh_to, "/other")

    assert (log.found("js_only_content") == {}) is is_a_redirect
    assert ("Prerender" not in run("compare", log).out) is is_a_redirect
    assert log.bots()["gptbot"]["/"] == ("readable" if is_a_redirect else "content")
