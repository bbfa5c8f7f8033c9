"""What `bots`, `compare` and the report's first screen must not leave unsaid, and in which order."""

import re

import pytest
from reports.logs import facts, scripted, shell


@pytest.fixture
def closed_blog(new_log):
    log = new_log(sitemaps=True).robots("User-agent: *\nDisallow: /blog\nUser-agent: bingbot\nDisallow:")
    log.page("/", "/blog/1", "/blog/2").skip("/blog/1", "robots").skip("/blog/2", "robots")
    return log.listed("/", "/blog/2").end()


def test_urls_that_are_forbidden_to_the_crawl_and_a_bot_are_named_everywhere(closed_blog, run, texts):
    [first_screen] = texts(closed_blog, "#verdict")

    for text in (run("bots", closed_blog).out, run("compare", closed_blog).out, first_screen):
        assert re.search(r'keeps Googlebot, Applebot, .* out of 2 URLs .* "Disallow: /blog" \(line 2', text)
        assert "A sitemap lists 1 of them." in text
        assert ("--ignore-robots-txt" in text) == (text != first_screen)
    assert "None" not in first_screen and "Make robots.txt and the sitemap agree" in first_screen
    assert "No bot misses" not in texts(closed_blog, "#bots")[0]
    assert closed_blog.bots()["googlebot"]["/blog/1"] == "unknown"


def test_the_rows_count_them_as_kept_out_and_add_up_to_the_stated_total(closed_blog, run, texts):
    text = run("bots", closed_blog).out

    assert "of the 3 URLs (1 page, and 2 not loaded)" in text
    assert re.search(r"Google Search +yes +1 +2 +- +- +- +-\n.*Bing +yes +1 +- +- +- +- +2\n", text)
    assert texts(closed_blog, "#bots td[data-label='Kept out by robots.txt']") == ["2", "2", "0"]
    assert "Each row adds up to 3 URLs" in texts(closed_blog, "#bots")[0]


@pytest.mark.parametrize(
    ("rules", "headline"),
    [
        ("Disallow: /", "Googlebot can read nothing: 0 of 10 pages."),
        ("Disallow: /p", "Googlebot can read almost nothing: 1 of 10 pages."),
        ("Disallow: /p1", "Without JavaScript, all 10 pages can be found, and all can be read."),
    ],
)
def test_it_leads_if_googlebot_reads_next_to_nothing(new_log, run, texts, rules, headline):
    paths = [f"/p{number}" for number in range(9)]
    log = new_log().robots(f"User-agent: Googlebot\n{rules}").page("/", *paths).pages(*paths).end()

    assert texts(log, "#verdict h1") == run("compare", log).lines[:1] == [headline]
    assert headline in run("compare", log, "--markdown").out.replace("\\", "")


def test_forbidden_urls_count_towards_that_only_if_a_sitemap_lists_them(new_log, run):
    paths = [f"/cart?add={number}" for number in range(9)]
    log = new_log().robots("User-agent: *\nDisallow: /cart").page("/", *paths)
    for path in paths:
        log.skip(path, "robots")

    assert "almost nothing" not in run("compare", log).out
    assert "almost nothing: 1 of 10 pages" in run("compare", log.listed(*paths)).out


def test_a_search_bot_comes_before_a_training_bot_that_misses_more(new_log, texts):
    log = new_log().robots("User-agent: GPTBot\nDisallow: /\nUser-agent: OAI-SearchBot\nDisallow: /pricing")

    assert texts(log.page("/", "/pricing").page("/pricing"), "#first-tasks h3") == [
        "Let OAI-SearchBot read more of the site",
        "Let GPTBot read the site",
    ]


def test_a_dead_url_that_only_a_sitemap_lists_is_one_task_and_no_link(new_log, texts):
    log = new_log(sitemaps=True).robots().page("/").error("/team").listed("/team")

    assert log.severities("broken_link") == {"/team": "low"} and "/team" in log.found("sitemap_conflict")
    assert "no page links to it" in log.found("broken_link")["/team"]
    assert texts(log, "#first-tasks h3") == ["Fix the sitemap entries that cannot be indexed"]
    log.page("/", "/dead").error("/dead")
    assert "1 broken address, linked from 1 page" in texts(log, "#first-tasks li")[0]


def test_so_is_one_that_the_sitemap_reaches_by_a_redirect(new_log, texts):
    log = new_log(sitemaps=True).robots().page("/").redirect("/old", "/team").error("/team").listed("/old")

    assert texts(log, "#first-tasks h3") == ["Fix the sitemap entries that cannot be indexed"]


def test_a_soft_404_that_only_a_sitemap_lists_is_one_task(new_log, texts):
    view = {"served": facts("missing"), "live": facts("missing"), "view_hash": "missing"}
    log = new_log(sitemaps=True).robots().probe(status=200, **view).page("/").page("/old", **view).listed("/old")

    assert texts(log, "#first-tasks h3") == ["Fix the soft 404s"]


def test_an_all_clear_says_what_the_bots_are_for(new_log, run, texts):
    log = new_log().robots().page("/")

    assert "ChatGPT" in run("bots", log).out and "ChatGPT" in texts(log, ".affected")[0]


@pytest.mark.parametrize("sitemaps", [False, True])
def test_a_sitemap_that_was_not_read_is_mentioned(new_log, run, sitemaps):
    log = new_log(sitemaps=sitemaps).robots("Sitemap: https://shop.test/sitemap.xml").page("/")

    assert ("Add --sitemaps" in run("compare", log).out) is not sitemaps


def test_the_numbers_of_the_findings_add_up(new_log, run):
    log = new_log().page("/", scripted("/a"), scripted("/b"), **shell("/"))
    text = run("compare", log.page("/a", **shell("/a")).page("/b", **shell("/b"))).out

    assert re.search(r"5 findings with 1 cause\n +high +2 .*, and 3 related findings\n +2 pages: ", text)


def test_the_command_for_the_report_keeps_the_baseline(new_log, run):
    old = new_log(name="old.jsonl").page("/")

    text = run("compare", new_log().page("/", "/dead").error("/dead"), "--baseline", old).out

    assert "render-crawl report log.jsonl --baseline old.jsonl" in text


def test_prerendering_is_not_promised_to_help_a_page_that_crashes(new_log, run):
    blank = facts("shell", words=0, main_words=0, h1=None)
    log = new_log().robots().page("/", "/crash").page("/crash", served=blank, js_errors=["Uncaught TypeError"]).end()

    assert log.bots()["gptbot"]["/crash"] == "content"
    assert "Prerender" not in run("bots", log).out


def test_the_verdict_says_what_a_sitemap_changes(new_log, run):
    helpful = new_log(sitemaps=True).page("/", scripted("/a"), scripted("/b")).pages("/a", "/b").listed("/a").end()
    assert "A sitemap leads bots to 1 of the pages that only JavaScript links to" in run("compare", helpful).out

    elsewhere = "https://www.other.test/a"
    useless = new_log(sitemaps=True).page("/").skip(elsewhere, "scope").listed(elsewhere).end()
    assert "only URLs outside the scope, as on https://www.other.test" in run("compare", useless).out


def test_names_keep_their_capitals_in_a_task(new_log, texts):
    log = new_log().page("/", js_errors=["Uncaught TypeError"]).end()

    assert "Fix the JavaScript errors" in texts(log, "body")[0]


def test_a_count_of_hidden_pages_says_how_it_differs_from_the_verdict(new_log, run, texts):
    view = {"served": facts("missing"), "live": facts("missing"), "view_hash": "missing"}
    log = new_log().probe(status=200, **view).page("/", scripted("/a"), scripted("/gone"))
    log.page("/a").page("/gone", **view).end()

    result = run("compare", log, "--fail-on", "js_only_page,soft_404", code=3)

    assert "1 of 2 pages cannot be found" in result.out
    assert "Gate failed: 2 js_only_page (1 page and 1 soft 404), 1 soft_404." in result.err
    for options in ([], ["--markdown"]):
        assert ": 2 (1 page and 1 soft 404)" in run("compare", log, "--kind", "js_only_page", *options).out
    assert "Pages that cannot be found without JavaScript (1 page and 1 soft 404)" in texts(log, "#causes h3")


@pytest.mark.parametrize(
    ("robots_txt", "path", "whom"),
    [
        ("", "/#/a", None),
        ("User-agent: *\nDisallow: /a", "/a", None),
        ("User-agent: *\nDisallow: /sitemap.xml", "/a", None),
        ("User-agent: GPTBot\nUser-agent: CCBot\nDisallow: /a", "/a", "OAI-SearchBot, ClaudeBot and PerplexityBot"),
    ],
)
def test_a_sitemap_helps_only_the_bots_that_can_use_its_entry(new_log, run, texts, robots_txt, path, whom):
    log = new_log(sitemaps=True).robots(robots_txt).page("/", scripted(path)).page(path).listed(path).end()

    assert re.findall("A sitemap leads (.*) to 1 of", run("compare", log).out) == ([whom] if whom else [])
    assert ("The sitemap still leads" in texts(log, ".figures")[0]) == bool(whom)


def test_a_route_without_a_file_is_said_to_need_spa_wherever_it_is_called_broken(new_log, run, texts):
    def folder(path="/route", loaded="browser", **options):
        return new_log(**{"from_folder": True, **options}).page("/", path, loaded=loaded).error(path).end()

    for options in ([], ["--kind", "broken_link"], ["--markdown"]):
        assert "crawl with --spa" in run("compare", folder(), *options).out.replace("\\", "")
    assert "no file for 1 address, such as /route" in texts(folder(), "#verdict")[0]
    assert "--spa" in texts(folder(), "#for-operator")[0]
    for log in (folder(spa=True), folder(from_folder=False), folder("/a.pdf"), folder(loaded="http")):
        assert "--spa" not in run("compare", log).out
