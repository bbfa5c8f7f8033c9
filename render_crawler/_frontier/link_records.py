"""The records that a page's links call for: a verdict on each new URL, and any shorter path to a known one."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from render_crawler._frontier.admission import Admission, Verdict
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.state import CrawlState
from render_crawler._model.enums import REDIRECT_VIAS, Mode, SkipReason, UrlState, Via
from render_crawler._model.records import Link, Page, ShorterPath, Skipped, moved_to
from render_crawler._model.settings import Settings
from render_crawler._policy.unsafe_actions import is_sign_out_label, is_unsafe_link
from render_crawler._urls.parts import without_route


class _Source(NamedTuple):
    """A page whose links are to be followed, at the depth that it is about to have."""

    entry: Entry
    page: Page
    depth: int


class LinkRecords:
    """It returns records and changes nothing."""

    def __init__(
        self,
        settings: Settings,
        state: CrawlState,
        admission: Admission,
        recorded_page: Callable[[Entry], Page],
    ) -> None:
        """`recorded_page` reads a loaded URL's record back from the log."""
        self._options = settings.options
        self._signed_in = settings.signed_in
        self._entries = state.frontier.entries
        self._start_sitemaps = state.start_sitemaps
        self._admission = admission
        self._recorded_page = recorded_page

    def of(self, entry: Entry, page: Page) -> list[Verdict | ShorterPath]:
        verdicts: dict[str, Verdict] = {}
        shorter_paths: dict[str, ShorterPath] = {}
        sources = deque([_Source(entry, page, entry.depth)])
        while sources:
            source = sources.popleft()
            for link in source.page.links:
                candidate = self._candidate(source, link)
                if candidate is None:
                    continue
                known = self._entries.get(candidate.url)
                if known is None or known.is_undecided:
                    self._judge(candidate, known, verdicts)
                elif self._shorten(candidate, known, shorter_paths):
                    # A shorter path to a loaded page brings its links nearer too.
                    sources.append(_Source(known, self._recorded_page(known), candidate.depth))
        # The farthest first. Wherever the log is cut, a page that has its new depth has passed it on already.
        return [*verdicts.values(), *reversed(shorter_paths.values())]

    def _candidate(self, source: _Source, link: Link) -> Entry | None:
        """The link's target as this link would place it. None for the many links that cannot change anything."""
        url = link.url
        if "#" in url and self._options.mode is Mode.STATIC:
            # Without scripts, a hash route is just its document.
            url = without_route(url)
        is_redirect = link.via in REDIRECT_VIAS and moved_to(source.page) is not None
        depth = source.depth if is_redirect else source.depth + 1

        known = self._entries.get(url)
        if known is not None and depth >= known.depth and not self._wants_another_parent(known, link, source.page):
            return None
        candidate = Entry(url, depth, source.entry, link.via)
        if self._signed_in:
            candidate.labelled_sign_out = is_sign_out_label(link.text)
            candidate.labelled_unsafe = is_unsafe_link(link)
        return candidate

    def _judge(self, candidate: Entry, known: Entry | None, verdicts: dict[str, Verdict]) -> None:
        earlier = verdicts.get(candidate.url)
        if earlier is not None and earlier.depth <= candidate.depth:
            return
        verdict = self._admission.verdict(candidate)
        if known is None or _replaces(verdict, known):
            verdicts[candidate.url] = verdict

    def _shorten(self, candidate: Entry, known: Entry, shorter_paths: dict[str, ShorterPath]) -> bool:
        """True if the path is noted as shorter. Only --max-depth makes that worth reading pages back for."""
        shortest = shorter_paths.get(known.url) or known
        if self._options.max_depth is None or candidate.depth >= shortest.depth:
            return False
        shorter_paths[known.url] = ShorterPath(
            target=known.url,
            depth=candidate.depth,
            parent=candidate.parent_url,
            via=candidate.via,
        )
        return True

    def _wants_another_parent(self, known: Entry, link: Link, page: Page) -> bool:
        """True if even a link that is no shorter may be a better way to the URL."""
        # A link tells the true depth of a page from a sitemap. But if that is a start URL, --max-depth counts from it.
        keeps_listed_depth = self._options.max_depth is not None and bool(self._start_sitemaps.urls)
        only_in_sitemap = known.via == Via.SITEMAP and not known.in_flight and not keeps_listed_depth
        # "Destroy" often has the address of "Show", with another method. A plain link shows that a GET is harmless.
        may_be_cleared = known.labelled_unsafe and bool(link.text)
        leads_out_of_trap = known.skip_reason == SkipReason.TRAP and not page.nothing_new
        return only_in_sitemap or may_be_cleared or leads_out_of_trap


def _replaces(verdict: Verdict, known: Entry) -> bool:
    """True if the verdict on a second link to a URL should take the place of the one on record."""
    if isinstance(verdict, Skipped):
        both_too_deep = verdict.reason == SkipReason.DEPTH and known.skip_reason == SkipReason.DEPTH
        return both_too_deep and verdict.depth < known.depth
    if known.state is UrlState.SKIPPED:
        return known.labelled_unsafe or known.skip_reason in (SkipReason.DEPTH, SkipReason.TRAP)
    return True
