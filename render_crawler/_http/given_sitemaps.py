"""Tells whether a URL that was given as a page is a sitemap, whatever its name and its content type."""

from http import HTTPStatus

from multidict import CIMultiDictProxy

from render_crawler._extract.sitemaps import begins_like_sitemap
from render_crawler._http.page_kinds import stated_type
from render_crawler._http.request import FIRST_BYTES
from render_crawler._http.response import Response
from render_crawler._model.loading import Job

# No server sends a sitemap as one of these, and a stream may take any time over its first bytes.
_OTHER_TYPES = ("image/", "audio/", "video/", "font/", "multipart/", "text/event-stream", "application/pdf")


def may_be_sitemap(job: Job, status: int, headers: CIMultiDictProxy[str]) -> bool:
    """True if the first bytes of the body are needed to tell. A sitemap that a page links to is just a file."""
    is_linked = job.referrer is not None or job.is_probe
    if is_linked or status != HTTPStatus.OK:
        return False
    return not (stated_type(headers) or "").startswith(_OTHER_TYPES)


def is_sitemap(job: Job, response: Response) -> bool:
    return may_be_sitemap(job, response.status, response.headers) and begins_like_sitemap(response.body[:FIRST_BYTES])
