"""Fetches a page's document. Every loader begins here, so each page costs one document request."""

import asyncio
import dataclasses
import re

from msgspec.structs import replace
from multidict import CIMultiDictProxy

from render_crawler._http.cookies import CookieJar
from render_crawler._http.document import Document, too_many_links
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.request import Purpose, Request
from render_crawler._http.response import Response
from render_crawler._http.served_page import ServedPageReader, redirect_link
from render_crawler._model.enums import LoadError, Mode
from render_crawler._model.limits import BODY_BYTES
from render_crawler._model.loading import Failure, Fault, Job, Snapshot
from render_crawler._model.settings import Settings
from render_crawler._policy.request_rules import robots_refusal
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import split_login

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_STATUSES_WITHOUT_BODY = (204, 205)
_CONTENT_TYPE_LENGTH = 100
# For a body that came without a Content-Type.
_LOOKS_LIKE_HTML = re.compile(
    rb"""
    (?:\xef\xbb\xbf)?   # a byte order mark
    \s* < (?: !doctype\ html | !-- | html | head | body | script | title | div | h1 | [abp] ) \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SNIFFED_BYTES = 512
_BYTES_PER_MB = 1024 * 1024
# Reading a larger page would hold up every other one, so it goes to a thread.
_LARGE_PAGE_BYTES = 4 * _BYTES_PER_MB


class DocumentFetcher:
    """Requests a job's URL, and tells a page from a redirect, an error or a file."""

    def __init__(self, settings: Settings, fetcher: Fetcher) -> None:
        options = settings.options
        self.identity = Identity(options.drop_param, options.keep_param)
        self._fetcher = fetcher
        self._renders = options.mode != Mode.STATIC
        self._reader = ServedPageReader(Mode(options.mode), self.identity, forms=options.forms)

    async def fetch(self, job: Job, jar: CookieJar) -> Document | Failure:
        """The request has the cookies of `jar`, and what the answer sets goes there."""
        response = await self._request_page(job, jar)
        if isinstance(response, Failure):
            return response
        from_headers = _snapshot_of_headers(response)
        if response.is_redirect:
            return Document(response, self._with_redirect(from_headers, response))
        if not self._is_page(response):
            return Document(response, from_headers)
        if response.truncated:
            return Failure(LoadError.TOO_LARGE, f"body over the limit of {BODY_BYTES // _BYTES_PER_MB} MB", Fault.PAGE)

        if len(response.body) > _LARGE_PAGE_BYTES:
            document = await asyncio.to_thread(self._reader.read, response, from_headers)
        else:
            document = self._reader.read(response, from_headers)
        return too_many_links(document.snapshot.links) or document

    async def _request_page(self, job: Job, jar: CookieJar) -> Response | Failure:
        """A site that insists on a parameter which the crawl drops, such as a session id, is asked again with it."""
        first = await self._request(job.url, job, jar)
        if isinstance(first, Failure) or not first.is_redirect:
            return first
        location = first.location
        if location is None:
            return first
        is_same_page_respelled = location != job.url and self.identity.of(location) == job.url
        if not is_same_page_respelled or robots_refusal(job, location):
            return first

        url, _login = split_login(location)
        second = await self._request(url, job, jar)
        if isinstance(second, Failure):
            return second
        return dataclasses.replace(second, url=job.url)

    async def _request(self, url: str, job: Job, jar: CookieJar) -> Response | Failure:
        return await self._fetcher.fetch(Request(url, Purpose.PAGE, job.secrets, self._body_limit, jar=jar))

    def _body_limit(self, status: int, headers: CIMultiDictProxy[str]) -> int:
        """How many bytes of the body to download."""
        return BODY_BYTES if self._may_be_page(status, headers) else 0

    def _may_be_page(self, status: int, headers: CIMultiDictProxy[str]) -> bool:
        is_success = 200 <= status < 300 and status not in _STATUSES_WITHOUT_BODY
        # Hosts without rewrites answer every route of an app with a 404.
        may_be_app = status == 404 and self._renders
        if not (is_success or may_be_app):
            return False
        if headers.get("Content-Disposition", "").lower().startswith("attachment"):
            return False
        media_type = _media_type(headers.get("Content-Type", ""))
        return not media_type or media_type in _HTML_TYPES

    def _is_page(self, response: Response) -> bool:
        if not self._may_be_page(response.status, response.headers):
            return False
        if response.header("Content-Type"):
            return True
        return _LOOKS_LIKE_HTML.match(response.body, 0, _SNIFFED_BYTES) is not None

    def _with_redirect(self, snapshot: Snapshot, response: Response) -> Snapshot:
        location = response.location
        if location is None:
            return replace(snapshot, detail="redirects to an address that is not http or https")
        if "#" not in location:
            # Browsers carry the fragment over a redirect that names none.
            _address, hash_mark, fragment = response.url.partition("#")
            location += hash_mark + fragment
        target = self.identity.of(location)
        return replace(snapshot, redirect_to=target, links=[redirect_link(target, rendered=True)])


def _snapshot_of_headers(response: Response) -> Snapshot:
    return Snapshot(
        status=response.status,
        content_type=_media_type(response.header("Content-Type"))[:_CONTENT_TYPE_LENGTH] or None,
        retry_after=response.retry_after,
        latency=response.latency,
        cookies_changed=response.cookies_changed,
    )


def _media_type(content_type: str) -> str:
    """Without parameters. Of a header that was sent twice, the first counts."""
    media_type, *_rest = re.split("[;,]", content_type)
    return media_type.strip().lower()
