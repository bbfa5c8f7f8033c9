import json

import pytest
from msgspec.structs import replace
from reports.logs import facts, scripted, served


@pytest.fixture
def shop(new_log):
    log = new_log().page("/", scripted("/catalog", "Catalog"), served("/help", "Help"), scripted("/faq", "FAQ"))
    log.page("/catalog", served("/old", "Boots"), "/private").redirect("/old", "/boots").page("/help", "/faq")
    return log.pages("/boots", "/faq").skip("/private", "robots", "Disallow: /private")


@pytest.mark.parametrize("address", ["https://shop.test/boots", "/boots", "boots", "shop.test/boots?utm_source=x#top"])
def test_why_shows_each_link_and_whether_it_needs_scripts(run, shop, address):
    assert run("why", shop, address).lines == [
        "https://shop.test/boots",
        'Loaded with status 200, titled "A page".',
        "It can be reached only with JavaScript.",
        "",
        "The shortest such chain has 3 steps:",
        "  https://shop.test/  (start URL)",
        '  → /catalog  "Catalog" (needs JavaScript)',
        '  → /old  "Boots" (in the served HTML)',
        "  → /boots  (redirect with status 301)",
    ]


def test_why_shows_both_chains_where_scripts_offer_a_shortcut(run, shop):
    steps = [line.strip() for line in run("why", shop, "/faq").lines if "→" in line]

    assert steps == [
        '→ /help  "Help" (in the served HTML)',
        '→ /faq  "on" (in the served HTML)',
        '→ /faq  "FAQ" (needs JavaScript)',
    ]


def test_why_names_the_rule_that_refused_a_url(run, shop):
    assert "robots.txt forbids it: Disallow: /private" in run("why", shop, "/private").out


def test_why_offers_near_matches_for_a_url_that_was_never_seen(run, shop):
    lines = run("why", shop, "/Catalog/").lines

    assert "never seen" in lines[0]
    assert lines[-2:] == ["Near matches:", "  https://shop.test/catalog"]


def test_why_explains_start_sitemap_and_waiting_urls(run, shop):
    shop.queue("/alone", via="sitemap")

    assert "It is a start URL." in run("why", shop, "/").lines
    assert run("why", shop, "/alone").lines[1:] == [
        "Queued, and not loaded yet. Continue the crawl to load it.",
        "A sitemap lists it, but no chain of links leads to it from a start URL.",
    ]


def test_why_refuses_what_is_no_address(run, shop):
    assert "not an address" in run("why", shop, "http://[", code=2).err


def test_status_counts_each_url_once_by_its_last_record(run, shop):
    shop.queue("/faq").failure("/x", "dns").queue("/x").error("/x").failure("/y", "timeout")

    counts = json.loads(run("status", shop, "--json").out)

    assert counts == {"ok": 4, "redirect": 1, "http_error": 1, "not_html": 0, "failed": 1, "queued": 1, "skipped": 1}


def test_status_says_how_the_last_run_ended(run, shop):
    assert "running, or was killed" in run("status", shop).lines[-1]
    lines = run("status", shop.end("max_pages")).lines
    assert "--max-pages" in lines[-1]
    assert "  1 skipped (robots: 1)" in lines


def test_status_of_an_empty_log_is_all_zeros(run, log):
    log.touch()

    assert set(json.loads(run("status", log, "--json").out).values()) == {0}
    assert "empty" in run("status", log).out


@pytest.mark.parametrize(
    ("before", "after", "sentence"),
    [
        ("noindex", "noindex", "It is noindex."),
        (None, "googlebot: none", "It is nofollow for googlebot with JavaScript."),
        ("noindex", None, "It is noindex as served, until JavaScript removes that."),
    ],
)
def test_why_names_the_robots_rules(run, new_log, before, after, sentence):
    log = new_log().page("/", served=facts(robots=before), live=facts(robots=after))

    assert sentence in run("why", log, "/").lines


def test_why_names_nofollow_on_the_way_and_how_an_address_redirects(run, new_log):
    log = new_log().page("/", replace(served("/a"), rel="ugc"), "/old", "/js")
    log.page("/a", "/b", served=facts(robots="nofollow")).page("/b")
    log.redirect("/old", "/").redirect("/js", "/", by_script=True)

    assert run("why", log, "/b").lines[-2:] == [
        '  → /a  "on" (in the served HTML, nofollow)',
        '  → /b  "on" (in the served HTML, on a nofollow page)',
    ]
    assert "with status 301." in run("why", log, "/old").out
    assert "by JavaScript, after status 200." in run("why", log, "/js").out
