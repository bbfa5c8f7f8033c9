"""Decides whether a URL joins the queue, and names the rule if it does not."""

from collections.abc import Iterable, Iterator

from render_crawler._frontier.entry import Entry
from render_crawler._frontier.frontier import Frontier
from render_crawler._model.enums import SkipReason, UrlState, Via
from render_crawler._model.limits import PATH_SEGMENTS, REDIRECT_HOPS, URL_LENGTH
from render_crawler._model.records import Queued, Skipped
from render_crawler._model.refusal import Refusal
from render_crawler._model.settings import Settings
from render_crawler._policy.url_rules import RobotsCheck, UrlRules
from render_crawler._urls.parts import path_of

# The record that says whether a URL was admitted.
Verdict = Queued | Skipped
_FROM_TRAP_DETECTION = (SkipReason.TRAP, SkipReason.DUPLICATE)


class Admission:
    """Adds the rules that depend on where a URL was found, traps and depth, to those that hold anywhere.

    It returns records and changes nothing.
    """

    def __init__(self, settings: Settings, frontier: Frontier, robots: RobotsCheck) -> None:
        """`robots` judges by what has been read so far. Every URL is judged again just before it is requested."""
        self._options = settings.options
        self._frontier = frontier
        self._robots = robots
        self._rules = UrlRules(settings)

    def refusal(self, candidate: Entry) -> Refusal | None:
        """The first rule that refuses it, or None. A candidate need not be in the frontier."""
        return self._refusal_anywhere(candidate) or self._trap(candidate) or self._too_deep(candidate)

    def verdict(self, candidate: Entry, lastmod: str | None = None) -> Verdict:
        if refusal := self.refusal(candidate):
            return candidate.as_skipped(refusal)
        return candidate.as_queued(lastmod)

    def changed_verdicts(self, entries: Iterable[Entry]) -> Iterator[Verdict]:
        """Judges waiting and skipped URLs again, and gives a record for each that the rules now treat otherwise."""
        for entry in entries:
            refusal = self._refusal_anywhere(entry) or self._trap_on_record(entry) or self._too_deep(entry)
            if refusal is None and entry.state is UrlState.SKIPPED:
                yield entry.as_queued()
            elif refusal is not None and refusal.reason != entry.skip_reason:
                yield entry.as_skipped(refusal)

    def sitemap_verdicts(self, listed: Iterable[tuple[str, str | None]]) -> Iterator[Verdict]:
        """`listed` holds each URL with its `lastmod`."""
        for url, lastmod in listed:
            known = self._frontier.entries.get(url)
            if known is None or known.skip_reason == SkipReason.DEPTH or self._is_held_as_trap(known):
                yield self.verdict(Entry(url, via=Via.SITEMAP), lastmod)
            elif lastmod and known.state is UrlState.QUEUED and known.via != Via.SITEMAP:
                yield known.as_queued(lastmod)

    def _refusal_anywhere(self, candidate: Entry) -> Refusal | None:
        scope = self._frontier.scope
        return self._rules.refusal(
            candidate.url,
            candidate.via,
            in_scope=scope.holds(candidate.url),
            robots=self._robots,
            is_start=candidate.url in scope.starts,
            labelled_sign_out=candidate.labelled_sign_out,
            labelled_unsafe=candidate.labelled_unsafe,
        )

    def _trap(self, candidate: Entry) -> Refusal | None:
        if limit := _exceeded_limit(candidate):
            return limit
        if candidate.parent is None or self._follows_traps(candidate.url) or candidate in self._frontier.reloads:
            return None
        if candidate.url.count("/") > PATH_SEGMENTS and path_of(candidate.url).count("/") > PATH_SEGMENTS:
            return Refusal(SkipReason.TRAP, f"growing path: over the limit of {PATH_SEGMENTS} segments")
        if candidate.state is not UrlState.QUEUED:
            # It is judged when its turn comes. By then its parent is recorded, and more of its region is known.
            return None
        return self._frontier.traps.refusal(candidate)

    def _is_held_as_trap(self, entry: Entry) -> bool:
        if entry.state is UrlState.QUEUED:
            return not entry.in_flight and self._trap(entry) is not None
        return entry.skip_reason in _FROM_TRAP_DETECTION and _exceeded_limit(entry) is None

    def _trap_on_record(self, entry: Entry) -> Refusal | None:
        """Whether a URL is a trap depends on the pages seen just before it, so only the options overrule that later.

        Judging it afresh would make a resumed crawl differ from one that never stopped.
        """
        if entry.skip_reason not in _FROM_TRAP_DETECTION:
            return None
        if self._follows_traps(entry.url):
            return _exceeded_limit(entry)
        return Refusal(SkipReason(entry.skip_reason), "as recorded")

    def _follows_traps(self, url: str) -> bool:
        return self._options.no_traps or self._rules.matches_include(url)

    def _too_deep(self, candidate: Entry) -> Refusal | None:
        max_depth = self._options.max_depth
        if max_depth is not None and candidate.depth > max_depth:
            return Refusal(SkipReason.DEPTH, f"beyond --max-depth {max_depth}")
        return None


def _exceeded_limit(candidate: Entry) -> Refusal | None:
    """These limits hold even with --no-traps."""
    if len(candidate.url) > URL_LENGTH:
        return Refusal(SkipReason.TRAP, f"URL length: over the limit of {URL_LENGTH:,} characters")
    if candidate.parent_trail.redirects > REDIRECT_HOPS:
        return Refusal(SkipReason.TRAP, f"redirect chain: over the limit of {REDIRECT_HOPS} hops")
    return None
