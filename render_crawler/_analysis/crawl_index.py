"""One pass over a log, keeping what the reports ask about and dropping the text of links."""

from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from render_crawler._analysis.graph import LinkGraph
from render_crawler._analysis.reach import Reach
from render_crawler._extract.volatile_text import address_gist
from render_crawler._log.reader import read_records
from render_crawler._model.errors import InputError
from render_crawler._model.records import End, Facts, Link, Page, Probe, Queued, Record, Skipped, Start
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import is_hash_route, origin_of, target_of
from render_crawler._urls.scope import Scope


class PageLinks(Struct, frozen=True, gc=False):
    """What scripts did to one page's links."""

    both: int
    js_only: int
    static_only: int
    # Served links of a page whose scripts were not run.
    unverified: int
    removed: tuple[str, ...]


def shown_facts(page: Page) -> Facts:
    """What a visitor sees, as far as the crawl looked."""
    return page.live or page.served or Facts()


class CrawlIndex:
    """The last record of each URL. The dictionaries are keyed by the graph's nodes."""

    def __init__(self, log: Path) -> None:
        self.log = log
        self.graph = LinkGraph()
        self.options: dict[str, Any] = {}
        # Without their links.
        self.pages: dict[int, Page] = {}
        self.links: dict[int, PageLinks] = {}
        self.skips: dict[int, Skipped] = {}
        self.sent_by_script: set[int] = set()
        self.in_sitemap: set[int] = set()
        self.lastmod: dict[int, str] = {}
        self.probes: dict[str, Probe] = {}
        self.route_probes: dict[str, Probe] = {}
        # None while a run is under way, and after one that was killed.
        self.end: End | None = None
        for record in read_records(log):
            self._apply(record)
        self.ok = {node: page for node, page in self.pages.items() if page.outcome == "ok"}

    @classmethod
    def with_pages(cls, log: Path) -> "CrawlIndex":
        survey = cls(log)
        if not survey.graph.seeds:
            raise InputError(f"{log} is empty, so there is nothing to judge. Run 'render-crawl URL' first.")
        if not survey.ok:
            raise InputError(
                f"{log} holds no page that loaded, so there is nothing to judge. "
                f"'render-crawl why {log} {survey.start_url}' says what became of the start URL."
            )
        return survey

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.graph)

    @cached_property
    def identity(self) -> Identity:
        return Identity(self.options.get("drop_param") or (), self.options.get("keep_param") or ())

    @property
    def ran_scripts(self) -> bool:
        return self.options.get("mode") != "static"

    @property
    def start_url(self) -> str:
        return self.graph.urls[next(iter(self.graph.seeds))]

    @cached_property
    def own_origins(self) -> set[str]:
        """Those of the start URLs, and where they redirect within their domain."""
        return {origin for seed in self.graph.seeds for origin in self._origins_from(self.graph.urls[seed])}

    @property
    def origin(self) -> str:
        """Where the first start URL ends up."""
        return self._site_origins[-1]

    def short(self, url: str) -> str:
        """The URL as people read it in a report: without the origin, if that is the site's."""
        return target_of(url) if origin_of(url) == self.origin else url

    def portable(self, url: str) -> str:
        """The URL in a form that is the same in a crawl of staging and one of production."""
        return target_of(url) if origin_of(url) in self._site_origins else url

    def is_entry(self, node: int) -> bool:
        """True for a URL that was given to the crawl, not found by it."""
        return node in self.graph.seeds or node in self.in_sitemap

    def page_at(self, url: str) -> Page | None:
        node = self.graph.nodes.get(url)
        return None if node is None else self.pages.get(node)

    @cached_property
    def _site_origins(self) -> list[str]:
        return self._origins_from(self.start_url)

    def _origins_from(self, url: str) -> list[str]:
        scope, origins = Scope("origin", [url]), [origin_of(url)]
        while (page := self.page_at(url)) and page.redirect_to and scope.follow_start(url, page.redirect_to):
            url = page.redirect_to
            origins.append(origin_of(url))
        return origins

    def _apply(self, record: Record) -> None:
        self.graph.apply(record)
        if isinstance(record, Start):
            self.options, self.end = record.options, None
        elif isinstance(record, End):
            self.end = record
        elif isinstance(record, Probe):
            (self.route_probes if is_hash_route(record.url) else self.probes)[origin_of(record.url)] = record
        elif isinstance(record, Queued | Skipped | Page):
            self._apply_to_url(self.graph.nodes[record.url], record)

    def _apply_to_url(self, node: int, record: Queued | Skipped | Page) -> None:
        for earlier in (self.pages, self.links, self.skips):
            earlier.pop(node, None)
        self.sent_by_script.discard(node)
        if isinstance(record, Page):
            self.pages[node] = replace(record, links=[])
            if record.outcome == "ok":
                self.links[node] = _count_links(record)
            elif any(link.via == "script_redirect" for link in record.links):
                self.sent_by_script.add(node)
        elif isinstance(record, Skipped):
            self.skips[node] = record
        elif isinstance(record, Queued):
            if record.via == "sitemap":
                self.in_sitemap.add(node)
            if record.lastmod:
                self.lastmod[node] = record.lastmod


def _count_links(page: Page) -> PageLinks:
    sides = Counter([(link.static, link.rendered) for link in page.links])
    removed = _removed(page.url, page.links) if sides[True, False] else ()
    return PageLinks(sides[True, True], sides[False, True], sides[True, False], sides[True, None], removed)


def _removed(url: str, links: list[Link]) -> tuple[str, ...]:
    """Served links that scripts take away. A refresh is no link, and a link with a new token is still there."""
    rewritten = {address_gist(link.url) for link in links if not link.static}
    gone = (link.url for link in links if link.static and link.rendered is False and link.via != "redirect")
    return tuple(target for target in gone if target != url and address_gist(target) not in rewritten)
