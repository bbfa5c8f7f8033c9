"""Findings and items in words: what is wrong, and what to edit. Every format shows the same."""

from itertools import islice
from typing import NamedTuple

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.link_wording import describe_link
from render_crawler._analysis.items import Item
from render_crawler._analysis.places import Place
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import counted, listed

_MOST_EXAMPLE_URLS = 3
# Its detail has samples of the text, which say the most about a page that scripts fill.
_MOST_TELLING_KIND = "js_only_content"
_ASSET_KIND = "broken_asset"


class ItemWording(NamedTuple):
    # An address, or how many there are.
    subject: str
    detail: str
    # Where to edit or an example, and then the other kinds that have the same cause.
    notes: list[str]


def describe_finding(finding: Finding, analysis: Analysis, most_sources: int = 1) -> str:
    return "; ".join(filter(None, (finding.detail, describe_sources(finding, analysis, most_sources))))


def describe_sources(finding: Finding, analysis: Analysis, most: int = 1) -> str:
    if not finding.sources:
        return ""
    # A redirect is named with the link that leads to it, if there is one.
    source_count = len(finding.sources) - len(analysis.places.redirects_among(finding)) or len(finding.sources)
    places = islice(analysis.places.of(finding), min(most, source_count))
    described = [_describe_place(place, finding, analysis.index) for place in places]
    sources = listed(described, most, unlisted=source_count - len(described))
    return f"{all_checks()[finding.kind].source_words} {sources}"


def describe_item(item: Item, analysis: Analysis) -> ItemWording:
    index = analysis.index
    urls = item.urls
    lead = item.lead
    others = [f"{kind} ({count:,})" for kind, count in item.kind_counts.items() if kind != lead.kind]
    also = f"the same cause gives {', '.join(others)}" if others else ""
    if len(urls) == 1 or lead.cause is None:
        notes = [describe_sources(lead, analysis), also]
        return ItemWording(index.short_url(lead.url), lead.detail, list(filter(None, notes)))

    # Of the heading's kind only, so that the number fits the heading's.
    own_urls = [finding.url for finding in item.findings if finding.kind == lead.kind]
    page_count = sum(index.graph.nodes.get(url) in index.ok_pages for url in own_urls)
    subject = counted(page_count, "page") if page_count else counted(len(own_urls), "address", "addresses")
    return ItemWording(f"{subject}:", lead.cause, list(filter(None, [_example_of(item, analysis), also])))


def _example_of(item: Item, analysis: Analysis) -> str:
    index = analysis.index
    example = next((finding for finding in item.findings if finding.kind == _MOST_TELLING_KIND), item.lead)
    if example.detail == example.cause and not example.sources:
        return listed([index.short_url(url) for url in item.urls], _MOST_EXAMPLE_URLS)
    kind = "" if example.kind == item.lead.kind else f" ({example.kind})"
    words = f"such as {index.short_url(example.url)}{kind}: {describe_finding(example, analysis)}"
    others = [index.short_url(url) for url in item.urls if url != example.url]
    return f"{words}; also {', '.join(others)}" if len(item.urls) <= _MOST_EXAMPLE_URLS else words


def _describe_place(place: Place, finding: Finding, index: CrawlIndex) -> str:
    source = index.short_url(place.source)
    if place.source_is_a_redirect:
        return f"the redirect {source}"
    link = describe_link(place.href, place.text)
    if finding.kind == _ASSET_KIND:
        # It may stand in `src`, `srcset` or `url()` as well.
        link = link.removeprefix("href=")
    words = f"{source} as {link}" if place.href else f"{source} {link}".rstrip()
    return f"{words} through the redirect {index.short_url(place.redirect)}" if place.redirect else words
