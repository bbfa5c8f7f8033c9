"""How a site's sitemaps bear on the verdict, which goes by links alone."""

from collections.abc import Iterator

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.bots.found_by_sitemap import found_by_sitemap, listed_hidden_pages
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.notice import Notice
from render_crawler._analysis.requirements import sitemaps_were_read
from render_crawler._model.enums import SkipReason
from render_crawler._output.bots.wording import grouped, named
from render_crawler._urls.parts import origin_of


def sitemap_notices(analysis: Analysis) -> Iterator[Notice]:
    index = analysis.index
    if notice := unread_sitemap_notice(index):
        yield notice
    listed = index.sitemaps.listed
    skips = (skip for node, skip in index.skips.items() if node in listed)
    outside = sorted(skip.url for skip in skips if skip.reason == SkipReason.SCOPE)
    if outside and len(outside) == len(listed):
        origin = origin_of(outside[0])
        yield Notice(f"The sitemap lists only URLs outside the scope, as on {origin}, so none was crawled.")
    if index.ran_scripts and listed_hidden_pages(index):
        yield from _about_hidden_pages(analysis)
    if index.entry_points.listed_pages:
        yield Notice(
            "The crawl began at a sitemap, so each listed page counts as reached.",
            "To learn what links lead to, give the home page as a start URL too.",
        )
    elif index.entry_points.home_pages:
        yield Notice("The crawl began at a sitemap, so chains of links are counted from the home page.")


def unread_sitemap_notice(index: CrawlIndex) -> Notice | None:
    is_named = any(file.rules_for(()).sitemaps for file in index.robots_files.values())
    if not is_named or sitemaps_were_read(index) is None:
        return None
    text = "robots.txt names a sitemap, which bots read and this crawl did not."
    return Notice(text, "Add --sitemaps to check its pages.")


def _about_hidden_pages(analysis: Analysis) -> Iterator[Notice]:
    found = found_by_sitemap(analysis.index, analysis.bot_results)
    for count, bots in grouped(found, lambda bot: len(found[bot])).items():
        if count:
            whom = "bots" if len(bots) == len(found) else named(bots)
            yield Notice(f"A sitemap leads {whom} to {count:,} of the pages that only JavaScript links to.")
