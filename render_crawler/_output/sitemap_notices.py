"""How a site's sitemaps bear on the verdict, which goes by links alone."""

from collections.abc import Iterator

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import sitemaps_were_read
from render_crawler._model.enums import SkipReason
from render_crawler._urls.parts import origin_of


def sitemap_notices(index: CrawlIndex) -> Iterator[str]:
    if notice := unread_sitemap_notice(index):
        yield notice
    listed = index.sitemaps.listed
    skips = (skip for node, skip in index.skips.items() if node in listed)
    outside = sorted(skip.url for skip in skips if skip.reason == SkipReason.SCOPE)
    if outside and len(outside) == len(listed):
        yield f"The sitemap lists only URLs outside the scope, as on {origin_of(outside[0])}, so none was crawled."
    hidden = [node for node in real_pages(index) if node in listed and index.reach.is_hidden(node)]
    if hidden and index.ran_scripts:
        yield f"A sitemap lists {len(hidden):,} of the pages that only JavaScript links to, so bots can find those."


def unread_sitemap_notice(index: CrawlIndex) -> str | None:
    is_named = any(file.rules_for(()).sitemaps for file in index.robots_files.values())
    if not is_named or sitemaps_were_read(index) is None:
        return None
    return "robots.txt names a sitemap, which bots read and this crawl did not. Add --sitemaps to check its pages."
