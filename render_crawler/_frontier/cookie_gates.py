"""Tells a redirect that hands out a cookie from a redirect loop, and says which pages to load again.

A *cookie gate* is a URL to which a site redirects visitors who lack a cookie. It sets the cookie and sends them back
to the *wanted* page. In the log that looks like a loop, in which some hop changed a cookie. A gate
that sends everybody on to one fixed page makes no loop, and is known by several pages being sent to it.

Pages that share a gate are answered in any order, so two rules serve every order:

1. When a gate answers, each page that was sent to it is loaded again.
2. When a page is sent to a gate that has answered already, the gate is asked again, and the first rule follows.

Cookies last for one run, and so does what this class knows about them.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from render_crawler._frontier.entry import Entry
from render_crawler._frontier.redirect_history import RedirectHistory
from render_crawler._model.enums import REDIRECT_VIAS, UrlState
from render_crawler._model.limits import COOKIE_GATE_RELOADS
from render_crawler._model.loading import Snapshot

_SOURCES_OF_A_GATE = 2


class GateAnswer(NamedTuple):
    # The URLs whose cookies the site demands of every visitor.
    hops: list[Entry]
    urls_to_queue_again: list[Entry]


class CookieGates:
    def __init__(self, entries: Mapping[str, Entry], history: RedirectHistory) -> None:
        self._entries = entries
        self._history = history
        self._redirected_in_this_run: set[Entry] = set()
        self._changed_a_cookie: set[Entry] = set()
        self._gates_asked_again: set[Entry] = set()
        self._reloads: Counter[Entry] = Counter()

    def should_reload(self, entry: Entry, snapshot: Snapshot) -> bool:
        """True for a page that is its own gate: it set a cookie and redirected to itself."""
        if snapshot.redirect_to != entry.url or not snapshot.cookies_changed:
            return False
        return self._count_reload(entry)

    def was_sent_to_a_gate(self, entry: Entry) -> bool:
        return entry in self._reloads

    def after_answer(self, entry: Entry, snapshot: Snapshot) -> GateAnswer:
        """What follows, now that `entry` has answered so."""
        loop: list[Entry] = []
        gates: list[Entry] = []
        if snapshot.redirect_to:
            self._redirected_in_this_run.add(entry)
            if snapshot.cookies_changed:
                self._changed_a_cookie.add(entry)
            loop = [self._entries[url] for url in self._history.loop_at(snapshot.redirect_to, entry.url)]
            gates = self._gates_of(loop)
        hops = loop if gates else []
        if snapshot.redirect_to and not loop:
            hops = gates = self._gate_without_loop(entry, snapshot.redirect_to)
        if entry in self._gates_asked_again:
            hops = [*hops, entry]
        return GateAnswer(hops, self._urls_to_queue_again(entry, snapshot, gates))

    def _gate_without_loop(self, entry: Entry, target_url: str) -> list[Entry]:
        if entry in self._changed_a_cookie and len(self._history.sources(entry.url)) >= _SOURCES_OF_A_GATE:
            return [entry]
        target = self._entries.get(target_url)
        sources = {entry.url, *self._history.sources(target_url)}
        if target in self._changed_a_cookie and len(sources) >= _SOURCES_OF_A_GATE:
            return [target]
        return []

    def _urls_to_queue_again(self, entry: Entry, snapshot: Snapshot, gates: list[Entry]) -> list[Entry]:
        was_asked_again = entry in self._gates_asked_again
        self._gates_asked_again.discard(entry)
        for gate in gates:
            if gate.url == snapshot.redirect_to:
                return self._ask_again(gate, entry)
        if entry in gates:
            return self._pages_sent_to(gates)
        if was_asked_again:
            # A gate may answer otherwise to a visitor who has its cookie.
            return self._pages_sent_to([entry])
        return []

    def _gates_of(self, loop: list[Entry]) -> list[Entry]:
        """Every hop but the wanted page; or none, if the loop has nothing to do with cookies."""
        # The cookie of a hop that answered in an earlier run is gone, and so is the knowledge of it.
        if not any(hop in self._changed_a_cookie or hop not in self._redirected_in_this_run for hop in loop):
            return []
        wanted = max(loop, key=lambda hop: self._signs_of_being_wanted(hop, loop))
        return [hop for hop in loop if hop is not wanted]

    def _signs_of_being_wanted(self, hop: Entry, loop: list[Entry]) -> tuple[bool, bool, bool, bool, str]:
        """The strongest first. The address only keeps the choice the same from whichever hop the loop is seen."""
        return (
            hop.state not in (UrlState.REDIRECT, UrlState.QUEUED),
            hop.via not in REDIRECT_VIAS,
            hop.parent not in loop,
            hop not in self._changed_a_cookie,
            hop.url,
        )

    def _ask_again(self, gate: Entry, for_page: Entry) -> list[Entry]:
        # A gate that is still queued will answer anyway.
        if gate.state is not UrlState.REDIRECT or self._reloads[for_page] >= COOKIE_GATE_RELOADS:
            return []
        self._gates_asked_again.add(gate)
        return [gate]

    def _pages_sent_to(self, gates: list[Entry]) -> list[Entry]:
        pages = []
        for gate in gates:
            for url in self._history.sources(gate.url):
                page = self._entries[url]
                if page.redirect_to == gate.url and page not in gates and self._count_reload(page):
                    pages.append(page)
        return pages

    def _count_reload(self, page: Entry) -> bool:
        """False once the page has used up its reloads."""
        if self._reloads[page] >= COOKIE_GATE_RELOADS:
            return False
        self._reloads[page] += 1
        return True
