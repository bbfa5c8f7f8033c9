"""Missing pages without an error status. `derived/soft_404s.py` recognises them, since other checks need them too."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._analysis.requirements import scripts_ran
from render_crawler._analysis.results import Finding


def find(index: CrawlIndex) -> Iterator[Finding]:
    details = soft_404s(index)
    graph = index.graph
    sources: dict[int, list[str]] = {graph.nodes[url]: [] for url in details}
    for source, target, _ in graph.links_into(sources.keys()):
        source_url = graph.urls[source]
        # A page that does not exist is no place to mend a link.
        if source_url not in details:
            sources[target].append(source_url)
    for url, detail in details.items():
        yield Finding(CHECK.kind, url, detail, tuple(sources[graph.nodes[url]]))


def _probe_was_sent(index: CrawlIndex) -> str | None:
    if not index.probes:
        return "the crawl could not ask for a made-up address; check that robots.txt and --exclude allow one"
    return None


CHECK = Check(
    kind="soft_404",
    severity=Severity.HIGH,
    rank=400,
    label="Missing pages that report success",
    why="The address shows what a made-up address shows, without an error status, so link checkers miss it.",
    mend="Correct or remove the links to it, and answer unknown addresses with status 404.",
    find=find,
    needs=[scripts_ran],
    needs_for_all_clear=[_probe_was_sent],
)
