"""What a page tells search engines about indexing it, read as Google documents it."""

import re
from datetime import UTC, datetime

from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._extract.robots_rules import split_agent
from render_crawler._model.bots import GOOGLEBOT
from render_crawler._model.records import Facts, Page
from render_crawler._policy.http_dates import parse_http_date
from render_crawler._urls.parts import is_http, origin_of, target_of

_DEFAULT_ROBOTS_RULES = {"", "all", "index", "follow"}
_END_DATE = "unavailable_after:"
_RULE = re.compile(rf"{_END_DATE}.*|[^\s;]+")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_SPACE_AROUND_A_COLON = re.compile(r" ?: ?")
_SLASH_ENDING_A_PATH = re.compile(r"/(?=\?|#|$)")


def robots_rules(facts: Facts, agent: str | None = GOOGLEBOT.name) -> set[str]:
    """The rules for all robots and for this one, where they differ from saying nothing."""
    rules = set()
    for named_agent, rule in _addressed_rules(facts):
        if named_agent in (None, agent):
            # Some sites separate rules with spaces or semicolons.
            rules.update(_RULE.findall(_SPACE_AROUND_A_COLON.sub(":", rule)))
    if "none" in rules:
        rules.remove("none")
        rules.update(("noindex", "nofollow"))
    return rules - _DEFAULT_ROBOTS_RULES


def agents_named(facts: Facts) -> set[str | None]:
    """None stands for any other robot."""
    return {None, *(agent for agent, _ in _addressed_rules(facts))}


def has_rule(page: Page, rule: str) -> bool:
    """For Google, before or after scripts: it may never run the script that lifts a rule."""
    return any(facts.robots and rule in robots_rules(facts) for facts in (page.served, page.live) if facts)


def canonical_of(facts: Facts, index: CrawlIndex) -> str | None:
    """The first that it names, spelled as the log spells its pages."""
    return spelled_as_a_page(facts.canonical, index) if facts.canonical else None


def spelled_as_a_page(url: str, index: CrawlIndex) -> str:
    return index.identity.of(url) if is_http(url) else url


def distinct_canonicals(facts: Facts, index: CrawlIndex) -> list[str]:
    urls = [spelled_as_a_page(url, index) for url in (facts.canonical, *facts.other_canonicals) if url]
    return list({comparable(url, index): url for url in urls}.values())


def other_canonical(page: Page, index: CrawlIndex) -> str | None:
    """The page that this one says it is a copy of. Google ignores canonicals that conflict or are not http(s)."""
    canonicals = distinct_canonicals(shown_facts(page), index)
    if len(canonicals) != 1 or not is_http(canonicals[0]):
        return None
    return None if comparable(canonicals[0], index) == comparable(page.url, index) else canonicals[0]


def defers_to_another_page(page: Page, index: CrawlIndex) -> bool:
    """Unlike `other_canonical`, false for the page's own place in production."""
    canonical = other_canonical(page, index)
    return canonical is not None and not is_own_address(canonical, page, index)


def is_own_address(url: str, page: Page, index: CrawlIndex) -> bool:
    """A staging site's links name the same page in production, so that counts too."""
    if comparable(url, index) == comparable(page.url, index):
        return True
    is_on_another_site = is_http(url) and origin_of(url) not in index.own_origins and index.page_at(url) is None
    return is_on_another_site and comparable(target_of(url), index) == comparable(target_of(page.url), index)


def comparable(url: str, index: CrawlIndex) -> str:
    """The same for spellings of one address.

    Whether a build's addresses end in a slash is up to its host, which a crawl of the folder does not know.
    """
    if "%" in url:
        url = _ESCAPE.sub(lambda escape: escape[0].upper(), url)
    return _SLASH_ENDING_A_PATH.sub("", url, count=1) if index.runs.from_folder else url


def has_expired(page: Page) -> bool:
    """True if its `unavailable_after` had passed when it was read."""
    rules = [rule for facts in (page.served, page.live) if facts and facts.robots for rule in robots_rules(facts)]
    ends = [_moment_of(rule.removeprefix(_END_DATE)) for rule in rules if rule.startswith(_END_DATE)]
    now = _moment_of(page.time) if ends else None
    return now is not None and any(end is not None and end < now for end in ends)


def _moment_of(date: str) -> float | None:
    try:
        moment = datetime.fromisoformat(date.upper())
    except ValueError:
        return parse_http_date(date)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _addressed_rules(facts: Facts) -> list[tuple[str | None, str]]:
    return [split_agent(rule.strip()) for rule in (facts.robots or "").lower().split(",")]
