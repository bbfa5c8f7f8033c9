"""Addresses that a script takes visitors away from."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.redirects import redirects_of
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._analysis.requirements import scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._urls.parts import path_of


def find(index: CrawlIndex) -> Iterator[Finding]:
    for finding in (*_pages_left(index), *_addresses_moved(index)):
        # Where the redirect makes a soft 404, that finding says it all.
        if finding.url not in soft_404s(index):
            yield finding


def _pages_left(index: CrawlIndex) -> Iterator[Finding]:
    """A script loads another document."""
    redirects = redirects_of(index)
    urls = index.graph.urls
    for node, target in redirects.targets.items():
        if node in index.redirected_by_script and redirects.is_in_use(node):
            detail = f"JavaScript sends visitors to {index.short_url(urls[target])}"
            yield Finding(CHECK.kind, urls[node], detail, redirects.sources(node))


def _addresses_moved(index: CrawlIndex) -> Iterator[Finding]:
    """A router shows another view in the same document."""
    for page in index.ok_pages.values():
        if page.final_url and _is_another_view(page.url, page.final_url):
            yield Finding(CHECK.kind, page.url, f"JavaScript moves the address to {index.short_url(page.final_url)}")


def _is_another_view(url: str, final_url: str) -> bool:
    """False where a router only tidies the address: a slash, parameters, or the default hash route."""
    if _tidy_path(url) != _tidy_path(final_url):
        return True
    route = _tidy_hash_route(url)
    return bool(route) and route != _tidy_hash_route(final_url)


def _tidy_path(url: str) -> str:
    return path_of(url).removesuffix("index.html").rstrip("/")


def _tidy_hash_route(url: str) -> str:
    _, _, fragment = url.partition("#")
    route, _, _ = fragment.partition("?")
    return route.rstrip("/")


CHECK = Check(
    kind="script_redirect",
    severity=Severity.MEDIUM,
    rank=500,
    label="Redirects by JavaScript",
    why="A bot that runs no JavaScript stays on the old address and never sees the new one.",
    mend="Redirect with status 301 or 308, or link straight to the destination.",
    find=find,
    needs=[scripts_ran],
)
