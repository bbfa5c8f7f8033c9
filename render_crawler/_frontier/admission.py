"""Decides which URLs join the queue, and names the rule for those that do not."""

import re
from collections.abc import Callable, Iterable, Iterator

from render_crawler._frontier.entry import NO_TRAIL, SIGN_OUT, Entry
from render_crawler._frontier.frontier import Frontier
from render_crawler._frontier.traps import past_a_limit
from render_crawler._model.enums import REDIRECT_VIAS, SkipReason
from render_crawler._model.records import Link, Queued, Skipped
from render_crawler._model.refusal import Refusal
from render_crawler._model.settings import Settings
from render_crawler._policy.unsafe_actions import is_sign_out_label, may_write, signs_out
from render_crawler._urls.addresses import is_private
from render_crawler._urls.parts import host_of, without_route


def skipped(entry: Entry, refusal: Refusal) -> Skipped:
    reason, detail = refusal
    return Skipped(
        url=entry.url, depth=entry.depth, parent=entry.parent_url, via=entry.via, reason=reason, detail=detail
    )


class Admission:
    def __init__(self, settings: Settings, frontier: Frontier, robots: Callable[[str], Refusal | None]) -> None:
        """`robots` judges a URL by what is known so far; every URL is judged again just before it is requested."""
        self._settings, self._options, self._frontier, self._robots = settings, settings.options, frontier, robots
        self._include = [re.compile(pattern) for pattern in self._options.include]
        self._exclude = [re.compile(pattern) for pattern in self._options.exclude]

    def refusal(self, url: str, depth: int, parent: Entry | None, via: str, label: str = "") -> Refusal | None:
        """The first rule that refuses the URL, or None to queue it."""
        options, scope = self._options, self._frontier.scope
        if not scope.holds(url):
            return Refusal(SkipReason.SCOPE, f"outside --scope {options.scope}")
        if self._settings.refuse_private and is_private(host_of(url)):
            return Refusal(SkipReason.PRIVATE, "a private address; see --allow-private")
        if url not in scope.starts and (filtered := self._filter(url, via, label)):
            return Refusal(SkipReason.EXCLUDED, filtered)
        if forbidden := self._robots(url):
            return forbidden
        if trap := self._trap(url, parent):
            return Refusal(SkipReason.TRAP, trap)
        if options.max_depth is not None and depth > options.max_depth:
            return Refusal(SkipReason.DEPTH, f"beyond --max-depth {options.max_depth}")
        return None

    def refusal_of(self, entry: Entry) -> Refusal | None:
        return self.refusal(entry.url, entry.depth, entry.parent, entry.via, "Sign out" if entry.signs_out else "")

    def judge(
        self, url: str, depth: int, parent: Entry | None, via: str, *, label: str = "", lastmod: str | None = None
    ) -> Queued | Skipped:
        parent_url = parent.url if parent else None
        if refusal := self.refusal(url, depth, parent, via, label):
            return Skipped(url=url, depth=depth, parent=parent_url, via=via, reason=refusal[0], detail=refusal[1])
        return Queued(url=url, depth=depth, parent=parent_url, via=via, lastmod=lastmod)

    def changed_verdicts(self, entries: Iterable[Entry]) -> Iterator[Queued | Skipped]:
        """Judge waiting and skipped URLs again, and give a record for each that the rules now treat otherwise."""
        for entry in entries:
            refusal = self.refusal_of(entry)
            if (refusal.reason if refusal else None) != entry.note:
                yield skipped(entry, refusal) if refusal else entry.queued()

    def excluding(self, url: str) -> str | None:
        return next((pattern.pattern for pattern in self._exclude if pattern.search(url)), None)

    def of_links(
        self, page: Entry, links: Iterable[Link], *, redirected: bool, links_of: Callable[[Entry], list[Link]]
    ) -> list[Queued | Skipped]:
        """The records that a page's links call for. `links_of` reads a loaded page's links back from the log."""
        records: dict[str, Queued | Skipped] = {}
        entries, limited = self._frontier.entries, self._options.max_depth is not None
        static = self._options.mode == "static"
        pending = [(page, links, redirected)]
        for source, its_links, is_redirect in pending:
            for link in its_links:
                # Without scripts, a hash route is just its document.
                url = without_route(link.url) if static and "#" in link.url else link.url
                depth = source.depth + (not (is_redirect and link.via in REDIRECT_VIAS))
                known = entries.get(url)
                if known is not None and depth >= known.depth and known.via != "sitemap" and known.note != "trap":
                    continue
                if known is None or known.state in ("queued", "skipped"):
                    record = self.judge(url, depth, source, link.via, label=link.text)
                    if known is None or _improves(record, known):
                        records.setdefault(url, record)
                elif limited and depth < known.depth:
                    # A shorter way to a loaded page brings its links nearer too.
                    known.depth = depth
                    pending.append((known, links_of(known), known.state == "redirect"))
        return list(records.values())

    def of_sitemap(self, listed: Iterable[tuple[str, str | None]]) -> Iterator[Queued | Skipped]:
        for url, lastmod in listed:
            known = self._frontier.entries.get(url)
            if known is None or known.note == "depth":
                yield self.judge(url, 0, None, "sitemap", lastmod=lastmod)
            elif lastmod and known.state == "queued" and known.via != "sitemap":
                yield known.queued(lastmod)

    def _filter(self, url: str, via: str, label: str) -> str | None:
        if pattern := self.excluding(url):
            return f"--exclude {pattern}"
        if self._include and not self._included(url):
            return "matches no --include"
        if self._settings.signed_in and (signs_out(url) or is_sign_out_label(label)):
            return SIGN_OUT
        if via == "click" and may_write("GET", url, None):
            return "a click leads there, and it looks as if it changes something"
        return None

    def _included(self, url: str) -> bool:
        return any(pattern.search(url) for pattern in self._include)

    def _trap(self, url: str, parent: Entry | None) -> str | None:
        if limit := past_a_limit(url, parent.trail if parent else NO_TRAIL):
            return limit
        if parent is None or self._options.no_traps or self._included(url):
            return None
        return self._frontier.traps.verdict(url, parent.url, parent.trail)


def _improves(record: Queued | Skipped, known: Entry) -> bool:
    """True if a second link to a URL is a better way to it than the one on record."""
    if isinstance(record, Skipped):
        return known.note == "depth" == record.reason and record.depth < known.depth
    # A trap is a matter of where a link was found, so a link from elsewhere overrules it.
    return known.note in ("depth", "trap") if known.state == "skipped" else not known.in_flight
