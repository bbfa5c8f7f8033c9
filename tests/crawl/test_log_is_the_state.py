"""Stopping anywhere and resuming gives the same crawl as never stopping, on seeded random sites."""

import random

import pytest
from support.site import Answer, html, plain, redirect

from render_crawler import read_log
from render_crawler._engine.setup import open_crawl
from render_crawler._frontier import trap_regions, traps
from render_crawler._frontier.state import CrawlState
from render_crawler._inputs.config import Config
from render_crawler._inputs.request import make_request
from render_crawler._model.options import Options
from render_crawler._model.settings import Settings

SEEDS = range(8)
CUTS_PER_SITE = 12


def random_site(pick, entrance, site):
    """Fills both sites, and returns the options to crawl `entrance` with. Its start URL may move to `site`."""
    pages = [f"/docs/p{number}" for number in range(14)]
    oddities = ["/docs/gone", "/docs/forbidden", "/docs/left-out", "/docs/file", "/outside", "/docs/day/0"]
    oddities += ["/docs/members", "/docs/loop/a", entrance.url("/docs/back")]

    def links():
        return [*pick.sample(pages, 3), *pick.sample(oddities, 1)]

    for path in ["/docs/", "/outside", "/docs/orphan", *pages]:
        sign_out = '<a href="/docs/bye">Sign out</a>' if pick.random() < 0.2 else ""
        # A word of its own keeps it new. A page that only mixes known lines may count as new after a resume.
        word = "".join(pick.choices("abcdefghij", k=8))
        site[path] = html(*links(), body=f"About {word} {sign_out}")
    for path in pick.sample(pages, 3):
        site[path] = redirect(pick.choice(pages))
    site["/docs/bye"] = site["/docs/forbidden"] = site["/docs/left-out"] = entrance["/docs/back"] = html()
    site["/docs/file"] = plain("Not a page")
    site["/docs/loop/a"] = redirect("/docs/loop/b")
    site["/docs/loop/b"] = redirect("/docs/loop/a")
    for day in range(30):
        site[f"/docs/day/{day}"] = html(f"/docs/day/{day + 1}", body="Nothing today")

    site["/docs/members"] = html(*links(), body="For members")

    listed = "".join(f"<url><loc>{site.url(path)}</loc></url>" for path in ["/docs/orphan", *pick.sample(pages, 2)])
    site["/sitemap.xml"] = Answer(f"<urlset>{listed}</urlset>", content_type="text/xml")
    site.robots("Disallow: /docs/forbidden")
    entrance["/docs/"] = redirect(site.url("/docs/"))
    return {
        "url": pick.choice([entrance, site]).url("/docs/"),
        "order": pick.choice(["bfs", "dfs"]),
        "scope": pick.choice(["prefix", "origin"]),
        "max_depth": pick.choice([None, 2, 3, 4]),
        "header": pick.choice([None, "X-Token: 1"]),
        "sitemaps": pick.random() < 0.3,
        "exclude": "left-out",
        # With more, which link is found first would be a matter of chance.
        "concurrency": 1,
    }


def shrink_trap_budgets(monkeypatch):
    monkeypatch.setattr(trap_regions, "PAGES_OF_A_KIND", 3)
    monkeypatch.setattr(trap_regions, "_SAMPLE_GAP", 5)
    monkeypatch.setattr(traps, "_FREE_STEPS", 1)
    monkeypatch.setattr(traps, "_COST_OF_AN_ITEM", 1)


@pytest.fixture
def make_site(new_site, site, monkeypatch):
    shrink_trap_budgets(monkeypatch)
    return lambda pick: random_site(pick, new_site(), site)


def what_it_knows(state):
    """One row for each URL, as a set, so that a failure shows the rows that differ."""
    scope = state.frontier.scope
    return {
        (
            url,
            entry.state,
            entry.depth,
            entry.parent_url,
            entry.via,
            entry.skip_reason,
            entry.redirect_to,
            scope.holds(url),
            url in scope.starts,
        )
        for url, entry in state.frontier.entries.items()
    }


def state_from(log, settings):
    state = CrawlState(settings)
    for record in read_log(log):
        state.apply(record, 0)
    return state


@pytest.mark.parametrize("seed", SEEDS)
def test_stopping_anywhere_and_resuming_ends_as_never_stopping_does(make_site, crawl, log, seed):
    pick = random.Random(seed)
    options = make_site(pick)
    settings = Settings(Options(scope=options["scope"]), (options["url"],))
    crawl(**options)
    expected = what_it_knows(state_from(log, settings))
    # Without its `end` record, which would make the next run start over.
    lines = log.read_bytes().splitlines(keepends=True)[:-1]

    for cut in pick.sample(range(len(lines) + 1), min(CUTS_PER_SITE, len(lines))):
        log.write_bytes(b"".join(lines[:cut]))
        if pick.random() < 0.5:
            stopped_again = crawl(**options).records
            second_cut = pick.randrange(cut, len(stopped_again))
            log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:second_cut]))
        crawl(**options)
        assert what_it_knows(state_from(log, settings)) == expected, f"cut after line {cut} with {options}"


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_running_crawl_knows_nothing_that_its_log_does_not(make_site, site, log, seed):
    options = make_site(random.Random(seed)) | {"mode": "static", "concurrency": 4}
    # The test above has no cookie gate: a resume passes one again, which changes the order of the pages after it.
    members = site["/docs/members"]
    site["/docs/members"] = lambda visit: members if visit.headers["Cookie"] else redirect("/docs/gate")
    site["/docs/gate"] = redirect("/docs/members", Set_Cookie="member=1; Path=/")
    request = make_request([options.pop("url")], options, Config())
    comparisons = []

    class Listener:
        wants_more = True

        def recorded(self, records):
            comparisons.append(what_it_knows(crawl.state) == what_it_knows(state_from(log, crawl.settings)))

        def notice(self, text):
            pass

    async with open_crawl(request, log, Listener()) as crawl:
        await crawl.run()

    assert len(comparisons) > 5 and all(comparisons)


def test_a_shorter_path_to_a_failed_page_survives_a_resume(site, crawl):
    site |= {"/": html("/a", "/b"), "/a": html("/a2"), "/a2": html("/x"), "/b": html("/x"), "/y": html()}
    site["/x"] = plain(status=500)
    options = {"order": "dfs", "max_depth": 3, "concurrency": 1, "retries": 0}
    assert crawl(**options).pages["/x"].depth == 3
    site["/x"] = html("/y")

    result = crawl(**options, retry_failed=True)

    assert (result.pages["/x"].depth, result.pages["/y"].depth) == (2, 3)


def test_a_sign_out_link_that_was_queued_before_signing_in_is_left_alone(site, crawl):
    site |= {"/": html("/a", body='<a href="/bye">Sign out</a>'), "/a": html(), "/bye": html()}
    assert crawl(max_pages=1).queued == {"/a", "/bye"}

    assert crawl(header="X-Token: 1").skipped == {"/bye": "excluded"}
    assert not site.asked("/bye")


def test_a_log_without_start_moved_records_keeps_the_scope_that_its_start_url_moved_to(new_site, site, crawl, log):
    entrance = new_site()
    entrance["/"] = redirect(site.url())
    site |= {"/": html("/a"), "/a": html("/b"), "/b": html()}
    crawl(entrance.url(), max_pages=1)
    lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(b"".join(line for line in lines if b'"start_moved"' not in line))

    assert crawl(entrance.url()).ok == {"/", "/a", "/b"}


def test_a_trap_stays_skipped_over_a_resume_until_an_option_overrules_it(site, crawl, monkeypatch):
    site |= {"/": html("/day/0")} | {f"/day/{day}": html(f"/day/{day + 1}") for day in range(8)} | {"/day/8": html()}
    with monkeypatch.context() as patch:
        shrink_trap_budgets(patch)
        [trap] = crawl().skipped

    assert crawl(retry_failed=True).skipped == {trap: "trap"}
    assert "/day/8" in crawl(no_traps=True).ok
