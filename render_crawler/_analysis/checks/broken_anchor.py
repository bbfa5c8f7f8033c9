"""Links to a place that their target page does not have."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from urllib.parse import unquote

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._analysis.derived.answers import last_answer
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import check_finished, check_given
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import quoted
from render_crawler._model.enums import CheckKind
from render_crawler._model.records import Page
from render_crawler._urls.parts import without_route

# Scripts read these as state, as in `#tab=2` or `#a/b`.
_LOOKS_LIKE_A_ROUTE = re.compile(r"[=/?&]")
# GitHub's renderer, and others that follow it, put this before each id and take it off again by script.
_ID_PREFIX = "user-content-"


def find(index: CrawlIndex) -> Iterator[Finding]:
    for url, (target, sources) in _unmatched_links(index).items():
        if _has_all_its_anchors(index.pages[target]):
            _address, _, fragment = url.rpartition("#")
            name = quoted(unquote(fragment))
            # A template puts the same link, or lacks the same id, on many pages.
            cause = f"the missing id {name}"
            yield Finding(CHECK.kind, url, f"the page has no id {name}", tuple(sources), cause=cause)


def _has_all_its_anchors(page: Page) -> bool:
    """Scripts that were not run, or had not finished, might add any."""
    return page.live is not None and page.settled


@once_per_index
def _unmatched_links(index: CrawlIndex) -> dict[str, tuple[int, list[str]]]:
    """By URL, for each link whose fragment the log does not have: its target, and the pages with such a link."""
    # By the node of each target page, and then by the link's URL: the pages that have such a link.
    wanted: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    target_of = cache(partial(_target_of, index))
    for node, page in real_pages(index).items():
        whole = index.whole_record(node)
        own_anchors = set(whole.audit.anchors)
        for link in whole.audit.anchor_links:
            address, _, fragment = link.url.rpartition("#")
            target = target_of(address)
            if target is None or address in index.links[node].replaced:
                continue
            # Most lead within the page, and need not be kept.
            if target != node or not _is_among(fragment, own_anchors):
                wanted[target][link.url].append(page.url)
    unmatched = {}
    for target, sources_by_url in wanted.items():
        anchors = set(index.whole_record(target).audit.anchors)
        for url, sources in sources_by_url.items():
            _address, _, fragment = url.rpartition("#")
            if not _is_among(fragment, anchors) and not _is_a_route(target, fragment, index):
                unmatched[url] = (target, sources)
    return unmatched


def _target_of(index: CrawlIndex, address: str) -> int | None:
    """The good page that a link ends at."""
    answer = last_answer(address, index)
    node = index.graph.nodes.get(answer.url) if answer else None
    return node if node in real_pages(index) else None


def _is_among(fragment: str, anchors: set[str]) -> bool:
    decoded = unquote(fragment)
    return decoded.lower() == "top" or not anchors.isdisjoint((fragment, decoded, _ID_PREFIX + decoded))


def _is_a_route(target: int, fragment: str, index: CrawlIndex) -> bool:
    document = without_route(index.graph.urls[target])
    return f"{document}#{fragment}" in index.graph.nodes or _LOOKS_LIKE_A_ROUTE.search(fragment) is not None


def _every_page_was_read_for_it(index: CrawlIndex) -> str | None:
    """Otherwise a page would seem to have no anchors at all."""
    return check_finished(CheckKind.ANCHORS)(index)


def _no_link_is_in_doubt(index: CrawlIndex) -> str | None:
    for url, (target, _sources) in _unmatched_links(index).items():
        if not _has_all_its_anchors(index.pages[target]):
            remedy = "a longer --timeout" if index.pages[target].live else "--mode render"
            return f"JavaScript did not run to its end, and may add {index.short_url(url)}; crawl with {remedy}"
    return None


CHECK = Check(
    kind="broken_anchor",
    severity=Severity.LOW,
    rank=50,
    label="Links to missing anchors",
    why="The visitor lands at the top of the page instead of at the place that was meant.",
    mend="Correct the fragment, or give the place its old id again.",
    find=find,
    needs=[check_given(CheckKind.ANCHORS), _every_page_was_read_for_it],
    needs_for_all_clear=[_no_link_is_in_doubt],
)
