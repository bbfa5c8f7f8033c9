"""Reach and fixes on random sites, against the slowest and plainest reading of their definitions."""

import random

import pytest
from reports.logs import removed, scripted, served

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.page_counts import PageCounts
from render_crawler._analysis.reachable_counts import reachable_counts

MAKERS = [served, served, scripted, scripted, removed, lambda url: scripted(url, via="click")]


def random_site(log, chance):
    paths = ["/", *(f"/{n}" for n in range(chance.randint(1, 25)))]
    routes = [f"{path}#/view" for path in chance.sample(paths, 2)]
    density = chance.randint(1, 4)
    for path in chance.sample(paths + routes, len(paths + routes)):
        targets = chance.sample(paths + routes, chance.randint(path == "/", density))
        fate = "ok" if path == "/" else chance.choices(["ok", "redirect", "error", "queued"], [12, 2, 1, 1])[0]
        if fate == "ok":
            log.page(path, *(chance.choice(MAKERS)(target) for target in targets))
        elif fate == "redirect":
            log.redirect(path, chance.choice(paths), by_script=chance.random() < 0.5)
        else:
            (log.error if fate == "error" else log.queue)(path)
    return {record.url: record for record in log.records if record.type == "page"}


def visited(log, pages, follows):
    seen = set(log.records[0].seeds)
    while True:
        linked = {link.url for url in seen & pages.keys() for link in pages[url].links if follows(url, link)}
        more = linked | {url.partition("#")[0] for url in seen}
        if more <= seen:
            return seen
        seen |= more


def good(pages, urls):
    return {url for url in urls if url in pages and pages[url].outcome == "ok"}


def static_pages(log, pages, mended=()):
    seen = visited(log, pages, lambda url, link: link.static or (url, link.url) in mended)
    return {url for url in good(pages, seen) if "#" not in url}


@pytest.mark.parametrize("seed", range(150))
def test_reach_and_fixes_agree_with_brute_force(new_log, seed):
    chance = random.Random(seed)
    log = new_log(*chance.choice([["/"], ["/", "/0"]]))
    pages = random_site(log, chance)
    result = log.compare()

    static = static_pages(log, pages)
    render = good(pages, visited(log, pages, lambda _, link: link.via != "click"))
    linked = good(pages, visited(log, pages, lambda *_: True))
    expected = {
        "static": static,
        "render": render - static,
        "interaction": linked - render,
        "unlinked": good(pages, pages) - linked,
    }
    assert {name: set(getattr(result.reach, name)) for name in expected} == expected
    assert PageCounts(CrawlIndex(log.path)).by_reach == {name: len(urls) for name, urls in expected.items()}

    # A hash route has no served HTML of its own to mend.
    links = {(url, link.url) for url, page in pages.items() for link in page.links if "#" not in url}
    mended = set()
    for fix in (*result.fixes, None):
        before = len(static_pages(log, pages, mended))
        gains = {link: len(static_pages(log, pages, mended | {link})) - before for link in links}
        if fix is None:
            assert not any(gains.values())
        else:
            assert fix.unlocks == gains[fix.from_, fix.to] == max(gains.values()) > 0
            mended.add((fix.from_, fix.to))


@pytest.mark.parametrize("seed", range(50))
def test_reachable_counts_agree_with_a_search_from_each_node(seed):
    chance = random.Random(seed)
    successors = {node: chance.sample(range(40), chance.randint(0, 1 + seed % 3)) for node in range(40)}

    def reachable(node):
        found = [node]
        for member in found:
            found += [target for target in successors[member] if target not in found]
        return found

    def counts(node):
        return node % 5 > 0

    assert reachable_counts(successors, counts) == {node: sum(map(counts, reachable(node))) for node in successors}
