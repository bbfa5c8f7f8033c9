"""Traps on a real server. `test_generated_sites.py` has many more shapes, without the network."""

import random
import secrets
from urllib.parse import urlencode

import pytest
from support.site import Answer, html, redirect

from render_crawler._frontier import session_ids, trap_regions


def number(visit):
    return int(visit.target.rpartition("=")[2].rpartition("/")[2])


def words(seed):
    pick = random.Random(seed)
    return " ".join("".join(pick.choices("abcdefghij", k=7)) for _ in range(8))


def empty_pager(visit):
    return html(f"/list?page={number(visit) + 1}", body=f"Page {number(visit)}: no results")


@pytest.fixture
def small_budget(monkeypatch):
    """Twenty pages, and no samples beyond them."""
    monkeypatch.setattr(trap_regions, "PAGES_OF_A_KIND", 20)
    monkeypatch.setattr(trap_regions, "PAGES_IN_ALL", 40)
    monkeypatch.setattr(trap_regions.Region, "takes_as_sample", lambda region: False)


def test_an_empty_pager_ends_after_200_pages_and_every_report_says_so(site, cli, log, result, tmp_path):
    site["/"], site.otherwise = html("/list?page=0"), empty_pager
    junit = tmp_path / "junit.xml"

    summary = cli(site.url(), "--mode", "static", "-o", log).stderr
    gate = cli("compare", log, "--fail-on", "broken_link", "--junit", junit)

    [(skipped, reason)] = result().skipped.items()
    assert 200 < len(result().ok) < 220 and reason == "trap"
    assert f"Trap at {site.url(skipped)} (page after page showed nothing new)" in summary
    for report in (gate.stdout, gate.stderr, junit.read_text()):
        assert f"left out 1 URL as part of a trap, such as {skipped}" in report


SHAPES = {
    "branching-path": ("/a/", html("one/", "two/", "three/", "four/")),
    "growing-path-with-new-text": ("/a/", lambda v: html("more/", body=words(v.path))),
    "nested-query": ("/login", lambda v: html("/login?" + urlencode({"next": v.target}), body=words(v.target))),
    "redirects": ("/hop/0", lambda v: redirect(f"/hop/{number(v) + 1}")),
}


@pytest.mark.parametrize("name", SHAPES)
def test_the_trap_ends_by_itself(site, crawl, small_budget, name):
    entrance, site.otherwise = SHAPES[name]
    site["/"] = html(entrance)

    result = crawl(max_pages=300)

    assert result.reason == "finished" and "trap" in result.skipped.values()


LONG_TEXT = "".join(f"<p>{words(line)}" for line in range(60))


def test_a_trap_of_long_pages_ends(site, crawl, small_budget):
    site["/"] = html("/list?page=0")
    site.otherwise = lambda visit: html(f"/list?page={number(visit) + 1}", body=LONG_TEXT)

    result = crawl(max_pages=100)

    assert len(result.ok) < 40 and "trap" in result.skipped.values()


def test_long_pages_that_differ_in_one_line_are_all_new(site, crawl, small_budget):
    site["/"] = html("/list?page=0")
    site.otherwise = lambda v: html(f"/list?page={number(v) + 1}", body=f"{LONG_TEXT}<p>{words(v.target)}")

    result = crawl(max_pages=100)

    assert len(result.ok) == 100 and not any(page.nothing_new for page in result.of("page"))


def test_include_and_no_traps_override_the_verdict(site, crawl, small_budget):
    site["/"], site.otherwise = html("/list?page=0"), empty_pager

    assert len(crawl().ok) < 35
    assert len(crawl(include="/list", max_pages=40).ok) == 40
    assert len(crawl(no_traps=True, max_pages=50).ok) == 50


def test_each_new_page_restores_the_budget(site, crawl, small_budget):
    def posts_far_apart(visit):
        body = words(visit.target) if number(visit) % 18 == 0 else "No posts"
        return html(f"/list?page={min(number(visit) + 1, 72)}", body=body)

    site["/"], site.otherwise = html("/list?page=0"), posts_far_apart

    result = crawl()

    assert (len(result.ok), result.skipped) == (74, {})
    assert [path for path, page in result.pages.items() if not page.nothing_new][-1] == "/list?page=72"


def test_a_new_page_brings_back_what_its_region_had_skipped(site, crawl, small_budget):
    days = [f"/day?n={day}" for day in range(30)]
    site["/"] = html("/empty", "/month", body="Start")
    site["/empty"] = html(body="Nothing")
    site["/month"] = html(*days, "/event", body="Nothing")
    site["/day"] = html(body="Nothing")
    site["/event"] = html(body="A concert")

    result = crawl(concurrency=1)

    assert len(result.of("skipped")) == 10
    assert result.skipped == {} and result.ok.issuperset(days)


def test_posts_deep_in_an_empty_calendar_are_found_from_one_that_is_sampled(site, crawl):
    posts = {f"/day?n={day}" for day in range(500, 560)}

    def month(visit):
        days = (f"/day?n={30 * number(visit) + day}" for day in range(30))
        return html(*days, f"/month?n={min(number(visit) + 1, 19)}", body="Nothing")

    site["/"], site["/month"] = html("/month?n=0"), month
    site["/day"] = lambda visit: html(body=words(visit.target) if visit.target in posts else "Nothing")

    assert posts <= crawl(concurrency=1).ok


@pytest.mark.parametrize("source", ["a new page", "a sitemap"])
def test_a_skipped_url_is_loaded_once_something_better_names_it(site, crawl, small_budget, source):
    site["/"], site.otherwise = html("/list?page=0"), empty_pager
    [skipped] = crawl().skipped
    site["/news"] = html(skipped, body="Something else")
    site["/sitemap.xml"] = Answer(
        f"<urlset><url><loc>{site.url(skipped)}</loc></url></urlset>", content_type="text/xml"
    )

    result = crawl([site.url(), site.url("/news")]) if source == "a new page" else crawl(sitemaps=True)

    assert skipped in result.ok and len(result.of("start")) == 2


def test_the_budget_holds_over_a_resume(site, crawl, small_budget):
    site["/"], site.otherwise = html("/list?page=0"), empty_pager
    never_stopped = crawl().ok

    crawl(fresh=True, max_pages=15)

    assert crawl().ok == never_stopped


def test_a_site_with_session_ids_is_loaded_whole_and_not_again_and_again(site, crawl, monkeypatch):
    monkeypatch.setattr(session_ids, "_REPEATS", 10)

    def chapter(visit):
        here = int(visit.path.removeprefix("/").removeprefix("chapter/") or 0)
        token = secrets.token_hex(12)
        linked = [*range(5), min(here + 1, 39)]
        return html(*(f"/chapter/{other}?s={token}" for other in linked), body=words(here))

    site.otherwise = chapter

    result = crawl()

    assert {path.partition("?")[0] for path in result.ok} == {"/", *(f"/chapter/{n}" for n in range(40))}
    assert len(result.ok) < 100 and "duplicate" in result.skipped.values()
