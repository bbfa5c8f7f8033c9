"""What scripts do to a page, from its readings before and after them."""

from collections.abc import Iterator

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import listed
from render_crawler._extract.volatile_text import same_text
from render_crawler._model.records import Facts, Page

# Pairs of least words added and their least share of the live text. A banner or a widget stays under both.
_SUBSTANTIAL_TEXT = ((20, 0.5), (150, 0.25))
_DEFAULT_ROBOTS_RULES = {"", "all", "index", "follow"}
_MOST_NAMED = 10


def find_script_effects(survey: CrawlIndex) -> Iterator[Finding]:
    for node, page in survey.ok.items():
        if page.served and page.live:
            for name in changed_fields(page.served, page.live, survey):
                before, after = (_quoted(getattr(facts, name)) for facts in (page.served, page.live))
                yield Finding(f"{name}_changed", page.url, f"{before} → {after}")
            if _adds_much_text(page.served, page.live):
                detail = f"{page.served.words:,} words served, {page.live.words:,} after scripts"
                yield Finding("js_only_content", page.url, detail)
        yield from _listed_effects(page, survey.links[node].removed, survey)


def changed_fields(old: Facts, new: Facts, survey: CrawlIndex) -> list[str]:
    if old == new:
        return []
    same = {
        "title": same_text(old.title, new.title),
        "description": same_text(old.description, new.description),
        "h1": same_text(old.h1, new.h1),
        "canonical": canonical_of(old, survey) == canonical_of(new, survey),
        "robots": robots_rules(old) == robots_rules(new),
    }
    return [name for name, is_same in same.items() if not is_same]


def robots_rules(facts: Facts) -> set[str]:
    """The rules that differ from saying nothing."""
    rules = {rule.replace(" ", "") for rule in (facts.robots or "").lower().split(",")}
    if "none" in rules:
        rules = rules - {"none"} | {"noindex", "nofollow"}
    return rules - _DEFAULT_ROBOTS_RULES


def canonical_of(facts: Facts, survey: CrawlIndex) -> str | None:
    """Spelled as the log spells its pages."""
    return facts.canonical and survey.identity.of(facts.canonical)


def _adds_much_text(served: Facts, live: Facts) -> bool:
    added = live.words - served.words
    return any(added >= words and added >= share * live.words for words, share in _SUBSTANTIAL_TEXT)


def _listed_effects(page: Page, removed: tuple[str, ...], survey: CrawlIndex) -> Iterator[Finding]:
    if page.js_errors:
        yield Finding("js_error", page.url, listed(page.js_errors, _MOST_NAMED, "; "))
    for kind, urls in (("link_removed", removed), ("blocked_resource", page.blocked)):
        if urls:
            yield Finding(kind, page.url, listed([survey.short(url) for url in urls], _MOST_NAMED))


def _quoted(value: str | None) -> str:
    return f'"{value}"' if value else "none"
