"""Pages whose scripts take served links away."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.answers import last_answer
from render_crawler._analysis.derived.causes import why_scripts_change
from render_crawler._analysis.derived.link_wording import name_link
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import listed
from render_crawler._model.enums import ServedOnly
from render_crawler._model.records import Link


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node, page in real_pages(index).items():
        links = index.links[node]
        if removed := [link for link in links.removed if not _was_a_placeholder(link, index)]:
            names = [name_link(link, page, index.short_url(link.url)) for link in removed]
            detail = listed(names, unlisted=links.removed_count - len(links.removed))
            cause = (
                why_scripts_change(node, index) or f"JavaScript removes the link to {index.short_url(removed[0].url)}"
            )
            yield Finding(CHECK.kind, page.url, detail, cause=cause)


def _was_a_placeholder(link: Link, index: CrawlIndex) -> bool:
    """A link that scripts point elsewhere matters only if it leads crawlers to a page of the site."""
    if link.served_only != ServedOnly.REPLACED:
        return False
    answer = last_answer(link.url, index)
    return answer is None or index.graph.nodes.get(answer.url) not in real_pages(index)


CHECK = Check(
    kind="link_removed",
    severity=Severity.LOW,
    rank=300,
    label="Links removed by JavaScript",
    why="Bots follow links that visitors never see, so the two get different sites.",
    mend="Keep the link in the live page, or stop serving it.",
    find=find,
    needs=[scripts_ran],
)
