"""Pages whose scripts add `nofollow` to a served link, or take it away."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.link_wording import name_link
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import audit_recorded, scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import listed
from render_crawler._extract.nofollow import is_nofollow
from render_crawler._model.records import Link


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node, page in real_pages(index).items():
        if links := index.links[node].nofollow_changed:
            changes = [f"{_change_of(link)} {name_link(link, page, index.short_url(link.url))}" for link in links]
            cause = f"JavaScript {_change_of(links[0])} the link to {index.short_url(links[0].url)}"
            yield Finding(CHECK.kind, page.url, f"JavaScript {listed(changes, separator='; ')}", cause=cause)


def _change_of(link: Link) -> str:
    return "adds nofollow to" if is_nofollow(link.rel) else "removes nofollow from"


CHECK = Check(
    kind="nofollow_changed",
    severity=Severity.MEDIUM,
    rank=730,
    label="nofollow changed by JavaScript",
    why="Bots that run JavaScript and those that do not follow different links.",
    mend="Serve each link with its final rel.",
    find=find,
    needs=[scripts_ran, audit_recorded],
)
