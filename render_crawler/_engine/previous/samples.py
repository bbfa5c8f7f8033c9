"""Which unchanged pages are loaded all the same, to find those that depend on the date or on chance.

A kind of page is a URL pattern together with the fingerprint of the page's scripts.
"""

import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

from render_crawler._urls.patterns import PageKind

# No page of a kind is reused before so many have agreed with their records.
FIRST_SAMPLES = 2
# Where every page is of another kind, first samples are taken up to this number and share of the pages.
_SAMPLES_ALLOWED = 12
_SHARE_ALLOWED = 0.05
# Later samples are picked by chance, so that each crawl takes others. They get rarer as a kind proves itself.
_GREATEST_CHANCE = 1 / 20
_LEAST_CHANCE = 1 / 200
_EXPECTED_PER_KIND = 2


class Plan(Enum):
    REUSE = auto()
    SAMPLE = auto()
    # A page of its kind has disagreed with its record.
    LOAD = auto()


@dataclass
class _Trust:
    page_count: int = 0
    agreements: int = 0
    samples_under_way: int = 0
    has_disagreed: bool = False
    sample_ended: asyncio.Event = field(default_factory=asyncio.Event)


class Samples:
    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._trust: dict[PageKind, _Trust] = {}
        self._first_samples_left = float(_SAMPLES_ALLOWED)

    def has_disagreed(self, kind: PageKind) -> bool:
        return kind in self._trust and self._trust[kind].has_disagreed

    @asynccontextmanager
    async def plan(self, kind: PageKind, *, must_sample: bool = False) -> AsyncIterator[Plan]:
        """Waits for the first samples of the kind. Take a sample, and tell its result, inside the block."""
        trust = self._trust.setdefault(kind, _Trust())
        trust.page_count += 1
        self._first_samples_left += _SHARE_ALLOWED
        while (plan := Plan.SAMPLE if must_sample else self._plan_now(kind, trust)) is None:
            await trust.sample_ended.wait()
        if plan is not Plan.SAMPLE:
            yield plan
            return
        trust.samples_under_way += 1
        try:
            yield plan
        finally:
            trust.samples_under_way -= 1
            trust.sample_ended.set()
            trust.sample_ended = asyncio.Event()

    def note_agreement(self, kind: PageKind) -> None:
        self._trust[kind].agreements += 1

    def note_disagreement(self, kind: PageKind) -> None:
        self._trust[kind].has_disagreed = True
        # A site that has one such kind may well have more.
        self._first_samples_left += _SAMPLES_ALLOWED

    def _plan_now(self, kind: PageKind, trust: _Trust) -> Plan | None:
        if trust.has_disagreed:
            return Plan.LOAD
        # Without scripts, a sample only guards against a server's wrong 304.
        first_samples = FIRST_SAMPLES if kind.scripts else 0
        if trust.agreements + trust.samples_under_way < first_samples and self._first_samples_left >= 1:
            self._first_samples_left -= 1
            return Plan.SAMPLE
        if trust.agreements < first_samples and trust.samples_under_way:
            return None
        if trust.page_count * _GREATEST_CHANCE < 1:
            return Plan.REUSE
        chance = min(_GREATEST_CHANCE, max(_LEAST_CHANCE, _EXPECTED_PER_KIND / trust.page_count))
        return Plan.SAMPLE if self._chance.random() < chance else Plan.REUSE
