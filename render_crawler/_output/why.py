"""Why a URL is in a crawl, or why it is not."""

from collections.abc import Iterator
from difflib import get_close_matches
from heapq import nlargest
from itertools import pairwise
from pathlib import Path

from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.reach import Walk
from render_crawler._analysis.wording import clipped, counted
from render_crawler._log.reader import read_records
from render_crawler._model.errors import InputError
from render_crawler._model.records import Link, Page
from render_crawler._output.escaping import one_line
from render_crawler._urls.parts import target_of
from render_crawler._urls.resolving import resolve

_NEEDS = {
    "static": "It can be reached without JavaScript.",
    "render": "It can be reached only with JavaScript.",
    "interaction": "It can be reached only by scrolling or clicking.",
}
_SKIPS = {
    "scope": ("it is out of scope", "A wider --scope takes it in."),
    "robots": ("robots.txt forbids it", "If the site is yours, --ignore-robots-txt lifts that."),
    "robots_unreachable": ("robots.txt could not be read", "Run the crawl again when the site answers."),
    "excluded": ("a filter leaves it out", ""),
    "depth": ("it is too deep", "Run the crawl again with a higher --max-depth."),
    "trap": ("it looks like part of an endless series", "--include or --no-traps follows it."),
    "private": ("its address is private", ""),
}
_SCRIPTED_LINKS = {
    "scroll": "appears on scrolling, needs scripts",
    "click": "appears on a click, needs scripts",
    "script_redirect": "redirect by a script, needs scripts",
}
_MOST_MATCHES, _MATCHES_WEIGHED, _LONGEST_TEXT = 5, 200, 60


def explain(log: Path, address: str) -> list[str]:
    """`address` is a URL, with or without its scheme, or a path on the crawled site."""
    survey = CrawlIndex(log)
    if not survey.graph.seeds:
        raise InputError(f"{log} is empty, so there is nothing to explain. Run 'render-crawl URL' first.")
    readings = _readings(address, survey)
    node = next((survey.graph.nodes[url] for url in readings if url in survey.graph.nodes), None)
    lines = _never_seen(readings[0], survey) if node is None else _story(node, survey)
    return [one_line(line) for line in lines]


def _readings(address: str, survey: CrawlIndex) -> list[str]:
    """What the user may have meant, the likeliest first."""
    address = address.strip()
    spellings = [address]
    if "://" not in address and not address.startswith(("/", "#", "?")):
        hosts = [f"{scheme}://{address}" for scheme in (survey.origin.partition(":")[0], "https", "http")]
        spellings = [*hosts, address] if survey.origin.endswith(f"//{address.partition('/')[0]}") else [address, *hosts]
    urls = [survey.identity.of(url) for spelling in spellings if (url := resolve(spelling, f"{survey.origin}/"))]
    if not address or not urls:
        raise InputError(f"{address!r} is not an address. Give a URL, or a path such as /about.")
    return urls


def _story(node: int, survey: CrawlIndex) -> Iterator[str]:
    yield survey.graph.urls[node]
    yield _fate(node, survey)
    walk = survey.reach.easiest_walk(node)
    if walk is None:
        listing = "A sitemap lists it, but no" if node in survey.in_sitemap else "No"
        yield f"{listing} chain of links leads to it from a start URL."
    elif node in survey.graph.seeds:
        yield "It is a start URL."
    else:
        if node in survey.ok:
            yield _NEEDS[survey.reach.class_of(node)]
        yield from _chains(node, walk, survey)
    coverage = Coverage(survey)
    if node in survey.ok and node not in survey.reach.without_scripts and not coverage.complete:
        yield from ("", f"The crawl is incomplete ({coverage.shortfall}); an unread page may hold an easier way.")


def _fate(node: int, survey: CrawlIndex) -> str:
    if skip := survey.skips.get(node):
        cause, remedy = _SKIPS.get(skip.reason, ("a rule refused it", ""))
        return f"Skipped ({skip.reason}), as {cause}{f': {skip.detail}' if skip.detail else ''}. {remedy}".strip()
    page = survey.pages.get(node)
    if page is None:
        waits = survey.graph.states[node] == "queued"
        return "Queued, and not loaded yet. Running the crawl again continues it." if waits else "Not loaded itself."
    fates = {
        "ok": f'Loaded with status {page.status}, titled "{page.title}".' if page.title else "Loaded, with no title.",
        "redirect": f"Redirects to {page.redirect_to}.",
        "not_html": f"Not a page: status {page.status}, {page.content_type or 'no content'}.",
        "failed": f"Failed to load ({page.error}): {page.detail}.",
    }
    return fates.get(page.outcome, f"Answered with status {page.status}.")


def _chains(node: int, easiest: Walk, survey: CrawlIndex) -> Iterator[str]:
    walks = {"The shortest such chain" if node in survey.ok else "The chain to it": easiest}
    shortest = survey.reach.by_any_means
    if shortest.depth(node) != easiest.depth(node):
        walks["The shortest chain by any means"] = shortest
    chains = {heading: [survey.graph.urls[step] for step in walk.chain(node)] for heading, walk in walks.items()}
    links = _links_between({pair for chain in chains.values() for pair in pairwise(chain)}, survey.log)
    for heading, chain in chains.items():
        yield from ("", f"{heading} has {counted(len(chain) - 1, 'step')}:", f"  {chain[0]}  (start URL)")
        for pair in pairwise(chain):
            yield f"  → {survey.short(pair[1])}  {_describe(links.get(pair))}"


def _links_between(pairs: set[tuple[str, str]], log: Path) -> dict[tuple[str, str], Link]:
    """Reads the log once more, since a survey keeps no link's text."""
    sources = {source for source, _ in pairs}
    pages = (record for record in read_records(log) if isinstance(record, Page) and record.url in sources)
    return {(page.url, link.url): link for page in pages for link in page.links if (page.url, link.url) in pairs}


def _describe(link: Link | None) -> str:
    if link is None:
        return "(the document of that hash route)"
    if not link.static:
        how = _SCRIPTED_LINKS.get(link.via, "needs scripts")
    elif link.via == "redirect":
        how = "redirect"
    else:
        how = "frame in the served HTML" if link.via == "frame" else "in the served HTML"
        how += ", but a hash route needs scripts" if "#" in link.url else ""
    return f'"{clipped(link.text, _LONGEST_TEXT)}" ({how})' if link.text else f"({how})"


def _never_seen(url: str, survey: CrawlIndex) -> Iterator[str]:
    yield f"{url} was never seen: no page of this crawl links to it."
    coverage = Coverage(survey)
    if not coverage.complete:
        yield f"The crawl is incomplete ({coverage.shortfall}), so an unread page may."
    elif not survey.ran_scripts:
        yield "The crawl ran no scripts; one without --mode static may find it."
    elif untried := [f"--{name}" for name in ("click", "sitemaps") if not survey.options.get(name)]:
        yield f"A crawl with {' or '.join(untried)} may find it."
    if matches := _near_matches(url, survey.graph.urls):
        yield from ("", "Near matches:", *(f"  {match}" for match in matches))


def _near_matches(url: str, known: list[str]) -> list[str]:
    # Origins are left out, or every URL of the site would be near. Shared letter pairs pick those worth weighing.
    wanted = target_of(url).lower()
    pairs = set(pairwise(wanted))

    def overlap(other: str) -> float:
        its_pairs = set(pairwise(target_of(other).lower()))
        return len(pairs & its_pairs) / (len(pairs | its_pairs) or 1)

    by_target: dict[str, list[str]] = {}
    for other in nlargest(_MATCHES_WEIGHED, known, key=overlap):
        by_target.setdefault(target_of(other).lower(), []).append(other)
    close = get_close_matches(wanted, by_target, _MOST_MATCHES, 0.7)
    return [other for target in close for other in by_target[target]][:_MOST_MATCHES]
