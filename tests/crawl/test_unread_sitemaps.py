"""A sitemap that cannot be read tonight does not make its pages removed or lost."""

import pytest
from support.site import Answer, hang_up, html, plain

from render_crawler import compare


def index_of(*urls):
    entries = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return Answer(f"<sitemapindex>{entries}</sitemapindex>")


@pytest.fixture
def shop(site):
    site |= {"/": html("/linked", body="Home"), "/linked": html(body="Boots")}
    site |= {"/listed": html("/behind", body="Tents"), "/behind": html(body="Maps")}
    site["/sitemap.xml"] = index_of(site.url("/main.txt"), site.url("/part.txt"))
    site |= {"/main.txt": plain(f"{site.url()}\n{site.url('/linked')}"), "/part.txt": plain(site.url("/listed"))}
    return site


@pytest.fixture
def night(shop, cli):
    """Crawls, and gives the paths that are removed and those that are lost since the night before."""
    logs = []

    def run(*starts, previous=True):
        logs.append(f"night-{len(logs)}.jsonl")
        arguments = [*map(shop.url, starts)] or [shop.url(), "--sitemaps"]
        if previous and len(logs) > 1:
            arguments += ["--previous", logs[-2]]
        cli(*arguments, "-o", logs[-1], "--mode", "static", "--retries", 0)
        if len(logs) == 1:
            return None
        rows = [line.split("\t") for line in cli("export", logs[-1], "--baseline", logs[-2]).stdout.splitlines()]
        findings = compare(logs[-1], baseline=logs[-2]).findings
        removed = {url.removeprefix(shop.origin) for change, url, _title in rows if change == "removed"}
        lost = {each.url.removeprefix(shop.origin) for each in findings if each.kind == "page_lost"}
        return removed, lost

    return run


@pytest.mark.parametrize(
    ("path", "trouble"),
    [
        ("/sitemap.xml", plain(status=503)),
        ("/sitemap.xml", plain(status=403)),
        ("/part.txt", hang_up),
        ("/part.txt", plain(status=403)),
        ("/part.txt", html(body="Back in a minute")),
        ("/part.txt", Answer("<urlset><url><lo")),
    ],
)
def test_its_pages_are_held_back_and_others_are_not(shop, night, cli, path, trouble):
    night()
    shop |= {path: trouble, "/linked": plain(status=404)}

    assert night() == ({"/linked"}, {"/linked"})
    assert shop.url("/listed") in cli("export", "night-1.jsonl", "--baseline", "night-0.jsonl").stderr
    assert shop.url(path) in cli("compare", "night-1.jsonl", "--baseline", "night-0.jsonl").stdout


@pytest.mark.parametrize(
    ("starts", "path"), [(["/sitemap.xml"], "/part.txt"), (["/main.txt", "/part.txt"], "/part.txt")]
)
@pytest.mark.parametrize("has_home_page", [True, False])
def test_so_are_those_of_a_start_sitemap(shop, night, starts, path, has_home_page):
    if not has_home_page:
        shop["/main.txt"] = plain(shop.url("/linked"))
    night(*starts)
    shop[path] = plain(status=503)

    assert night(*starts) == (set(), set())


def test_a_sitemap_that_is_gone_takes_its_pages_along(shop, night):
    night()
    del shop["/part.txt"]

    assert night() == ({"/listed", "/behind"}, {"/listed", "/behind"})


def test_a_page_that_was_held_back_is_removed_once_it_is_gone_or_no_longer_listed(shop, night):
    night()
    shop["/part.txt"] = plain(status=503)
    assert [night()[0], night()[0]] == [set(), set()]

    del shop["/listed"]
    shop["/sitemap.xml"] = index_of(shop.url("/main.txt"))

    assert night()[0] == {"/listed", "/behind"}


def test_a_sitemap_that_never_works_holds_nothing_back(shop, night):
    shop["/sitemap.xml"] = index_of(shop.url("/part.txt"), shop.url("/broken.xml"))
    shop["/broken.xml"] = plain(status=500)
    night()
    shop["/part.txt"] = plain(shop.url())

    assert night(previous=False) == ({"/listed", "/behind"}, {"/listed", "/behind"})
