"""Missing pages without an error status. `derived/soft_404s.py` recognises them, since other checks need them too."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import missing
from render_crawler._analysis.derived.replaced_links import is_replaced
from render_crawler._analysis.derived.search_signals import has_rule
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._analysis.requirements import no_page_left_blank, no_soft_404_in_doubt, scripts_ran
from render_crawler._analysis.results import Finding


def find(index: CrawlIndex) -> Iterator[Finding]:
    found = soft_404s(index)
    graph = index.graph
    sources: dict[int, list[str]] = {graph.nodes[url]: [] for url in found}
    behind_replaced_links = set()
    for source, target, _ in graph.links_into(sources.keys()):
        if is_replaced(source, target, index):
            behind_replaced_links.add(target)
        # A page that does not exist is no place to mend a link.
        elif graph.urls[source] not in found:
            sources[target].append(graph.urls[source])
    for url, soft_404 in found.items():
        node = graph.nodes[url]
        is_in_use = bool(sources[node]) or node in graph.seeds or node in index.sitemaps.listed
        if node in behind_replaced_links and not is_in_use:
            continue
        # That is what Google recommends where an app cannot set the status. Only the link is left to mend.
        is_noindex = has_rule(index.pages[node], "noindex")
        yield Finding(
            CHECK.kind,
            url,
            f"{soft_404.sign}, and is noindex" if is_noindex else soft_404.sign,
            tuple(sources[node]),
            severity=Severity.HIGH if soft_404.is_certain and not is_noindex else Severity.MEDIUM,
            cause=missing(url, index),
        )


def _probe_was_sent(index: CrawlIndex) -> str | None:
    if not index.probes.paths:
        return "the crawl could not ask for a made-up address; check that robots.txt and --exclude allow one"
    return None


CHECK = Check(
    kind="soft_404",
    severity=Severity.HIGH,
    rank=400,
    label="Soft 404s",
    why="The page is missing, but the server reports success, so link checkers overlook it.",
    mend="Correct or remove the links or the sitemap's entry for it, and answer unknown addresses with status 404.",
    find=find,
    needs=[scripts_ran],
    needs_for_all_clear=[_probe_was_sent, no_page_left_blank, no_soft_404_in_doubt],
)
