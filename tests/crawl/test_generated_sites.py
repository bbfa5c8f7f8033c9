"""On sites that mix finite and endless parts, no real page is lost and every crawl ends.

The pages go through the real extraction, trap detection and reducer. Only the network and the log file are left out,
which makes tens of thousands of pages affordable.
"""

import random
from types import SimpleNamespace

import pytest
from crawl.site_parts import ENDLESS, FINITE, Content, Layout, Request

from render_crawler._engine.page_records import outcome_of, page_record
from render_crawler._engine.page_writer import PageWriter
from render_crawler._extract.gist import with_links
from render_crawler._extract.page_data import Extra, extract
from render_crawler._extract.parsed_page import Side
from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.link_records import LinkRecords
from render_crawler._frontier.state import CrawlState
from render_crawler._model.enums import CrawlOrder, UrlState
from render_crawler._model.loading import Snapshot
from render_crawler._model.options import Options
from render_crawler._model.records import Link, Page, Skipped
from render_crawler._model.settings import Settings
from render_crawler._urls.identity import Identity

ORIGIN = "http://site.test"
# Between them, the sites of so many seeds in a row have every part.
SEEDS = range(6)
MOST_LOADS = 12_000


class GeneratedSite:
    def __init__(self, pick, finite_names, endless_names):
        self._chance = pick
        self._finite = {f"/{name}": FINITE[name](f"/{name}") for name in finite_names}
        self._endless = {f"/{name}": ENDLESS[name] for name in endless_names}
        self._layout = Layout(pick, ["/", *self._finite, *self._endless])
        self.real_urls = {ORIGIN + root + rest for root, pages in self._finite.items() for rest in pages}

    def load(self, url):
        target = url.removeprefix(ORIGIN)
        root = "/" + target.partition("?")[0].split("/")[1]
        request = Request(root, target.removeprefix(root), self._chance)
        if target.endswith(".pdf"):
            return Snapshot(status=200)
        answer = self._answer(request)
        if answer is None:
            return Snapshot(status=404)
        if isinstance(answer, str):
            link = Link(ORIGIN + answer, "", static=True, rendered=True, via="redirect")
            return Snapshot(status=302, redirect_to=link.url, links=[link])
        html = self._layout.html(answer, request)
        page = extract(html, url, {}, side=Side.SERVED, identity=Identity((), ()), extras=[Extra.LINKS])
        gist = with_links(page.gist, url, page.links)
        return Snapshot(status=200, is_html=True, served=page.facts, gist=gist, links=list(page.links.values()))

    def _answer(self, request):
        if request.root in self._endless:
            return self._endless[request.root](request)
        if request.root in self._finite:
            return self._finite[request.root].get(request.rest)
        return Content("Welcome") if request.root == "/" else None


class SimulatedCrawl:
    """Several pages are in flight at once, and their answers come in any order."""

    def __init__(self, site, pick):
        self._site = site
        self._pick = pick
        self._concurrency = pick.choice([1, 4, 16])
        settings = Settings(Options(order=pick.choice(list(CrawlOrder))), (f"{ORIGIN}/",))
        self._state = CrawlState(settings)
        self._frontier = self._state.frontier
        self._admission = Admission(settings, self._frontier, lambda url: None)
        links = LinkRecords(settings, self._state, self._admission, recorded_page=None)
        recorder = SimpleNamespace(record=self._record)
        self._writer = PageWriter(recorder, self._frontier, self._admission, links, self._state.novelty)
        self.pages = {}
        self.skips = {}

    def run(self):
        self._record([self._admission.verdict(Entry(f"{ORIGIN}/", via="seed"))])
        in_flight = []
        while self._frontier.counts[UrlState.QUEUED]:
            assert len(self.pages) < MOST_LOADS, f"no end; the last page was {list(self.pages)[-1]}"
            place = self._frontier.queue.first(0.0, lambda url: 0.0)
            if place is None or len(in_flight) == self._concurrency:
                self._finish(in_flight.pop(self._pick.randrange(len(in_flight))))
            elif refusal := self._admission.refusal(place.entry):
                self._record([place.entry.as_skipped(refusal)])
            else:
                self._frontier.begin_attempt(place.entry)
                in_flight.append(place.entry)
        return self

    def _finish(self, entry):
        snapshot = self._site.load(entry.url)
        page = page_record(entry, snapshot, outcome_of(snapshot, is_real_page=False), {}, 0.0)
        self._writer.write_page(entry, page, snapshot.gist, [])
        self._frontier.end_attempt(entry)

    def _record(self, records):
        for record in records:
            self._state.apply(record, 0)
            self.skips.pop(record.url, None)
            if isinstance(record, Page):
                self.pages[record.url] = record
            elif isinstance(record, Skipped):
                self.skips[record.url] = record


def share_of(names, seed):
    """Each round of seeds deals all the names out anew."""
    round_number, turn = divmod(seed, len(SEEDS))
    return random.Random(round_number).sample(sorted(names), len(names))[turn :: len(SEEDS)]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_real_page_is_lost_and_the_crawl_ends(seed):
    pick = random.Random(seed)
    site = GeneratedSite(pick, share_of(FINITE, seed), share_of(ENDLESS, seed))

    crawl = SimulatedCrawl(site, pick).run()

    assert site.real_urls - set(crawl.pages) == set()
    trapped = {url for url, skip in crawl.skips.items() if skip.reason == "trap"}
    new_pages = [page for page in crawl.pages.values() if page.outcome == "ok" and not page.nothing_new]
    assert trapped and trapped.isdisjoint(link.url for page in new_pages for link in page.links)
