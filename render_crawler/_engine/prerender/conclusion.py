"""Writes the sitemap of a proven site, and sums up the run."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatch
from pathlib import Path

from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.indexability import why_not_indexable
from render_crawler._analysis.derived.page_text import has_no_text
from render_crawler._engine.prerender import notices
from render_crawler._engine.prerender.counts import Counts
from render_crawler._engine.prerender.plan import Plan, Route, RouteKind
from render_crawler._engine.prerender.proof import Proven
from render_crawler._engine.prerender.route_files import RouteFiles
from render_crawler._engine.prerender.staged_site import StagedSite
from render_crawler._extract.prerendered.addresses import without_origin
from render_crawler._extract.prerendered.versions import Restore
from render_crawler._model.prerendering import Prerendered
from render_crawler._output.export.sitemap import Sitemap


def conclude(
    index: CrawlIndex,
    site: StagedSite,
    plan: Plan,
    files: RouteFiles,
    routes: Sequence[Route],
    proofs: Mapping[str, Proven],
) -> Prerendered:
    """`proofs` has one for the URL of each route."""
    written = [route for route in routes if proofs[route.url].fault is None]
    pages = {route.url for route in written if route.kind is RouteKind.PAGE}
    redirects = {route.url for route in routes if route.kind is RouteKind.REDIRECT}
    failed = plan.failed | {url: proven.fault for url, proven in proofs.items() if proven.fault}
    counts = Counts(index, plan, proofs.values(), failed)
    other_files = [route.file_name for route in written if route.kind is RouteKind.NOT_FOUND_VIEW]

    in_sitemap = {index.graph.urls[node] for node in index.sitemaps.listed}
    if index.options.get("base_url") and not any(fnmatch(name, "sitemap*.xml*") for name in site.build_names):
        in_sitemap = counts.all_pages.difference(failed, redirects, plan.without_file_name)
        other_files += _write_sitemap(index, site, in_sitemap)
    unlinked = sorted(pages & counts.hidden_now)
    without_text = [page.url for page in index.ok_pages.values() if page.url in pages and has_no_text(page)]

    return Prerendered(
        page_count=len(pages),
        restoring_count=sum(proofs[url].restore is not Restore.NOTHING for url in pages),
        redirect_count=len(redirects.difference(failed)),
        other_files=other_files,
        failed={index.short_url(url): _without_own_origin(failed[url], index) for url in sorted(failed)},
        without_file_name=_short_urls(plan.without_file_name, index),
        without_text=_short_urls(sorted(without_text), index),
        not_found=[_describe_missing(url, index) for url in plan.not_found],
        unlinked={index.short_url(url): url in in_sitemap or not _is_for_search(url, index) for url in unlinked},
        notices=[
            *notices.about_the_crawl(index),
            *notices.about_the_build(site, [route.file_name for route in written]),
            *notices.about_the_pages(files, pages),
            *notices.about_errors(index, pages),
            *([notices.FALLBACK] if plan.has_fallback_routes else []),
        ],
        is_complete=Coverage(index).complete,
        all_pages=len(counts.all_pages),
        needed_scripts=len(counts.needed_scripts),
        still_need_scripts=len(counts.hidden_now | counts.unreadable_now),
    )


def _write_sitemap(index: CrawlIndex, site: StagedSite, urls: Collection[str]) -> list[str]:
    """Returns the names of its files."""
    nodes = [index.graph.nodes[url] for url in sorted(urls)]
    sitemap = Sitemap(index, among={node: index.ok_pages[node] for node in nodes})
    if sitemap.is_empty:
        return []
    files = sitemap.files(Path("sitemap.xml"))
    for path, pieces in files.items():
        site.add(str(path), "".join(pieces).encode())
    return list(map(str, files))


def _is_for_search(url: str, index: CrawlIndex) -> bool:
    page = index.page_at(url)
    return page is not None and why_not_indexable(page, index) != "noindex"


def _describe_missing(url: str, index: CrawlIndex) -> str:
    """The page may exist on the real site, where a server answers that request."""
    page = index.page_at(url)
    request = min(page.audit.failed_requests, default=None) if page else None
    reason = f" (after its request for {index.short_url(request)} failed)" if request else ""
    return index.short_url(url) + reason


def _short_urls(urls: Iterable[str], index: CrawlIndex) -> list[str]:
    return list(map(index.short_url, urls))


def _without_own_origin(reason: str, index: CrawlIndex) -> str:
    return without_origin(reason, index.origin) if index.has_temporary_urls else reason
