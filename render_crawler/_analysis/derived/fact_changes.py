"""Which facts differ between two readings of a page: before and after scripts, or in two crawls."""

from enum import StrEnum, auto

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.search_signals import agents_named, canonical_of, comparable, robots_rules
from render_crawler._extract.volatile_text import same_text
from render_crawler._model.records import Facts


class ComparedFact(StrEnum):
    """Each value is the name of a field of `Facts`."""

    TITLE = auto()
    DESCRIPTION = auto()
    H1 = auto()
    CANONICAL = auto()
    ROBOTS = auto()

    def read(self, facts: Facts) -> str | None:
        value: str | None = getattr(facts, self)
        return value


def has_changed(fact: ComparedFact, old: Facts, new: Facts, index: CrawlIndex) -> bool:
    """False where the two only spell the same thing differently."""
    if fact.read(old) == fact.read(new):
        return False
    if fact is ComparedFact.CANONICAL:
        return comparable(canonical_of(old, index) or "", index) != comparable(canonical_of(new, index) or "", index)
    if fact is ComparedFact.ROBOTS:
        return bool(changed_robots_rules(old, new))
    # Release 0.1.0 put no space where a heading has a line break.
    if fact is ComparedFact.H1 and (old.h1 or "").replace(" ", "") == (new.h1 or "").replace(" ", ""):
        return False
    return not same_text(fact.read(old), fact.read(new))


def changed_robots_rules(old: Facts, new: Facts) -> set[str]:
    """Those that some robot gets in only one of the two."""
    agents = agents_named(old) | agents_named(new)
    return {rule for agent in agents for rule in robots_rules(old, agent) ^ robots_rules(new, agent)}


def changed_facts(old: Facts, new: Facts, index: CrawlIndex) -> list[ComparedFact]:
    if old == new:
        return []
    return [fact for fact in ComparedFact if has_changed(fact, old, new, index)]
