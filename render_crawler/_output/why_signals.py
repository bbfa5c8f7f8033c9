"""What `why` says about whether search engines index a page, follow its links and can read it."""

from collections.abc import Iterator

from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.indexability import why_not_indexable
from render_crawler._analysis.derived.page_text import loses_its_text, needs_scripts_to_read
from render_crawler._analysis.derived.search_signals import agents_named, has_expired, other_canonical, robots_rules
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._model.records import Facts, Page


def describe_signals(node: int, index: CrawlIndex) -> Iterator[str]:
    if soft_404 := soft_404s(index).get(index.graph.urls[node]):
        yield f"It is a soft 404: {soft_404.sign}."
    page = index.ok_pages.get(node)
    if page is None:
        return
    for rule in ("noindex", "nofollow"):
        if sentence := _describe_rule(rule, page):
            yield sentence
    if has_expired(page):
        yield "Its unavailable_after date has passed, so Google drops it."
    if line := page.audit.line_against_google:
        yield f"robots.txt forbids it to Googlebot: {line}."
    if canonical := other_canonical(page, index):
        yield f"Its canonical link says that it is a copy of {canonical}."
    if needs_scripts_to_read(page, index):
        yield "Its main text can be read only with JavaScript."
    if loses_its_text(page, index):
        yield "Its main text is served, but JavaScript takes most of it away."
    if reason := why_not_indexable(page, index):
        yield f"It is not indexable for Google at this address: {reason}."


def _describe_rule(rule: str, page: Page) -> str | None:
    served = _agents_told(rule, page.served or Facts())
    live = _agents_told(rule, shown_facts(page))
    agents = served | live
    if not agents:
        return None
    whom = "" if None in agents else f" for {', '.join(sorted(filter(None, agents)))}"
    if not served:
        return f"It is {rule}{whom} with JavaScript."
    if not live:
        return f"It is {rule}{whom} as served, until JavaScript removes that."
    return f"It is {rule}{whom}."


def _agents_told(rule: str, facts: Facts) -> set[str | None]:
    return {agent for agent in agents_named(facts) if rule in robots_rules(facts, agent)}
