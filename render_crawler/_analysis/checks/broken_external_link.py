"""Links that leave the scope and are dead."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.answers import last_answer, seems_offline
from render_crawler._analysis.derived.outside_links import dead_outside_links
from render_crawler._analysis.derived.redirects import redirects_of
from render_crawler._analysis.requirements import check_finished, check_given
from render_crawler._analysis.results import Finding
from render_crawler._model.enums import CheckKind


def find(index: CrawlIndex) -> Iterator[Finding]:
    redirects = redirects_of(index)
    for node, error in dead_outside_links(index).items():
        if sources := redirects.sources(node):
            url = index.graph.urls[node]
            yield Finding(CHECK.kind, url, error, sources, cause=_cause_of(url, index))


def _cause_of(url: str, index: CrawlIndex) -> str | None:
    """All links to a host that is gone have one cause."""
    answer = last_answer(url, index)
    return answer.error if answer and answer.status is None else None


def _some_site_answered(index: CrawlIndex) -> str | None:
    return "no other site could be reached; crawl on a machine that is online" if seems_offline(index) else None


CHECK = Check(
    kind="broken_external_link",
    severity=Severity.LOW,
    rank=60,
    label="Dead links to other sites",
    why="Visitors who follow the link get an error.",
    mend="Correct or remove the link.",
    find=find,
    needs=[check_given(CheckKind.EXTERNAL)],
    needs_for_all_clear=[check_finished(CheckKind.EXTERNAL), _some_site_answered],
)
