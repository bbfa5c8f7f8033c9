"""--as and -A without a browser, and the robots.txt in the log."""

import pytest
from support.results import verdicts_by_bot
from support.site import html, plain, redirect, scripted

from render_crawler import CrawlError, crawl_sync
from render_crawler._model.version import __version__

AS_GPTBOT = "Mozilla/5.0 (compatible; GPTBot/1.1; +https://openai.com/gptbot)"


def test_it_has_the_bots_rules_and_name_and_no_scripts_cookies_or_referrer(site, log, cli, result):
    site["/robots.txt"] = plain("User-agent: GPTBot\nDisallow: /paid\nUser-agent: *\nDisallow: /free")
    site["/"] = html("/paid", "/free", "/gate", "/closed", script="link('/scripted')", headers={"Set-Cookie": "seen=1"})
    site["/gate"] = lambda visit: html() if visit.headers["Cookie"] else redirect("/gate", Set_Cookie="in=1")
    site |= {"/free": html(), "/closed": plain("No bots", 403)}

    told = cli(site.url(), "--as", "GPTBot", "-o", log).stderr

    assert result().ok == {"/", "/free"}
    assert f"Crawled as GPTBot. The server turned it away from 1 URL, such as {site.url('/closed')}" in told
    for visit in site.visits:
        assert "GPTBot" in visit.headers["User-Agent"]
        assert visit.headers["User-Agent"].endswith(f" render-crawl/{__version__}")
        assert not visit.headers["Cookie"] and not visit.headers["Referer"]


@pytest.mark.parametrize(("rules", "words"), [("Disallow: /", r"robots.txt \(Disallow: /\)"), ("", "status 403")])
def test_a_site_that_shuts_the_bot_out_is_told_as_such(site, crawl, rules, words):
    site["/robots.txt"] = plain(f"User-agent: ClaudeBot\n{rules}")
    site["/"] = plain("No bots", 403)

    with pytest.raises(CrawlError, match=f"ClaudeBot is shut out: .*{words}"):
        crawl(as_="claudebot")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"as_": "yandex"}, "--as must be one of googlebot"),
        ({"as_": "gptbot", "mode": "render"}, "GPTBot runs no JavaScript"),
        ({"as_": "gptbot", "wait": 1}, "--wait needs a browser, but --as gptbot uses none"),
        ({"as_": "googlebot", "click": True}, "--as and --click contradict"),
        ({"as_": "googlebot", "user_agent": "Other"}, "--as and --user-agent contradict"),
        ({"as_": "googlebot", "robots_agent": "bingbot"}, "--as and --robots-agent contradict"),
    ],
)
def test_what_a_bot_would_not_do_is_refused(site, options, words):
    with pytest.raises(CrawlError, match=words):
        crawl_sync(site.url(), **options)


def test_it_is_a_key_of_a_named_config_and_one_log_holds_one_bot(site, crawl, cli, tmp_path):
    site |= {"/": html("/a", "/b"), "/a": html(), "/b": scripted()}
    (tmp_path / "playwright.config.toml").write_text('[crawl]\nas = "CCBot"')

    assert "sets as, which a config file that was merely found" in cli(site.url(), code=2).stderr
    crawl(config="playwright.config.toml")
    assert site.asked("/")[0].headers["User-Agent"].startswith("CCBot")
    with pytest.raises(CrawlError, match="another setting of --as"):
        crawl(as_="gptbot", retry_failed=True)


@pytest.mark.parametrize(
    ("agent", "options", "is_told"),
    [(AS_GPTBOT, [], True), (AS_GPTBOT, ["--robots-agent", "GPTBot"], False), ("ClaudeBot/1.0", [], False)],
)
def test_a_user_agent_that_names_a_bot_with_other_rules_is_pointed_out(site, cli, agent, options, is_told):
    site |= {"/": html(), "/robots.txt": plain("User-agent: GPTBot\nDisallow: /paid")}

    assert ("pass --as" in cli(site.url(), "--mode", "static", "-A", agent, *options).stderr) is is_told


def test_the_log_holds_the_directives_on_their_lines_even_if_they_are_ignored(site, crawl, log):
    site["/robots.txt"] = plain("# Ours\r\nuser-agent : *  # all\r\n\r\nDisalow: /café\r\n<p>junk")
    site |= {"/": html("/café"), "/caf%C3%A9": html()}

    [record] = crawl(ignore_robots_txt=True).of("robots_txt")

    assert (record.origin, record.text) == (site.origin, "\nUser-agent: *\n\nDisallow: /caf%C3%A9")
    assert verdicts_by_bot(log, site.origin)["ccbot"] == {"/": "readable", "/caf%C3%A9": "robots"}


def test_a_page_that_demands_a_cookie_is_unknown_and_so_is_what_lies_behind_it(site, crawl, log):
    site["/"] = lambda visit: html("/a") if visit.headers["Cookie"] else redirect("/gate", Set_Cookie="in=1")
    site |= {"/gate": redirect("/"), "/a": html()}

    crawl(mode="static")

    assert verdicts_by_bot(log, site.origin)["gptbot"] == {"/": "unknown", "/a": "unknown"}
