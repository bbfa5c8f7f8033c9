"""What the HTML report says, as far as that shows without a browser."""

import base64
import os
import re
from pathlib import Path

import pytest
from reports.logs import facts, scripted, shell
from selectolax.lexbor import LexborHTMLParser

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._model.bots import BOTS
from render_crawler._output.html.data import screenshots
from render_crawler._output.html.readable_urls import readable_url, with_readable_urls
from render_crawler._output.html.sections import sections_of

OLD_LOG = Path(__file__).parents[1] / "promises/format-1.jsonl"
PNG_START = b"\x89PNG\r\n\x1a\n"


@pytest.fixture
def shop(new_log):
    products = [f"/p/{number}" for number in range(30)]
    log = new_log().robots().page("/", "/help/faq", "/dead", scripted("/p/")).page("/help/faq").error("/dead")
    return log.page("/p/", *products).pages(*products)


def test_broken_links_are_among_the_first_three_things_however_few(texts, new_log):
    log = new_log().page("/", "/dead", *(scripted(f"/{name}/") for name in "abcd")).error("/dead")
    for name in "abcd":
        log.page(f"/{name}/", f"/{name}/1").page(f"/{name}/1")

    assert texts(log, "#first-tasks h3") == [
        "Put the link from the home page to /a/ in the served HTML",
        "Put the link from the home page to /b/ in the served HTML",
        "Fix the broken links",
    ]


def test_a_shell_gets_one_task_which_explains_prerendering(texts, new_log):
    [task] = texts(new_log().page("/", **shell("/", title="Drawn")), "#first-tasks li")

    assert task.startswith("Prerender the home page") and "To prerender a page is to" in task


def test_all_routes_to_prerender_are_one_task(texts, new_log):
    log = new_log().page("/", scripted("/a/1"), scripted("/plain"), **shell("/")).page("/a/1", **shell("/a/1"))

    [task] = texts(log.page("/plain"), "#first-tasks li")

    assert task.startswith("Prerender the pages that are served empty 2 pages can then be read")
    assert "They are on the way to 1 more page." in task


def test_a_site_that_search_is_kept_from_gets_no_all_clear(texts, new_log):
    log = new_log().robots("User-agent: Googlebot\nDisallow: /p").page("/", "/p1", "/p2").pages("/p1", "/p2")

    assert texts(log, "#verdict h1")[0].endswith("But robots.txt keeps Googlebot and Applebot from 2 pages.")


def test_one_rule_for_several_bots_is_one_task_that_names_them_all(texts, new_log):
    log = new_log().robots("User-agent: GPTBot\nUser-agent: OAI-SearchBot\nDisallow: /").page("/")

    assert texts(log, "#first-tasks h3") == ["Let GPTBot and OAI-SearchBot read the site"]


def test_a_baseline_shows_what_each_bot_has_lost_and_gained(texts, new_log):
    old = new_log(name="old.jsonl", origin="https://staging.test").robots().page("/", scripted("/a")).page("/a")
    log = new_log().robots("User-agent: GPTBot\nDisallow: /").page("/", "/a", "/new").pages("/a", "/new")

    assert texts(log, ".for-bots", "--baseline", old) == [
        "1 page can no longer be read by GPTBot.",
        "1 more page can now be read by OAI-SearchBot, ClaudeBot, PerplexityBot and CCBot.",
    ]


def test_a_link_that_an_unfinished_crawl_has_not_met_is_no_loss_for_a_bot(texts, new_log):
    old = new_log(name="old.jsonl").robots().page("/", scripted("/a"), "/b").page("/b", "/a").page("/a")
    log = new_log().robots().page("/", scripted("/a"), "/b").page("/a").queue("/b")

    assert texts(log, ".for-bots", "--baseline", old) == []


def test_doubts_about_a_baseline_stand_with_its_numbers(texts, shop, new_log):
    paths = [f"/other/{number}" for number in range(20)]
    old = new_log(name="old.jsonl").page("/", *paths).pages(*paths).queue("/later")

    other_site, incomplete = texts(shop, "#changes .note", "--baseline", old)

    assert "Is it of the same site?" in other_site and "is incomplete" in incomplete


def test_a_page_that_only_the_sitemap_shows_to_bots_is_explained(texts, new_log):
    log = new_log(sitemaps=True).robots().queue("/a", via="sitemap").page("/", scripted("/a")).page("/a")

    assert "The sitemap still leads it to 1 page." in texts(log, ".figure")[0]


@pytest.mark.parametrize(("agent", "position"), [("Googlebot", 0), ("GPTBot", 2)])
def test_a_rule_against_search_comes_first_and_one_against_an_ai_crawler_last(texts, shop, agent, position):
    shop.robots(f"User-agent: {agent}\nDisallow: /")

    assert agent in texts(shop, "#first-tasks h3")[position]


def test_the_change_that_helps_bots_names_the_home_page(texts, shop):
    [change] = texts(shop, "#bots li")

    assert "Put the links that JavaScript adds to the home page in its served HTML. 31 more pages" in change


def test_a_clean_site_gets_no_task(texts, new_log):
    log = new_log().robots().page("/")

    assert texts(log, "#first-tasks p") == ["This crawl found nothing to fix. See what it did not check."]
    assert texts(log, "#causes h2") == ["No findings"]


@pytest.mark.parametrize(
    ("reason", "words"),
    [
        ("max_pages", "limit of pages"),
        ("max_time", "time limit"),
        ("interrupted", "was interrupted"),
        ("finished", "ran to its end"),
        (None, "still running"),
    ],
)
def test_an_unfinished_crawl_says_why_it_stopped(texts, shop, reason, words):
    shop.queue("/later")
    if reason:
        shop.end(reason)

    [note] = texts(shop, "#verdict .note")

    assert words in note and "1 URL still queued" in note and "up or down" in note


@pytest.mark.parametrize("is_old", [False, True], ids=["today", "release-0.1.0"])
def test_the_numbers_are_those_of_bots_and_compare(texts, run, shop, is_old):
    shop.robots("User-agent: CCBot\nDisallow: /help").queue("/later")
    log = OLD_LOG if is_old else shop

    rows = zip(
        texts(log, "#bots table:first-of-type tbody th"), texts(log, "#bots table:first-of-type tbody tr"), strict=True
    )
    reported = {name: row.removeprefix(name).lower().split() for name, row in rows}
    printed = [re.split("  +", line.replace(" -", " 0").strip()) for line in run("bots", log).lines[4 : 4 + len(BOTS)]]
    for title, _use, *figures in printed:
        assert [cells for name, cells in reported.items() if title in name] == [figures]
    compared = run("compare", log).lines
    assert texts(log, "#verdict h1") == compared[:1]
    assert texts(log, "#causes h2")[0] in compared


def test_a_log_of_the_first_release_says_what_was_not_checked(texts):
    notes = " ".join(texts(OLD_LOG, "#verdict .note, .affected li, #causes > p"))

    assert "An earlier release read these pages" in notes
    assert "Applebot: this crawl cannot tell about 22 pages" in notes
    assert "Not checked: text removed by JavaScript" in notes


def test_one_idea_has_one_term(texts, shop):
    [summary] = texts(shop.page("/app", **shell("/app")), "#summary")

    assert "cannot be found without JavaScript" in summary
    assert re.findall("needs scripts|hidden|only with JavaScript|unreached|crawler", summary, re.IGNORECASE) == []


def test_each_advice_shows_its_commands_and_footnote(texts, new_log):
    log = new_log(from_folder=True).page("/", scripted("/#/a"), **shell("/")).page("/#/a")

    notes = " ".join(texts(log, ".fix-list > p, #for-operator li"))

    assert "Bots ignore what follows the #, so no link can lead them there." in notes
    assert "To write them all: render-crawl prerender ./dist" in notes
    assert "render-crawl inspect ./dist /" in notes


def test_the_pages_of_fixes_beyond_the_limit_open_as_one_list(texts, new_log):
    paths = [f"/{number}" for number in range(503)]
    log = new_log().page("/", *map(scripted, paths)).pages(*paths)

    assert texts(log, ".fix-list summary, .fix-list details > p") == ["And 498 more", "The last 3 are for 3 pages."]


def test_a_screenshot_must_be_a_png_beside_the_log_and_fit_the_limits(run, new_log, monkeypatch, tmp_path):
    monkeypatch.setattr(screenshots, "MOST_MEGABYTES_IN_ALL", 3)
    contents = {
        "large.png": PNG_START + bytes(2_000_000),
        "notes.txt": b"private",
        "first.png": PNG_START + bytes(1_600_000),
        "second.png": PNG_START + bytes(1_600_000),
        "small.png": PNG_START + b"small",
    }
    for name, content in contents.items():
        Path(name).write_bytes(content)
    names = [*contents, str(tmp_path / "small.png"), f"../{tmp_path.name}/small.png"]
    log = new_log().page("/", *(f"/{number}" for number in range(len(names))))
    for number, name in enumerate(names):
        log.page(f"/{number}", files={"screenshot": name})

    report = LexborHTMLParser(run("report", log, "-o", "-").out)

    embedded = [base64.b64decode(node.text()) for node in report.css("script[type='image/png']")]
    assert embedded == [contents["first.png"], contents["small.png"]]


@pytest.mark.parametrize(
    ("url", "readable"),
    [
        ("/caf%C3%A9/a%20b?q=%E6%97%A5", "/café/a b?q=日"),
        ("https://xn--mnchen-3ya.example:8443/", "https://münchen.example:8443/"),
        ("/a%2Fb%3F%25", "/a%2Fb%3F%25"),
        ("/latin-%E9", "/latin-%E9"),
        ("/reversed-%E2%80%AE", "/reversed-%E2%80%AE"),
    ],
)
def test_addresses_are_decoded_where_that_hides_nothing(url, readable):
    assert readable_url(url) == readable


def test_quoted_text_is_not_decoded():
    assert with_readable_urls('/caf%C3%A9 has "/caf%C3%A9"') == '/café has "/caf%C3%A9"'


def test_control_characters_do_not_reach_the_file(run, new_log):
    path = "/a\u202e/b"
    log = new_log().page("/", scripted(path), served=facts(title="Big\nsale\x1b[2J\u202e")).page(path)

    html = run("report", log, "-o", "-").out

    assert "<strong>Big sale\ufffd[2J\ufffd</strong>" in html
    assert not {"\x1b", "\u202e"} & set(html)


@pytest.mark.parametrize("command", ["status", "compare", "export"])
def test_only_the_report_loads_the_template_engine(cli, shop, command):
    imports = cli(command, shop.write(), env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr

    assert "msgspec" in imports
    assert "jinja2" not in imports


def test_a_large_site_has_few_tiles_and_keeps_a_small_section_in_trouble(texts, new_log):
    paths = [f"/{section}/{number}" for section in range(40) for number in range(1000 if section == 0 else 20)]
    log = new_log().page("/", *paths, scripted("/z/1")).pages(*paths, "/z/1")

    legend, *tiles = texts(log, "#sections .legend, .tile")

    assert "Each square is up to 5 pages." in legend
    assert (len(tiles), tiles[0]) == (18, "/z/ 1 page 1 cannot be found")


def test_sections_look_inside_a_folder_that_holds_nearly_everything(new_log):
    paths = [f"/en/{name}{n}" for name in ("blog/", "docs/", "item?id=") for n in range(4)]

    sections = sections_of(CrawlIndex(new_log().pages("/", "/en/blog", *paths).write()))

    assert [(name, len(nodes)) for name, nodes in sections] == [
        ("/en/blog/", 5),
        ("/en/docs/", 4),
        ("/en/item?…", 4),
        ("/", 1),
    ]


def test_the_default_name_replaces_a_report_but_no_other_file(run, shop):
    run("report", shop)
    run("report", shop)
    Path("log.html").write_text("my page")

    assert "-o" in run("report", shop, code=2).err
    assert Path("log.html").read_text() == "my page"
