"""Crawls with --as or --strict-robots, in which pages show nothing."""

import pytest
from reports.logs import ORIGIN, facts

from render_crawler._extract.hashing import digest
from render_crawler._model.audit import Audit, ForbiddenRequest

RENDERERS = ("googlebot", "bingbot", "applebot")
EMPTY = facts("empty", words=0, main_words=0)
MENU_AND_NOTICE = facts("notice", words=40, main_words=8)
WORDY_ERROR = facts("apology", h1="Page not found", words=110, main_words=80)


def app(log, shown=EMPTY, live=None, path="/static/app.js", bots=RENDERERS, stops_scripts=True):
    """Each address shows the same, since robots.txt refuses a request."""
    url = ORIGIN + path
    request = ForbiddenRequest(url=url, bots=bots, line="Disallow: /static/", stops_scripts=stops_scripts)
    audit = Audit(
        forbidden_to_bots=(request,),
        blocked_for_google={url: request.line} if "googlebot" in bots else {},
        words_added=live.main_words if live else 0,
    )
    view = {"served": shown, "live": live or shown, "view_hash": digest("") if shown is EMPTY else "notice"}
    log.robots("User-agent: *\nDisallow: /static/").probe(status=200, **view)
    for page in ("/", "/a", "/b"):
        log.page(page, blocked=[url], audit=audit, **view)
    return log.listed("/a", "/b").end()


@pytest.mark.parametrize("stops_scripts", [True, False], ids=["script", "data"])
@pytest.mark.parametrize("as_", ["googlebot", None])
def test_the_refusal_is_the_one_cause(new_log, run, texts, as_, stops_scripts):
    log = app(new_log(as_=as_, strict_robots=True, sitemaps=True), stops_scripts=stops_scripts)

    comparison = log.compare()

    assert {(each.kind, each.severity) for each in comparison.findings} == {("blocked_resource", "high")}
    assert {"soft_404", "orphan"} <= comparison.not_checked.keys()
    assert set(log.bots()["googlebot"].values()) == {"content"}
    headline, example, *_ = run("compare", log).lines
    assert headline == "Googlebot can read nothing: 0 of 3 pages." and "Disallow: /static/" in example
    first_task, *_ = texts(log, "#first-tasks li")
    assert "Up to 3 more pages" in first_task and "Disallow: /static/" in first_task


def test_a_refusal_of_the_crawl_alone_is_not_held_against_a_bot(new_log, run):
    log = app(new_log(strict_robots=True), bots=("bingbot",))

    assert [log.bots()[bot]["/a"] for bot in ("googlebot", "bingbot", "gptbot")] == ["unknown", "content", "content"]
    assert run("compare", log).out.startswith("3 pages stayed blank, and robots.txt forbids")


@pytest.mark.parametrize("live", [None, WORDY_ERROR], ids=["notice", "wordy error"])
def test_pages_that_all_show_a_notice_are_no_copies_and_not_known_to_be_readable(new_log, live):
    log = app(new_log(as_="googlebot", strict_robots=True), shown=MENU_AND_NOTICE, live=live, stops_scripts=False)

    assert log.found("soft_404") == log.found("duplicate") == {}
    assert "may look missing only because robots.txt" in log.compare().not_checked["soft_404"]
    assert set(log.bots()["googlebot"].values()) == {"unknown"}


def test_a_refused_style_sheet_or_a_request_that_was_sent_hides_no_soft_404(new_log):
    assert "/a" in app(new_log(strict_robots=True), path="/static/app.css").found("soft_404")
    assert "/a" in app(new_log()).found("soft_404")


def test_a_bot_without_scripts_misses_the_empty_shell_that_it_was_served(new_log, run, texts):
    log = new_log(as_="oai-searchbot", mode="static").robots().page("/", "/short", served=EMPTY, live=None)
    log.page("/short", served=facts("short", main_words=30), live=None).end()

    assert log.bots()["oai-searchbot"] == {"/": "content", "/short": "unknown"}
    assert "It was served 1 page with JavaScript but no text." in run("compare", log).out
    assert "under 50 words were served on 1 page, such as /short" in run("bots", log).out
    assert "Prerender the 1 page" in texts(log, "#first-tasks li")[0]


def test_a_served_page_that_a_refusal_turns_into_not_found_is_no_soft_404(new_log, run):
    url = f"{ORIGIN}/data/boots.json"
    audit = Audit(forbidden_to_bots=(ForbiddenRequest(url=url, bots=RENDERERS, line="Disallow: /data/"),))
    gone = facts("gone", title="Page not found", robots="noindex", words=8, main_words=8)
    log = new_log(as_="googlebot", strict_robots=True).robots("User-agent: *\nDisallow: /data/").page("/", "/boots")
    log.page("/boots", served=facts("boots", words=100, main_words=100), live=gone, blocked=[url], audit=audit).end()

    said = run("bots", log).out

    assert "of the 2 pages" in said and "soft 404" not in said
    assert log.bots()["googlebot"]["/boots"] == "unknown"


@pytest.mark.parametrize("words", [8, 80])
def test_text_that_is_lost_after_a_refusal_is_missed_only_by_the_bots_that_are_refused_too(new_log, run, words):
    url = f"{ORIGIN}/data/boots.json"
    request = ForbiddenRequest(url=url, bots=("bingbot",), line="Disallow: /data/")
    audit = Audit(forbidden_to_bots=(request,), words_added=words, words_removed=100)
    gone = facts("gone", title="Page not found", robots="noindex", main_words=words)
    log = new_log(strict_robots=True).robots()
    log.page("/", served=facts("boots", main_words=100), live=gone, blocked=[url], audit=audit).end()

    assert [log.bots()[bot]["/"] for bot in ("googlebot", "bingbot", "gptbot")] == ["unknown", "content", "readable"]
    assert log.found("content_removed")["/"].endswith("robots.txt forbade a request such as /data/boots.json")
    assert "Disallow: /data/" in run("why", log, "/").out


def test_the_rule_that_turns_served_pages_into_errors_is_the_change_that_helps_most(new_log, run):
    urls = [f"{ORIGIN}/data/{name}.json" for name in ("stock", "boots")]
    requests = tuple(ForbiddenRequest(url=url, bots=RENDERERS, line="Disallow: /data/") for url in urls)
    audit = Audit(forbidden_to_bots=requests, words_added=80, words_removed=100)
    gone = facts("gone", title="Page not found", robots="noindex", main_words=80)
    log = new_log(as_="googlebot", strict_robots=True).robots("User-agent: *\nDisallow: /data/").page("/", "/boots")
    log.page("/boots", served=facts("boots", main_words=100), live=gone, blocked=urls, audit=audit).end()

    assert "Up to 1 more page can then be read: /boots" in run("bots", log).out
    assert "needs a request such as /data/stock.json" in run("why", log, "/boots").out
