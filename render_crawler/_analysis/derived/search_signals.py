"""What a page tells search engines about indexing it."""

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._model.records import Facts

_DEFAULT_ROBOTS_RULES = {"", "all", "index", "follow"}


def robots_rules(facts: Facts) -> set[str]:
    """The rules that differ from saying nothing."""
    text = (facts.robots or "").lower().replace(" ", "")
    rules = set(text.split(","))
    if "none" in rules:
        rules.remove("none")
        rules.update(("noindex", "nofollow"))
    return rules - _DEFAULT_ROBOTS_RULES


def canonical_of(facts: Facts, index: CrawlIndex) -> str | None:
    """Spelled as the log spells its pages."""
    if not facts.canonical:
        return facts.canonical
    return index.identity.of(facts.canonical)
