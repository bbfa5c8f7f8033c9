"""What a user should know about a run, besides what became of each route."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.wording import clipped, counted, listed
from render_crawler._engine.prerender.route_files import RouteFiles
from render_crawler._engine.prerender.staged_site import StagedSite
from render_crawler._engine.prerender.unfit_pages import lacked_own_script
from render_crawler._model.enums import SkipReason

FALLBACK = "Have your host answer unknown paths with 200.html, the untouched shell."
_NAMES_SHOWN = 3
_QUOTED_LENGTH = 120
# The settings in which hosts look for the fallback.
_HOST_SETTINGS = ("_redirects", ".htaccess", "vercel.json", "netlify.toml", "staticwebapp.config.json", "web.config")
_ANGULAR_WORKER_MANIFEST = "ngsw.json"


def about_the_crawl(index: CrawlIndex) -> Iterator[str]:
    coverage = Coverage(index)
    if not coverage.complete:
        yield f"The crawl is incomplete ({coverage.shortfall}), so routes may be missing. They get the shell."
    home = index.page_at(index.start_url)
    if home and lacked_own_script(home) and not index.options.get("base_url"):
        yield "If the build is for a base path such as /app/, give --base-url with that path."
    if coverage.traps_cut:
        yield f"{coverage.traps_cut} --no-traps takes them in."
    if forbidden := Counter(skip.reason for skip in index.skips.values())[SkipReason.ROBOTS]:
        yield f"The build's robots.txt forbids {counted(forbidden, 'URL')}; --ignore-robots-txt takes them in."


def about_the_build(site: StagedSite, written: Collection[str]) -> Iterator[str]:
    """`written` are the names of the pages."""
    if site.left_out:
        names = listed(site.left_out, _NAMES_SHOWN)
        yield f"Symbolic links that lead to nothing in the build were left out: {names}. A copy by cp -rL has them."
    if "index.html" not in written:
        return
    for name in sorted(site.build_names.intersection(_HOST_SETTINGS)):
        if b"index.html" in site.read_from_build(name):
            yield f"{name} names index.html, which is now the finished home page. See Hosts in docs/prerender.md."
    if _ANGULAR_WORKER_MANIFEST in site.build_names:
        yield f"{_ANGULAR_WORKER_MANIFEST} holds the hash of the old index.html. Run ngsw-config on the new folder."


def about_the_pages(files: RouteFiles, written: Collection[str]) -> Iterator[str]:
    """`written` are the URLs of the pages."""
    if count := len(files.naming_own_origin.intersection(written)):
        yield (
            f"The app writes its own address into {counted(count, 'page')}, as in a canonical or a share link, and "
            "only the path is left of it. Give --base-url to get full addresses."
        )
    if count := len(files.forbidding_styles.intersection(written)):
        yield (
            f"The Content-Security-Policy of {counted(count, 'page')} forbids inline styles, so without JavaScript "
            "they look wrong. Add 'unsafe-inline' to its style-src."
        )
    origins = Counter(origin for url, origin in files.loopback_origins.items() if url in written)
    for origin, count in sorted(origins.items()):
        yield f"The app or its data names {origin} in {counted(count, 'page')}, and visitors cannot reach that."


def about_errors(index: CrawlIndex, written: Collection[str]) -> Iterator[str]:
    """A part of a page can crash while the rest is drawn, and no rule tells that from a whole page."""
    pages = [page for url in sorted(written) if (page := index.page_at(url)) and page.js_errors]
    if pages:
        names = listed([index.short_url(page.url) for page in pages], _NAMES_SHOWN)
        yield (
            f"The build's JavaScript fails on {counted(len(pages), 'written page')}, so content may be missing "
            f"there: {names}. The first error: {clipped(pages[0].js_errors[0], _QUOTED_LENGTH)}"
        )


def about_kept_files(names: Sequence[str]) -> Iterator[str]:
    all_names = set(names)
    if outermost := [name for name in names if name.rpartition("/")[0] not in all_names]:
        yield f"Kept what you had added to the folder: {listed(outermost, _NAMES_SHOWN)}."
