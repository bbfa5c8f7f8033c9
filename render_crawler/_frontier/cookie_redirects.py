"""Tells a redirect that hands out a cookie and sends the visitor back from a redirect loop."""

from collections import Counter

from render_crawler._frontier.entry import Entry
from render_crawler._frontier.frontier import Frontier
from render_crawler._model.limits import COOKIE_BOUNCES, REDIRECT_HOPS


class Bounces:
    def __init__(self, frontier: Frontier) -> None:
        self._frontier = frontier
        self._set_a_cookie: set[str] = set()
        self._reloads: Counter[str] = Counter()
        # A gate sends the visitor back to one page, but every page that it turned away needs its cookie.
        self._turned_away: dict[str, list[Entry]] = {}

    def after(self, entry: Entry, target: str, cookies_changed: bool) -> list[Entry]:
        """What to load again, now that `entry` has redirected to `target`."""
        if cookies_changed:
            self._set_a_cookie.add(entry.url)
        if cycle := self._cycle(entry, target):
            urls = {hop.url for hop in cycle}
            if self._set_a_cookie.isdisjoint(urls):
                return []
            self._set_a_cookie -= urls
            wanted = next((hop for hop in cycle if hop.parent not in cycle), cycle[0])
            # The hops answer in any order, so the gate need not be the one that closes the cycle.
            gates = urls - {wanted.url}
            self._frontier.cookie_gates |= gates
            return self._within_limit([wanted, *(page for url in gates for page in self._turned_away.pop(url, []))])
        if entry.url in self._frontier.cookie_gates:
            return self._within_limit(self._turned_away.pop(entry.url, []))
        gate = self._frontier.entries.get(target)
        is_gate = target in self._frontier.cookie_gates
        if gate is None or not (is_gate or gate.state == "queued" or target in self._set_a_cookie):
            return []
        self._turned_away.setdefault(target, []).append(entry)
        return [gate] if is_gate and gate.state == "redirect" and self._reloads[entry.url] < COOKIE_BOUNCES else []

    def _cycle(self, entry: Entry, target: str) -> list[Entry]:
        """The redirects that lead from `target` back to `entry`, both included, or nothing."""
        way: list[Entry] = []
        hop = self._frontier.entries.get(target)
        while hop is not entry:
            if hop is None or hop.state != "redirect" or len(way) > REDIRECT_HOPS:
                return []
            way.append(hop)
            hop = self._frontier.entries.get(hop.note or "")
        return [*way, entry]

    def _within_limit(self, pages: list[Entry]) -> list[Entry]:
        allowed = [page for page in dict.fromkeys(pages) if self._reloads[page.url] < COOKIE_BOUNCES]
        self._reloads.update(page.url for page in allowed)
        return allowed
