"""What a crawl of a build folder may have got wrong, because our server is not the site's host."""

import mimetypes
from http import HTTPStatus

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.dead_ends import dead_ends
from render_crawler._analysis.notice import Notice
from render_crawler._analysis.wording import counted
from render_crawler._model.enums import LoadedBy
from render_crawler._output.bots.wording import address
from render_crawler._urls.parts import path_of


def routes_without_files_notice(index: CrawlIndex) -> Notice | None:
    if not index.runs.from_folder or index.options.get("spa") or not _has_scripts(index):
        return None
    missing = (index.pages[node] for node in dead_ends(index))
    routes = [page.url for page in missing if page.status == HTTPStatus.NOT_FOUND and not _names_a_file(page.url)]
    if not routes:
        return None
    return Notice(
        f"The build folder has no file for {counted(len(routes), 'address', 'addresses')}, such as "
        f"{address(routes[0], index)}. Such links count as broken, but may work if the host answers them with the app.",
        "If it does, crawl with --spa.",
    )


def _has_scripts(index: CrawlIndex) -> bool:
    """A site without any draws no routes."""
    return any(page.live is None or page.loaded != LoadedBy.HTTP for page in index.ok_pages.values())


def _names_a_file(url: str) -> bool:
    """A route may have a dot too, as in /users/j.doe."""
    media_type, _encoding = mimetypes.guess_type(path_of(url))
    return media_type is not None
