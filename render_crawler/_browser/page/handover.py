"""Decides which pages a fast tab hands to plain mode, and learns where that makes no difference."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from render_crawler._browser.page.doubts import OFTEN_HARMLESS, Doubt
from render_crawler._browser.page.script_results import Reading
from render_crawler._model.enums import Via
from render_crawler._model.listener import Notify
from render_crawler._urls.parts import origin_of
from render_crawler._urls.patterns import route_pattern

# A suspicion is set aside for a kind of page once plain mode has agreed on one page of that kind, and so often in all.
AGREEING_PAGES = 3
CHECK_EVERY = 20
_REMEMBERED = 10_000
_NUMBER = re.compile(r"\d+")


class Suspicion(NamedTuple):
    """Why a fast tab may have shown another page than a visitor sees. Pages with equal ones are judged together."""

    origin: str
    # In a few words each, the weightiest first.
    reasons: tuple[str, ...]
    # What else must be the same: script errors, and the origins of frames.
    circumstances: frozenset[str]
    # True if it is never set aside.
    is_certain: bool


def suspicion_of(url: str, reading: Reading, more_doubts: Iterable[str], *, redirects: bool) -> Suspicion | None:
    doubts = sorted({*reading.doubts, *more_doubts})
    certain = [doubt for doubt in doubts if doubt not in OFTEN_HARMLESS]
    reasons = [*certain, *(doubt for doubt in doubts if doubt in OFTEN_HARMLESS)]
    if reading.unfinished and not redirects:
        reasons.append("it looked unfinished")
    if not reasons:
        return None
    circumstances = {_NUMBER.sub("0", error) for error in reading.errors}
    if Doubt.FOREIGN_FRAME in doubts:
        circumstances |= {origin_of(link.url) for link in reading.links if link.via == Via.FRAME}
    if redirects:
        circumstances.add("redirects")
    return Suspicion(origin_of(url), tuple(reasons), frozenset(circumstances), is_certain=bool(certain))


@dataclass
class _History:
    # By URL pattern.
    agreeing_pages: Counter[str]
    has_differed: bool = False
    pages_not_checked: int = 0


class Handover:
    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self._histories: dict[Suspicion, _History] = {}

    def needs_plain_mode(self, url: str, suspicion: Suspicion) -> bool:
        history = self._histories.get(suspicion)
        if suspicion.is_certain or history is None or history.has_differed:
            return True
        if route_pattern(url) not in history.agreeing_pages or history.agreeing_pages.total() < AGREEING_PAGES:
            return True
        history.pages_not_checked += 1
        return history.pages_not_checked % CHECK_EVERY == 0

    def learn(self, url: str, suspicion: Suspicion, *, agreed: bool) -> None:
        """`agreed` is true if plain mode showed the same as the fast tab."""
        if suspicion.is_certain or len(self._histories) >= _REMEMBERED:
            return
        history = self._histories.setdefault(suspicion, _History(Counter()))
        if agreed:
            history.agreeing_pages[route_pattern(url)] += 1
            return
        if history.pages_not_checked and not history.has_differed:
            self._notify(
                f"{url} needed plain mode ({suspicion.reasons[0]}), unlike the pages like it that were checked before. "
                f"Up to {history.pages_not_checked:,} others were read without it; --mode plain leaves no doubt."
            )
        history.has_differed = True
