"""Soft 404s that only the probe of a URL pattern shows, as where a wiki answers every unknown `?id=` with status 200.

Such a probe proves less than that of an origin. A site may ignore the part that was made up, or fall back on a real
page, as on the first of a list. So there must be a sign that what the probe got is an error message.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from http import HTTPStatus
from statistics import median
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.search_signals import robots_rules
from render_crawler._model.enums import Outcome
from render_crawler._model.records import Page, Probe, moved_to
from render_crawler._policy.not_found import NOT_FOUND_WORDS, PROBE_NAME, main_words_of, says_not_found, shows_not_found
from render_crawler._policy.sign_in import is_sign_in_page
from render_crawler._urls.parts import folder_of, origin_of, target_of
from render_crawler._urls.probe_patterns import probe_pattern

_OPENING_LENGTH = 100
_ASKS_TO_SIGN_IN = re.compile(r"\b(sign|log) ?in\b|passwor|anmeld|connexion|contraseña", re.IGNORECASE)
# With fewer, a page may be a picture with its caption.
_FEWEST_WORDS_OF_A_MESSAGE = 8


class Soft404(NamedTuple):
    # What gives it away, in a few words.
    sign: str
    is_certain: bool = True


def missing_under_patterns(index: CrawlIndex) -> Iterator[tuple[str, Soft404]]:
    if not index.probes.patterns:
        return
    pages_by_pattern: dict[str, list[Page]] = defaultdict(list)
    for page in index.pages.values():
        if (pattern := probe_pattern(page.url)) in index.probes.patterns:
            pages_by_pattern[pattern].append(page)
    for pattern, pages in pages_by_pattern.items():
        probe = index.probes.patterns[pattern]
        if target := moved_to(probe):
            yield from _sent_to_the_same_place(target, probe, pages, index)
        if not probe.redirect_to and (probe.final_url is None or PROBE_NAME in probe.final_url):
            good_pages = [page for page in pages if page.outcome == Outcome.OK and page.status != HTTPStatus.NOT_FOUND]
            yield from _showing_the_same(probe, good_pages, index)


def _sent_to_the_same_place(
    target: str, probe: Probe, pages: list[Page], index: CrawlIndex
) -> Iterator[tuple[str, Soft404]]:
    landing = index.page_at(target)
    if landing is None or landing.outcome != Outcome.OK or is_sign_in_page(target, coming_from=probe.url):
        return
    # A list drops a parameter that it does not know, and one that has its default value too.
    if "?" in probe.url or probe_pattern(target) == probe.pattern:
        return
    for page in pages:
        if moved_to(page) == target and not page.url.rstrip("/").endswith(("/0", "/1")):
            sign = f"leads to {index.short_url(target)}, as a made-up address like it does"
            yield page.url, Soft404(sign, is_certain=False)


def _showing_the_same(probe: Probe, pages: list[Page], index: CrawlIndex) -> Iterator[tuple[str, Soft404]]:
    # A page of pictures has no main text either.
    if not pages or probe.live is None or not 0 < main_words_of(probe.live) < NOT_FOUND_WORDS:
        return
    longest = max(map(shown_facts, pages), key=main_words_of)
    alike = [page for page in pages if page.live and shows_not_found(page.view_hash, page.live, probe, longest)]
    alike_urls = {page.url for page in alike}
    others = [page for page in pages if page.url not in alike_urls]
    if not alike or (not others and "?" in probe.url) or _shows_a_page_above(probe, index):
        return
    is_certain = probe.status == HTTPStatus.NOT_FOUND or _says_not_found(probe)
    # A few pages that are alike may be the odd ones out. Many may be the pattern's ordinary pages.
    may_be_a_message = len(alike) <= len(others) or main_words_of(probe.live) >= _FEWEST_WORDS_OF_A_MESSAGE
    asks_to_sign_in = _ASKS_TO_SIGN_IN.search(f"{probe.live.title} {probe.text}") is not None
    if is_certain or (may_be_a_message and not asks_to_sign_in and _stands_out_from(others, probe)):
        pattern = target_of(probe.pattern or "")
        for page in alike:
            sign = f"status {page.status}, but shows what a made-up address under {pattern} shows"
            yield page.url, Soft404(sign, is_certain)


def _says_not_found(probe: Probe) -> bool:
    """Further down, such words may be part of any text."""
    assert probe.live is not None
    opening = probe.text.replace(PROBE_NAME, "")[:_OPENING_LENGTH]
    return says_not_found(probe.live.title, probe.live.h1, opening)


def _stands_out_from(others: list[Page], probe: Probe) -> bool:
    """True if it is much shorter than the pattern's other pages, or is `noindex` where none of them is."""
    assert probe.live is not None
    if not others:
        return False
    facts = [shown_facts(page) for page in others]
    if "noindex" in robots_rules(probe.live) and not any("noindex" in robots_rules(each) for each in facts):
        return True
    return main_words_of(probe.live) < median(map(main_words_of, facts)) / 2


def _shows_a_page_above(probe: Probe, index: CrawlIndex) -> bool:
    """True if the site fell back on the address without its query, on a folder above, or on the home page."""
    without_query, _, _query = probe.url.partition("?")
    folder = folder_of(probe.url.partition(PROBE_NAME)[0])
    above = (without_query, folder, folder.rstrip("/"), f"{origin_of(probe.url)}/")
    pages = filter(None, map(index.page_at, above))
    return any(page.outcome == Outcome.OK and page.view_hash == probe.view_hash for page in pages)
