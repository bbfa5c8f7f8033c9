"""One pass over a log, keeping what the reports ask about and dropping the text of links."""

from collections.abc import Callable, Iterator
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from render_crawler._analysis.earlier_pages import EarlierPages
from render_crawler._analysis.entry_points import EntryPoints, entry_points
from render_crawler._analysis.graph import LinkGraph
from render_crawler._analysis.page_links import PageLinks, summarise_links
from render_crawler._analysis.probe_records import ProbeRecords
from render_crawler._analysis.reach import Reach
from render_crawler._analysis.runs import Reading, Runs
from render_crawler._analysis.sitemap_entries import SitemapEntries
from render_crawler._analysis.slim_pages import PageSlimmer
from render_crawler._log.reader import read_page_at, read_with_offsets
from render_crawler._model.enums import Mode, Outcome, ScopeKind, Via
from render_crawler._model.errors import InputError
from render_crawler._model.records import (
    FACT_NAMES,
    Checked,
    Facts,
    Page,
    Queued,
    Record,
    RobotsTxt,
    Skipped,
    StartMoved,
)
from render_crawler._policy.robots import RobotsFile
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import origin_of, target_of
from render_crawler._urls.scope import Scope

_Result = TypeVar("_Result")


def shown_facts(page: Page) -> Facts:
    """What a visitor sees, as far as the crawl looked."""
    return page.live or page.served or Facts()


class CrawlIndex:
    """The last record of each URL. An `int` here is a node of `graph`, and stands for a URL."""

    def __init__(self, log: Path, on_record: Callable[[Record], None] | None = None) -> None:
        """`on_record` lets another reader share the pass."""
        self.log = log
        self.graph = LinkGraph()
        self.runs = Runs()
        self.sitemaps = SitemapEntries(self.graph.nodes)
        self.probes = ProbeRecords()
        # Every URL that was loaded, whatever the outcome, as `PageSlimmer` leaves it.
        self.pages: dict[int, Page] = {}
        self._offsets: dict[int, int] = {}
        self._slimmer = PageSlimmer()
        # For `ok` pages only.
        self.links: dict[int, PageLinks] = {}
        self.skips: dict[int, Skipped] = {}
        self.redirected_by_script: set[int] = set()
        # The pages whose JSON-LD is not the very same after scripts.
        self.structured_data_differs: set[int] = set()
        # What --check was told, by URL.
        self.checked: dict[str, Checked] = {}
        # The newest of each origin.
        self.robots_files: dict[str, RobotsFile] = {}
        # Set when there is a baseline.
        self.earlier_pages: EarlierPages | None = None
        # By start URL: the origins that it took the scope to.
        self._moved_origins: dict[str, list[str]] = {}
        # The results of the functions that are marked `once_per_index`.
        self.derived: dict[object, object] = {}
        for offset, record in read_with_offsets(log):
            self._apply(record, offset)
            if on_record:
                on_record(record)
        self.ok_pages = {node: page for node, page in self.pages.items() if page.outcome == Outcome.OK}

    @classmethod
    def with_start_url(cls, log: Path, needed_to: str = "judge") -> "CrawlIndex":
        """Raises InputError if the log is empty."""
        index = cls(log)
        if not index.graph.seeds:
            raise InputError(f"{log} is empty, so there is nothing to {needed_to}. Run 'render-crawl URL' first.")
        return index

    @classmethod
    def with_pages(cls, log: Path) -> "CrawlIndex":
        """Raises InputError unless the log holds an `ok` page."""
        index = cls.with_start_url(log)
        if not index.ok_pages:
            raise InputError(
                f"{log} holds no page that loaded, so there is nothing to judge. "
                f"'render-crawl why {log} {index.start_url}' says what became of the start URL."
            )
        return index

    @property
    def options(self) -> dict[str, Any]:
        """Those of the last run."""
        return self.runs.last_options

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.graph)

    @cached_property
    def entry_points(self) -> EntryPoints:
        return entry_points(self.graph)

    @cached_property
    def identity(self) -> Identity:
        """Spells a URL as the crawl did."""
        return Identity(self.options.get("drop_param") or (), self.options.get("keep_param") or ())

    @property
    def ran_scripts(self) -> bool:
        return self.options.get("mode") != Mode.STATIC

    @property
    def has_temporary_urls(self) -> bool:
        """True if they are those of our own server for a build folder."""
        return self.runs.from_folder and not self.options.get("base_url")

    @cached_property
    def unrendered_count(self) -> int:
        """The number of `ok` pages whose scripts were not run."""
        return sum(1 for page in self.ok_pages.values() if page.live is None)

    @property
    def start_url(self) -> str:
        first_seed = next(iter(self.graph.seeds))
        return self.graph.urls[first_seed]

    @cached_property
    def own_origins(self) -> set[str]:
        """Those of the start URLs, and where they redirect within their domain."""
        return {origin for seed in self.graph.seeds for origin in self._origins_from(self.graph.urls[seed])}

    @property
    def origin(self) -> str:
        """Where the first start URL ends up."""
        return self._start_url_origins[-1]

    def short_url(self, url: str) -> str:
        """The URL as people read it in a report: without the origin, if that is the site's."""
        return target_of(url) if origin_of(url) == self.origin else url

    def portable_url(self, url: str) -> str:
        """The URL in a form that is the same in a crawl of staging and one of production."""
        return target_of(url) if origin_of(url) in self._start_url_origins else url

    def urls_for(self, portable_url: str) -> list[str]:
        """The URLs that a portable one may stand for in this log, the likeliest first."""
        if not portable_url.startswith("/"):
            return [portable_url]
        return [origin + portable_url for origin in reversed(self._start_url_origins)]

    def whole_record(self, node: int) -> Page:
        """Read from the log again, with all that `pages` leaves out."""
        return read_page_at(self.log, self._offsets[node], self.graph.urls[node])

    def reading_of(self, page: Page) -> Reading:
        """A later release may have continued the log, so its pages can differ in this."""
        return self.runs.reading_at(self._offsets[self.graph.nodes[page.url]])

    def page_at(self, url: str) -> Page | None:
        node = self.graph.nodes.get(url)
        return None if node is None else self.pages.get(node)

    def nearest_ok_pages(self) -> Iterator[Page]:
        """The `ok` pages that links lead to, those nearest to a start URL first."""
        for node in self.reach.by_any_means.nearest_first:
            if node in self.ok_pages:
                yield self.ok_pages[node]

    @cached_property
    def _start_url_origins(self) -> list[str]:
        return self._origins_from(self.start_url)

    def _origins_from(self, url: str) -> list[str]:
        """The origin of a start URL, then each one that the crawl followed its redirects to."""
        scope = Scope(ScopeKind.ORIGIN, [url])
        origins = [origin_of(url)]
        page = self.page_at(url)
        while page and page.redirect_to and scope.follow_start(page.url, page.redirect_to):
            origins.append(origin_of(page.redirect_to))
            page = self.page_at(page.redirect_to)
        if page and page.outcome != Outcome.OK:
            # A sitemap takes the scope to the pages that it lists. The first of them counts as where it ends up.
            origins += reversed(self._moved_origins.get(page.url, []))
        return origins

    @property
    def unrecorded_facts(self) -> list[str]:
        """The fields of `Facts` that the release which read some of these pages did not have."""
        return [name for name in FACT_NAMES if name not in self.runs.recorded_facts]

    def _apply(self, record: Record, offset: int) -> None:
        """Records of any other type say nothing that a report uses."""
        self.graph.apply(record)
        self.runs.apply(record, offset)
        self.sitemaps.apply(record)
        self.probes.apply(record)
        if isinstance(record, Page):
            self._apply_page(record, offset)
        elif isinstance(record, Queued):
            self._forget_earlier_record(record.url)
        elif isinstance(record, Checked):
            self.checked[record.target] = record
        elif isinstance(record, RobotsTxt):
            self.robots_files[record.origin] = RobotsFile(record.text.encode())
        elif isinstance(record, StartMoved):
            self._moved_origins.setdefault(record.start_url, []).append(origin_of(record.moved_to))
        elif isinstance(record, Skipped):
            node = self._forget_earlier_record(record.url)
            self.skips[node] = record

    def _apply_page(self, page: Page, offset: int) -> None:
        node = self._forget_earlier_record(page.url)
        self.pages[node] = self._slimmer.slim(page)
        self._offsets[node] = offset
        if page.served and page.live and page.served.structured_data != page.live.structured_data:
            self.structured_data_differs.add(node)
        if page.outcome == Outcome.OK:
            self.links[node] = summarise_links(page)
        elif any(link.via == Via.SCRIPT_REDIRECT for link in page.links):
            self.redirected_by_script.add(node)

    def _forget_earlier_record(self, url: str) -> int:
        """Returns the URL's node."""
        node = self.graph.nodes[url]
        self.pages.pop(node, None)
        self.links.pop(node, None)
        self.skips.pop(node, None)
        self.redirected_by_script.discard(node)
        self.structured_data_differs.discard(node)
        return node


def once_per_index(derive: Callable[[CrawlIndex], _Result]) -> Callable[[CrawlIndex], _Result]:
    """Caches a function's result on the index, so that checks can share it whichever of them runs first.

    The result should not refer to the index: such a cycle would keep a baseline in memory while the next log is read.
    """

    @wraps(derive)
    def cached(index: CrawlIndex) -> _Result:
        if derive not in index.derived:
            index.derived[derive] = derive(index)
        return cast(_Result, index.derived[derive])

    return cached
