"""Why a URL is in a crawl, or why it is not."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.dead_ends import REDIRECT_STATUSES
from render_crawler._analysis.derived.search_signals import has_rule
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.shortest_paths import ShortestPaths
from render_crawler._analysis.wording import clipped, counted
from render_crawler._extract.nofollow import is_nofollow
from render_crawler._frontier.start_sitemaps import SITEMAP_DETAIL
from render_crawler._model.enums import Outcome, SkipReason, UrlState, Via
from render_crawler._model.records import Link, Page, Skipped
from render_crawler._output.bots.why import describe_bots
from render_crawler._output.escaping import one_line
from render_crawler._output.url_lookup import near_matches, possible_urls
from render_crawler._output.why_signals import describe_signals
from render_crawler._urls.parts import is_hash_route


class _SkipWording(NamedTuple):
    cause: str
    remedy: str = ""


_SKIP_WORDINGS: dict[str, _SkipWording] = {
    SkipReason.SCOPE: _SkipWording("it is out of scope", "A wider --scope includes it."),
    SkipReason.ROBOTS: _SkipWording("robots.txt forbids it", "If the site is yours, --ignore-robots-txt loads it."),
    SkipReason.ROBOTS_UNREACHABLE: _SkipWording(
        "robots.txt could not be read", "Run the crawl again when the site answers."
    ),
    SkipReason.EXCLUDED: _SkipWording("a filter leaves it out"),
    SkipReason.DEPTH: _SkipWording("it is too deep", "Run the crawl again with a higher --max-depth."),
    SkipReason.TRAP: _SkipWording("it looks like part of an endless series", "--include or --no-traps follows it."),
    SkipReason.DUPLICATE: _SkipWording("it is another address of a page", "--include or --no-traps loads it."),
    SkipReason.PRIVATE: _SkipWording("its address is private"),
}
_UNKNOWN_SKIP_WORDING = _SkipWording("a rule refused it")
_REACH_SENTENCES = {
    ReachClass.STATIC: "It can be reached without JavaScript.",
    ReachClass.RENDER: "It can be reached only with JavaScript.",
    ReachClass.INTERACTION: "It can be reached only by scrolling or clicking.",
}
_SCRIPTED_LINK_WORDINGS: dict[str, str] = {
    Via.SCROLL: "appears on scrolling, needs JavaScript",
    Via.CLICK: "appears on a click, needs JavaScript",
    Via.SCRIPT_REDIRECT: "redirect, needs JavaScript",
}
_OPTIONS_THAT_FIND_MORE = ("click", "forms", "sitemaps")
_LONGEST_LINK_TEXT = 60


def explain(log: Path, address: str) -> list[str]:
    """`address` is a URL, with or without its scheme, or a path on the crawled site."""
    index = CrawlIndex.with_start_url(log, needed_to="explain")
    urls = possible_urls(address, index)
    seen_urls = [url for url in urls if url in index.graph.nodes]
    lines = _explain_seen(seen_urls[0], index) if seen_urls else _explain_never_seen(index.identity.of(urls[0]), index)
    return [one_line(line) for line in lines]


def _explain_seen(url: str, index: CrawlIndex) -> Iterator[str]:
    node = index.graph.nodes[url]
    is_ok = node in index.ok_pages
    yield url
    yield _describe_state(node, index)
    yield from describe_signals(node, index)
    easiest = index.reach.easiest_paths(node)
    if easiest is None and node in index.sitemaps.listed:
        beginning = "the home page" if index.entry_points.home_pages else "a start URL"
        yield f"A sitemap lists it, but no chain of links leads to it from {beginning}."
    elif easiest is None:
        yield "No chain of links leads to it from a start URL."
    elif node in index.graph.seeds:
        yield "It is a start URL."
    elif node in index.entry_points.home_pages:
        yield "It is the home page, from which chains of links are counted when a crawl begins at a sitemap."
    elif node in index.entry_points.listed_pages:
        yield "The sitemap at which the crawl began lists it."
    else:
        if index.reach.needs_form(node):
            yield "It can be reached only by sending a form, which search engines do not do."
        elif is_ok:
            yield _REACH_SENTENCES[index.reach.class_of(node)]
        yield from _describe_chains(node, easiest, index)
    yield from describe_bots(node, index)
    coverage = Coverage(index)
    if is_ok and node not in index.reach.without_scripts and not coverage.complete:
        yield ""
        yield f"The crawl is incomplete ({coverage.shortfall}); an unread page may hold an easier way."


def _explain_never_seen(url: str, index: CrawlIndex) -> Iterator[str]:
    yield f"{url} was never seen: no page of this crawl links to it."
    coverage = Coverage(index)
    untried_flags = [f"--{name}" for name in _OPTIONS_THAT_FIND_MORE if not index.options.get(name)]
    if not coverage.complete:
        yield f"The crawl is incomplete ({coverage.shortfall}), so an unread page may link to it."
    elif coverage.traps_cut:
        yield coverage.traps_cut
    elif not index.ran_scripts:
        yield "The crawl ran no JavaScript; one without --mode static may find it."
    elif untried_flags:
        yield f"A crawl with {' or '.join(untried_flags)} may find it."
    if matches := near_matches(url, index.graph.urls):
        yield ""
        yield "Near matches:"
        for match in matches:
            yield f"  {match}"


def _describe_state(node: int, index: CrawlIndex) -> str:
    if node in index.skips:
        return _describe_skip(index.skips[node])
    if node in index.pages:
        return _describe_outcome(index.pages[node], by_script=node in index.redirected_by_script)
    if index.graph.states[node] is UrlState.QUEUED:
        return "Queued, and not loaded yet. Continue the crawl to load it."
    return "Not loaded itself."


def _describe_skip(skip: Skipped) -> str:
    wording = _SKIP_WORDINGS.get(skip.reason, _UNKNOWN_SKIP_WORDING)
    detail = f": {skip.detail}" if skip.detail else ""
    return f"Skipped ({skip.reason}), as {wording.cause}{detail}. {wording.remedy}".strip()


def _describe_outcome(page: Page, *, by_script: bool) -> str:
    match page.outcome:
        case Outcome.OK if page.title:
            return f'Loaded with status {page.status}, titled "{page.title}".'
        case Outcome.OK:
            return "Loaded, with no title."
        case Outcome.REDIRECT:
            return f"Redirects to {page.redirect_to} {_how_it_redirects(page, by_script=by_script)}."
        case Outcome.NOT_HTML if page.detail == SITEMAP_DETAIL:
            return "Read as a sitemap."
        case Outcome.NOT_HTML:
            return f"Not a page: status {page.status}, {page.content_type or 'no content'}."
        case Outcome.FAILED:
            return f"Failed to load ({page.error}): {page.detail}."
        case _:
            return f"Answered with status {page.status}."


def _how_it_redirects(page: Page, *, by_script: bool) -> str:
    if page.status in REDIRECT_STATUSES:
        return f"with status {page.status}"
    return f"by {'JavaScript' if by_script else 'a refresh'}, after status {page.status}"


def _describe_chains(node: int, easiest: ShortestPaths, index: CrawlIndex) -> Iterator[str]:
    """The chain that needs the least, and then a shorter one if a visitor who can do more has one."""
    urls = index.graph.urls
    first_heading = "The shortest such chain" if node in index.ok_pages else "The chain to it"
    chains = {first_heading: [urls[step] for step in easiest.chain(node)]}
    shortest = index.reach.by_any_means
    if shortest.depth(node) != easiest.depth(node):
        chains["The shortest chain by any means"] = [urls[step] for step in shortest.chain(node)]
    for heading, chain in chains.items():
        yield ""
        yield f"{heading} has {counted(len(chain) - 1, 'step')}:"
        yield f"  {chain[0]}  ({_describe_entry_point(index.graph.nodes[chain[0]], index)})"
        for source, target in pairwise(chain):
            link = _read_link(source, target, index)
            yield f"  → {index.short_url(target)}  {_describe_link(link, index.page_at(source), target)}"


def _describe_entry_point(node: int, index: CrawlIndex) -> str:
    if node in index.graph.seeds:
        return "start URL"
    return "home page" if node in index.entry_points.home_pages else "in the sitemap"


def _read_link(source: str, target: str, index: CrawlIndex) -> Link | None:
    """From the source's whole record, since an index keeps no link's text."""
    node = index.graph.nodes[source]
    if node not in index.pages:
        return None
    links_by_url = {link.url: link for link in index.whole_record(node).links}
    return links_by_url.get(target)


def _describe_link(link: Link | None, source: Page | None, target: str) -> str:
    if link is None or source is None:
        return "(a hash route, needs JavaScript)" if is_hash_route(target) else "(the document of that hash route)"
    how = _how_link_appears(link)
    if link.via == Via.REDIRECT:
        how += f" {_how_it_redirects(source, by_script=False)}"
    elif link.nofollow_changed:
        how += ", nofollow with JavaScript" if is_nofollow(link.rel) else ", nofollow until JavaScript removes that"
    elif is_nofollow(link.rel):
        how += ", nofollow"
    elif has_rule(source, "nofollow"):
        how += ", on a nofollow page"
    if not link.text:
        return f"({how})"
    return f'"{clipped(link.text, _LONGEST_LINK_TEXT)}" ({how})'


def _how_link_appears(link: Link) -> str:
    if link.via == Via.FORM:
        return "a form in the served HTML" if link.static else "a form, needs JavaScript"
    if not link.static:
        return _SCRIPTED_LINK_WORDINGS.get(link.via, "needs JavaScript")
    if link.via == Via.REDIRECT:
        return "redirect"
    how = "frame in the served HTML" if link.via == Via.FRAME else "in the served HTML"
    if is_hash_route(link.url):
        how += ", but a hash route needs JavaScript"
    return how
