"""`bots`, on logs that are written without a crawl."""

import json
import re

from reports.logs import facts, scripted, served, shell
from support.bot_sites import RUNS_SCRIPTS, BotSite

from render_crawler._model.audit import Audit, ForbiddenRequest
from render_crawler._model.records import Link

RENDERERS = ("googlebot", "bingbot", "applebot")
LINKS = {
    "served": served,
    "scripted": scripted,
    "data": scripted,
    "scroll": lambda url: scripted(url, via="scroll"),
    "nofollow": lambda url: Link(url, "on", True, True, "anchor", rel="nofollow"),
    "nofollow added": lambda url: Link(url, "on", True, True, "anchor", rel="nofollow", nofollow_changed=True),
    "nofollow lifted": lambda url: Link(url, "on", True, True, "anchor", nofollow_changed=True),
}


def log_of(site, log):
    log.robots(site.robots_txt)
    for path in sorted(site.crawled()):
        spec = site.pages[path]
        if spec.redirect_to:
            log.redirect(path, spec.redirect_to)
            continue
        as_served, after_scripts = (
            ", ".join(f"{agent}: {rule}".removeprefix("robots: ") for agent, rule in rules)
            for rules in (spec.served_rules, spec.served_rules + spec.scripted_rules)
        )
        added = 0 if spec.text == "served" else 100
        from_data = tuple(log.url(target) for target, sort in spec.links.items() if sort == "data")
        forbidden = tuple(
            ForbiddenRequest(
                url=log.url(f"/api{path}"), bots=(bot,), line=line, holds_text=bool(added), holds_links=from_data
            )
            for bot in RENDERERS
            if from_data and (line := site.forbidding_line(bot, f"/api{path}"))
        )
        log.page(
            path,
            *(LINKS[sort](target) for target, sort in spec.links.items()),
            served=facts(f"served {path}", robots=as_served, main_words=100 - added),
            live=facts(path, robots=after_scripts),
            audit=Audit(words_added=added, forbidden_to_bots=forbidden),
        )
    return log.listed(*site.sitemap).end()


def test_every_verdict_is_that_of_a_brute_force_oracle(new_log):
    seen = set()
    for seed in range(120):
        site = BotSite(seed, size=20)
        expected = {bot: site.verdicts(bot) for bot in RUNS_SCRIPTS}

        assert log_of(site, new_log()).bots() == expected, seed
        seen.update(expected["googlebot"].values())
    assert seen >= {"readable", "robots", "links", "noindex", "content"}


def test_the_gain_of_taking_a_line_away_is_what_the_oracle_finds_without_it(new_log, run):
    checked = 0
    for seed in range(40):
        site = BotSite(seed, size=20)
        log = log_of(site, new_log())
        text = run("bots", log).out
        run("why", log, sorted(site.crawled())[-1])
        if advice := re.search(
            r'GPTBot.*:\n +(?:Remove|Change) "Disallow: (\S+)" .* for (.*?)\).*\n +(\d+) more', text
        ):
            before = list(site.verdicts("gptbot").values()).count("readable")
            site.groups["*" if advice[2] == "all bots" else "gptbot"].remove((False, advice[1]))
            assert list(site.verdicts("gptbot").values()).count("readable") - before == int(advice[3]), seed
            checked += 1
    assert checked >= 3


def test_the_table_the_advice_and_the_line(new_log, run):
    log = new_log().robots("\nUser-agent: GPTBot\nDisallow: /paid")
    log.page("/", "/paid", "/free", scripted("/menu")).page("/paid", "/behind").pages("/free", "/menu", "/behind").end()

    text = run("bots", log).out

    assert re.search(r"Googlebot +Google Search +yes +5 +- +- +- +- +-\n", text)
    assert re.search(r"GPTBot +OpenAI's training +no +2 +1 +2 +- +- +-\n", text)
    assert 'For GPTBot:\n    Change "Disallow: /paid" (line 3 of /robots.txt, for GPTBot) to a bare' in text
    assert "2 more pages can then be read: /paid, /behind" in text
    assert (
        "For OAI-SearchBot, ClaudeBot, PerplexityBot and CCBot:\n    Put the links that JavaScript adds to / " in text
    )
    assert "5 for Googlebot, bingbot and Applebot; 2 for GPTBot; 4 for OAI-SearchBot," in run("compare", log).out
    assert "2 for GPTBot" in run("compare", log, "--markdown").out
    why = run("why", log, "/behind").out
    assert 'Missed by GPTBot: the way there leads through /paid, which "Disallow: /paid" (line 3' in why
    assert "the link / → /menu needs JavaScript" in run("why", log, "/menu").out


def test_a_line_is_named_even_where_scripts_are_a_second_reason(new_log, run):
    log = new_log().robots("User-agent: GPTBot\nDisallow: /").page("/", scripted("/a"), **shell("/"))
    log.page("/a", **shell("/a")).end()

    text = run("bots", log).out

    assert re.search(r'For GPTBot:\n +Change "Disallow: /".*\n +That removes one obstacle for 2', text)
    assert re.search(r"CCBot:\n +Prerender the 2 pages .*\n +2 more pages", text)
    assert "render-crawl inspect https://shop.test/\n" in run("compare", log).out


def test_no_way_is_advised_to_a_page_that_is_kept_from_search_anyway(new_log, run):
    log = new_log().robots().page("/", LINKS["nofollow"]("/?reply=1"), LINKS["nofollow"]("/?print=1"))
    log.page("/?reply=1", served=facts("reply", robots="noindex"))
    log.page("/?print=1", served=facts("print", canonical=log.url("/"))).end()

    assert log.bots()["googlebot"]["/?reply=1"] == "links"
    assert "helps most" not in run("bots", log).out


def test_what_the_crawl_did_not_load_is_unknown(new_log, run):
    log = new_log().robots("User-agent: *\nDisallow: /private\nUser-agent: bingbot\nDisallow:")
    log.page("/", "/private", "/later", "/slow", "/guarded", "/gone", "https://else.test/")
    log.skip("/private", "robots").queue("/later").failure("/slow", "timeout").error("/guarded", 403).error("/gone")
    log.skip("https://else.test/", "scope").end("max_pages")

    unknown = dict.fromkeys(("/private", "/later", "/slow", "/guarded"), "unknown")
    assert log.bots() == {bot: {"/": "readable", **unknown} for bot in RUNS_SCRIPTS}
    as_json = run("bots", log, "--json")
    assert json.loads(as_json.out)["complete"] is False
    assert "Provisional" in as_json.err and "Some are open to bingbot" in as_json.err
    assert "Unknown for bingbot: the crawl itself" in run("why", log, "/private").out


def test_a_site_that_forbids_the_crawl_everything_still_gets_an_answer(new_log, run):
    log = new_log().robots("User-agent: *\nDisallow: /\nUser-agent: Googlebot\nAllow: /").skip("/", "robots").end()

    assert re.search("open to Googlebot and Applebot.* crawl with --ignore-robots-txt", run("bots", log).out)


def test_without_robots_txt_in_the_log_no_page_is_called_readable(new_log, run):
    log = new_log().page("/", "/a", scripted("/b")).page("/a", **shell("/a")).page("/b").end()

    assert log.bots()["gptbot"] == {"/": "unknown", "/a": "content", "/b": "links"}
    assert set(log.bots()["googlebot"].values()) == {"unknown"}
    assert "lacks the robots.txt" in run("bots", log).out
    assert "bots" not in run("compare", log).out.replace("robots", "")


def test_a_static_crawl_judges_only_what_needs_no_scripts(new_log, run):
    log = new_log(mode="static").robots()
    log.page("/", "/shell", "/plain", LINKS["nofollow"]("/ad"), served=facts("/"), live=None)
    log.page("/shell", served=facts("shell", main_words=2), live=None).pages("/plain", "/ad").end()

    assert log.bots()["gptbot"] == {"/": "readable", "/shell": "unknown", "/plain": "readable", "/ad": "links"}
    assert log.bots()["bingbot"] == {"/": "unknown", "/shell": "unknown", "/plain": "readable", "/ad": "unknown"}
    assert "The crawl ran no JavaScript" in run("bots", log).out


def test_no_bot_gets_past_a_hash_or_a_status_of_404(new_log, run):
    routes = new_log().robots().page("/", scripted("/#/a"), "/other#/b").page("/#/a", "/c").pages("/c", "/other").end()
    refused = new_log(name="404.jsonl").robots().page("/", "/a").page("/a", "/b", status=404).page("/b").end()

    assert routes.bots()["googlebot"] == {"/": "readable", "/#/a": "links", "/c": "links", "/other": "readable"}
    assert "from hash routes to paths" in run("bots", routes).out
    assert refused.bots()["googlebot"] == {"/": "readable", "/a": "content", "/b": "links"}
    assert "status 200 in place of 404" in run("bots", refused).out


def test_a_line_is_only_to_be_taken_away_if_its_group_keeps_another(new_log, run):
    log = new_log().robots(
        "User-agent: GPTBot\nDisallow: /a\nCrawl-delay: 1\nUser-agent: CCBot\nDisallow: /a\nAllow: /b"
    )
    text = run("bots", log.page("/", "/a").page("/a").end()).out

    assert re.search(r'For GPTBot:\n +Change "Disallow: /a" .* to a bare "Disallow:"', text)
    assert re.search(r'For CCBot:\n +Remove "Disallow: /a"', text)


def test_a_crawl_as_one_bot_says_nothing_of_what_another_is_shown(new_log):
    log = new_log(as_="bingbot").robots("User-agent: CCBot\nDisallow: /").page("/").end()

    assert [log.bots()[bot]["/"] for bot in ("bingbot", "gptbot", "ccbot")] == ["readable", "unknown", "robots"]


def test_a_forbidden_sitemap_and_an_error_view_leave_a_page_unknown(new_log):
    log = new_log(sitemaps=True).robots("User-agent: GPTBot\nDisallow: /*.xml$").page("/", "/down").page("/listed")
    error_view = shell("/down", words=25) | {"audit": Audit(words_added=25, failed_requests={"/api": "status 500"})}
    table = log.page("/down", **error_view).listed("/listed").end().bots()

    assert (table["gptbot"]["/listed"], table["ccbot"]["/listed"]) == ("unknown", "readable")
    assert table["googlebot"]["/down"] == "unknown"


def test_what_the_verdict_readable_rests_on_is_said(new_log, run):
    request = ForbiddenRequest(url="https://shop.test/api", bots=("googlebot",), line="Disallow: /api")
    log = new_log(mode="auto").robots().page("/", "/a", audit=Audit(forbidden_to_bots=(request,)))
    log.page("/a", served=facts("/a"), live=None).end()

    text = run("bots", log).out
    assert "For Googlebot, 1 readable page must do without" in text and "1 page loaded without JavaScript" in text
    assert "unless it shows an error or sets noindex without /api" in run("why", log, "/").out
    assert "--mode auto did not run its JavaScript" in run("why", log, "/a").out


def test_text_from_the_site_stays_text(new_log, run):
    log = new_log().robots("User-agent: CCBot\nDisallow: /a*\x1b[2J\nDisallow: /a").page("/", "/a\x1b[2J")
    log.page("/a\x1b[2J").end()

    assert "\x1b" not in run("bots", log).out + run("why", log, "/a\x1b[2J").out


def test_a_line_for_several_bots_is_advised_once_even_if_they_gain_different_pages(new_log, run, texts):
    log = new_log().robots("User-agent: bingbot\nUser-agent: GPTBot\nUser-agent: CCBot\nDisallow: /a\nAllow: /x")
    log.page("/", "/a").page("/a", scripted("/b")).page("/b").end()
    advice = 'Remove "Disallow: /a" (line 4 of /robots.txt, for bingbot, GPTBot and CCBot)'

    text = run("bots", log).out

    assert text.count("Disallow: /a") == 1 and f"For bingbot, GPTBot and CCBot:\n    {advice}" in text
    assert "bingbot: 2 more pages can then be read" in text and "GPTBot and CCBot: 1 more page can" in text
    [item] = [each for each in texts(log, "#bots li") if "Disallow: /a" in each]
    assert advice in item and "GPTBot and CCBot: 1 more page" in item


def test_the_way_ends_at_the_link_that_is_surely_lost_and_not_at_one_in_doubt(new_log, run):
    log = new_log().robots("User-agent: Googlebot\nDisallow: /api/")

    def page(path, target, lost_links):
        request = ForbiddenRequest(
            url=log.url("/api/list"),
            bots=("googlebot",),
            line="Disallow: /api/",
            holds_text=True,
            holds_links=lost_links,
        )
        audit = Audit(words_added=100, forbidden_to_bots=(request,))
        log.page(path, LINKS["data"](target), served=facts("shell", main_words=0), live=facts(path), audit=audit)

    page("/", "/list", ())
    page("/list", "/item", (log.url("/item"),))
    log.page("/item").end()

    assert "Googlebot: the link /list → /item needs /api/list" in " ".join(run("why", log, "/item").out.split())


def test_a_forbidden_answer_is_not_said_to_hold_all_of_the_text(new_log, run):
    log = new_log().robots("User-agent: Googlebot\nDisallow: /api/")
    request = ForbiddenRequest(url=log.url("/api/list"), bots=("googlebot",), line="Disallow: /api/", holds_text=True)
    audit = Audit(words_added=100, forbidden_to_bots=(request,))
    log.page("/", served=facts("shell", main_words=0), live=facts("home"), audit=audit).end()

    said = " ".join(run("bots", log).out.split())

    assert said.startswith("Googlebot can read nothing in full: 0 of 1 page.") and "or a part of it, needs" in said
