"""Writes each route's file, loads it from the new folder, and keeps the first version that does as the build did."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from render_crawler._browser.debug_log import log_page
from render_crawler._engine.prerender.differences import (
    Load,
    fault_in_navigating,
    fault_in_styles,
    fault_with_scripts,
    fault_without_scripts,
    lines_only_on,
)
from render_crawler._engine.prerender.first_visits import COPY_SEED, FirstVisits
from render_crawler._engine.prerender.plan import Route, RouteKind
from render_crawler._engine.prerender.real_time_copy import copy_in_real_time, may_depend_on_timing
from render_crawler._engine.prerender.route_files import RouteFiles
from render_crawler._engine.prerender.staged_site import StagedSite
from render_crawler._engine.tasks import gather_or_cancel
from render_crawler._extract.content.lines import live_lines
from render_crawler._extract.prerendered.page_file import PageFile
from render_crawler._extract.prerendered.versions import Restore
from render_crawler._extract.small_pages import is_small_page
from render_crawler._model.loading import Failure, Snapshot
from render_crawler._model.prerendering import AppView, PrerenderTask
from render_crawler._model.records import Page
from render_crawler._workers.pool import WorkerPool

logger = logging.getLogger(__name__)

# A visitor's random numbers are not those of the copy, which an app that hydrates would notice.
_VISITOR_SEED = 2
# The first pages are tried from the start, and on a link. The others begin where two earlier ones ended.
_FIRST_PAGES = 2
# How far back those two are: at least so many pages, and this share of all before. So many are proven at once.
_LEAST_DISTANCE = 6
_SHARE_FOR_DISTANCE = 1 / 8
_PUT_BACK = {
    Restore.NOTHING: "nothing",
    Restore.AROUND_CONTENT: "what is around the content",
    Restore.WHOLE_SHELL: "the whole shell",
}


@dataclass
class Proven:
    """What a route's file has been found to do."""

    # None if it passed.
    fault: str | None = None
    restore: Restore = Restore.NOTHING
    # None if no version passed.
    file: PageFile | None = None
    # For each URL that the file answers: where its served links lead.
    served_links: dict[str, list[str]] = field(default_factory=dict)
    # Those of the URLs whose text it holds.
    readable: set[str] = field(default_factory=set)
    # The main text that the route showed with scripts, if it loaded.
    live_lines: list[str] | None = None


class Proof:
    def __init__(
        self, site: StagedSite, files: RouteFiles, visits: FirstVisits, workers: WorkerPool, on_done: Callable[[], None]
    ) -> None:
        self._site = site
        self._files = files
        self._visits = visits
        self._workers = workers
        self._on_done = on_done
        self._page_urls: set[str] = set()
        # Those that the first pages all have.
        self._common_styles: set[str] = set()
        # True once a page has turned out to navigate only from its whole shell.
        self._all_need_shell = False

    async def prove(self, routes: Sequence[Route]) -> dict[str, Proven]:
        """By URL. What a page begins with depends on the order of `routes` alone, so every run writes the same."""
        pages = [route for route in routes if route.kind is RouteKind.PAGE]
        self._page_urls = {page.url for page in pages}
        first_views = filter(None, (self._visits.view_of(page.url) for page in pages[:_FIRST_PAGES]))
        first_styles = [set(view.style_counts) for view in first_views]
        self._common_styles = set.intersection(*first_styles) if first_styles else set()
        page_tasks: list[asyncio.Task[Proven]] = []
        tasks: dict[str, asyncio.Task[Proven]] = {}
        for page in pages:
            page_tasks.append(asyncio.create_task(self._prove_page(page, _models_among(page_tasks))))
            tasks[page.url] = page_tasks[-1]
        for route in routes:
            if route.kind is not RouteKind.PAGE:
                tasks[route.url] = asyncio.create_task(self._prove_other(route))
        return dict(zip(tasks, await gather_or_cancel(tasks.values()), strict=True))

    async def _prove_page(self, route: Route, models: Sequence[asyncio.Task[Proven]]) -> Proven:
        """To try every version on every page would take as many crawls."""
        if not models:
            return await self._prove_route(route, Restore.NOTHING, follows_link=True)
        least = min([(await model).restore for model in models])
        return await self._prove_route(route, Restore.WHOLE_SHELL if self._all_need_shell else least)

    async def _prove_other(self, route: Route) -> Proven:
        # Some hosts answer every route that has no file with 404.html, and the app must start there too.
        least = Restore.WHOLE_SHELL if route.kind is RouteKind.NOT_FOUND_VIEW else Restore.NOTHING
        return await self._prove_route(route, least)

    async def _prove_route(self, route: Route, least: Restore, *, follows_link: bool = False) -> Proven:
        before = Load(route.before, self._visits.view_of(route.url))
        proven = await self._prove_copy(route, before, least, follows_link=follows_link)
        if route.kind is RouteKind.PAGE and may_depend_on_timing(before, proven.live_lines):
            # The new copy is of the build, and not of the written file.
            self._site.take_back_page(route.file_name)
            if again := await copy_in_real_time(route.url, before, self._visits):
                log_page(logger, route.url, "its text depends on timing, so it is copied again in real time")
                proven = await self._prove_copy(route, again, least, follows_link=follows_link)
            elif proven.file:
                self._site.write_page(route.file_name, proven.file)
        self._on_done()
        return proven

    async def _prove_copy(self, route: Route, before: Load, least: Restore, *, follows_link: bool) -> Proven:
        versions = await self._files.versions(route, before.view)
        if isinstance(versions, str):
            return Proven(versions, least)
        link = self._link_to_follow(before.view) if follows_link else None
        return await self._try_in_turn(route, before, versions, least, link)

    async def _try_in_turn(
        self, route: Route, before: Load, versions: Mapping[Restore, PageFile], least: Restore, link: str | None
    ) -> Proven:
        # A version is missing where it would be the same as the one before it.
        first = max((restore for restore in versions if restore <= least), default=least)
        proven = Proven()
        for restore in (each for each in versions if each >= first):
            link_to_follow = None if restore is Restore.WHOLE_SHELL else link
            proven = await self._try(route, before, versions[restore], restore, link_to_follow)
            if proven.fault is None:
                return proven
            log_page(logger, route.url, "with %s put back, %s", _PUT_BACK[restore], proven.fault)
        self._site.take_back_page(route.file_name)
        return Proven(proven.fault, least, live_lines=proven.live_lines)

    async def _try(self, route: Route, before: Load, file: PageFile, restore: Restore, link: str | None) -> Proven:
        self._site.write_page(route.file_name, file)
        proven = Proven(restore=restore, file=file)
        after = await self._load(route.url, restore, link)
        proven.fault = self._judge(route.url, before, after, proven)
        if isinstance(after, Failure):
            return proven
        proven.live_lines = after.app_view.main_lines if after.app_view else None
        if proven.fault:
            return proven
        if route.kind is RouteKind.REDIRECT:
            proven.readable.add(route.url)
        elif route.url not in proven.readable:
            proven.fault = fault_without_scripts(before.copy, after)
        if link and not proven.fault:
            proven.fault = await self._fault_in_following(link, before.view, after)
        if not proven.fault:
            faults = await asyncio.gather(*(self._try_sharer(page, proven) for page in route.sharers))
            proven.fault = next(filter(None, faults), None)
        return proven

    async def _try_sharer(self, page: Page, proven: Proven) -> str | None:
        after = await self._load(page.url, proven.restore)
        fault = self._judge(page.url, Load(page, self._visits.view_of(page.url)), after, proven)
        return fault and f"its file also answers {page.url}, where {fault}"

    async def _load(self, url: str, restore: Restore, link: str | None = None) -> Snapshot | Failure:
        # From the whole shell nothing is hydrated, and the same numbers let a shuffled list be compared.
        seed = COPY_SEED if restore is Restore.WHOLE_SHELL else _VISITOR_SEED
        return await self._visits.load_again(url, PrerenderTask(random_seed=seed, link_to_follow=link))

    def _judge(self, url: str, before: Load, after: Snapshot | Failure, proven: Proven) -> str | None:
        """Returns the fault with scripts, and notes in `proven` what the URL shows without them."""
        if isinstance(after, Failure):
            return f"it no longer loads: {after.detail}"
        proven.served_links[url] = [link.url for link in after.links if link.static]
        if fault_without_scripts(before.copy, after) is None:
            proven.readable.add(url)
        starts_from_shell = proven.restore is Restore.WHOLE_SHELL
        fault = fault_with_scripts(before, Load(after, after.app_view), starts_from_shell=starts_from_shell)
        if fault or starts_from_shell or not (before.view and after.app_view):
            return fault
        return fault_in_styles(before.view, after.app_view, self._common_styles)

    def _link_to_follow(self, view: AppView | None) -> str | None:
        """One that leads to a page which can be told from this one."""
        if view is None:
            return None
        for url in sorted(self._page_urls.intersection(view.link_urls)):
            target = self._visits.view_of(url)
            if target and lines_only_on(view, target):
                return url
        return None

    async def _fault_in_following(self, link: str, left: AppView | None, after: Snapshot) -> str | None:
        target = self._visits.view_of(link)
        html = after.app_view.html_after_link if after.app_view else None
        if left is None or target is None or html is None:
            return None
        lines = await self._workers.run(partial(live_lines, html, link), is_quick=is_small_page(html, {}))
        fault = lines.detail if isinstance(lines, Failure) else fault_in_navigating(left, target, lines)
        self._all_need_shell |= fault is not None
        return fault


def _models_among(earlier: Sequence[asyncio.Task[Proven]]) -> Sequence[asyncio.Task[Proven]]:
    if len(earlier) < _FIRST_PAGES:
        return []
    distance = max(_LEAST_DISTANCE, int(_SHARE_FOR_DISTANCE * len(earlier)))
    start = max(0, len(earlier) - distance - _FIRST_PAGES)
    return earlier[start : start + _FIRST_PAGES]
