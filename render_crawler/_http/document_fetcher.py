"""Fetches a page's document. Every loader begins here, so each page costs one document request."""

import asyncio
import dataclasses
import time
from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace
from multidict import CIMultiDictProxy

from render_crawler._extract.charset import takes_a_guess
from render_crawler._extract.xml_pages import XML_TYPES, names_xslt
from render_crawler._frontier.start_sitemaps import SITEMAP_DETAIL
from render_crawler._http.browser_client import Shown
from render_crawler._http.cookies import CookieJar
from render_crawler._http.document import Document, answer_of
from render_crawler._http.exchanges import exchange_of
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.given_sitemaps import is_sitemap, may_be_sitemap
from render_crawler._http.navigation_headers import navigation_headers
from render_crawler._http.page_kinds import (
    HTML_TYPE,
    is_page,
    may_be_page,
    may_go_on_as_page,
    recorded_type,
    stated_type,
)
from render_crawler._http.request import FIRST_BYTES, Purpose, Request
from render_crawler._http.response import Response
from render_crawler._http.served_page import ServedPageReader
from render_crawler._http.served_parsing import redirect_link
from render_crawler._http.well_formed import has_ordinary_type
from render_crawler._model.enums import LoadError, Mode
from render_crawler._model.exchanges import ExchangeKind
from render_crawler._model.limits import BODY_BYTES
from render_crawler._model.loading import Failure, Fault, Job, Snapshot
from render_crawler._model.settings import Settings
from render_crawler._model.sources import Sources
from render_crawler._policy.request_rules import robots_refusal
from render_crawler._policy.sources import SourceRequest, source_of
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import split_login

_XSLT_NOTE = "its XSLT style sheet is not applied, though older browsers would show the result"
_BYTES_PER_MB = 1024 * 1024


class DocumentFetcher:
    """Requests a job's URL, and tells a page from a redirect, an error or a file."""

    def __init__(self, settings: Settings, fetcher: Fetcher) -> None:
        options = settings.options
        self._identity = Identity(options.drop_param, options.keep_param)
        self._fetcher = fetcher
        self._client_hints = settings.client_hints.headers()
        self._timeout = options.timeout
        self._renders = options.mode != Mode.STATIC
        self._archives = options.archives
        self._reader = ServedPageReader(options, self._identity, fetcher.workers)

    async def fetch(self, job: Job, jar: CookieJar) -> Document | Failure:
        """The request has the cookies of `jar`, and what the answer sets goes there."""
        deadline = time.monotonic() + self._timeout
        response = Response.of_fetched(job.url, job.fetched) if job.fetched else await self.request(job, jar, {})
        if isinstance(response, Failure):
            return response
        from_headers = _snapshot_of_headers(response)
        if self._archives and not job.verify_only:
            from_headers = replace(from_headers, exchanges=(exchange_of(response, ExchangeKind.PAGE),))
        if response.is_redirect:
            return Document(response, self._with_redirect(from_headers, response))
        if is_sitemap(job, response):
            return Document(response, replace(from_headers, detail=SITEMAP_DETAIL))
        if not may_be_page(response.status, response.headers, renders=self._renders):
            return Document(response, from_headers)
        return await self._read(job, response, from_headers, deadline)

    async def _read(self, job: Job, response: Response, from_headers: Snapshot, deadline: float) -> Document | Failure:
        first_bytes = response.body[:FIRST_BYTES]
        if not may_go_on_as_page(response.headers, first_bytes):
            return Document(response, replace(from_headers, detail=_XSLT_NOTE if names_xslt(first_bytes) else None))
        shown = await self._how_shown(response)
        if isinstance(shown, Failure):
            return shown
        if shown.content_type is None or not is_page(shown.content_type, first_bytes):
            return Document(response, from_headers)
        if response.truncated:
            return Failure(LoadError.TOO_LARGE, f"body over the limit of {BODY_BYTES // _BYTES_PER_MB} MB", Fault.PAGE)
        from_headers = replace(from_headers, sources=Sources(document=source_of(SourceRequest(), answer_of(response))))
        return await self._reader.read(job, response, from_headers, shown, deadline - time.monotonic())

    async def request(self, job: Job, jar: CookieJar, conditions: Mapping[str, str]) -> Response | Failure:
        """`conditions` are headers such as If-None-Match.

        A site that insists on a parameter which the crawl drops, such as a session id, is asked again with it.
        """
        first = await self._request(job.url, job, jar, conditions)
        if isinstance(first, Failure) or not first.is_redirect:
            return first
        location = first.location
        if location is None:
            return first
        is_same_page_respelled = location != job.url and self._identity.of(location) == job.url
        if not is_same_page_respelled or robots_refusal(job, location):
            return first

        url, _login = split_login(location)
        second = await self._request(url, job, jar, conditions)
        if isinstance(second, Failure):
            return second
        return dataclasses.replace(second, url=job.url)

    async def _request(self, url: str, job: Job, jar: CookieJar, conditions: Mapping[str, str]) -> Response | Failure:
        request = Request(
            url,
            Purpose.PAGE,
            job.secrets,
            partial(self._body_limit, job),
            headers={**navigation_headers(url, job.referrer, self._client_hints), **conditions},
            jar=jar,
            wants_rest=may_go_on_as_page,
        )
        return await self._fetcher.fetch(request)

    def _body_limit(self, job: Job, status: int, headers: CIMultiDictProxy[str]) -> int:
        """How many bytes of the body to download."""
        if may_be_page(status, headers, renders=self._renders):
            return BODY_BYTES
        return FIRST_BYTES if may_be_sitemap(job, status, headers) else 0

    async def _how_shown(self, response: Response) -> Shown | Failure:
        """The browser decides if the response is not ordinary, and there is a browser."""
        media_type = stated_type(response.headers)
        browser = self._fetcher.sender.browser
        if browser is None or not response.body:
            is_html = media_type not in XML_TYPES and is_page(media_type, response.body[:FIRST_BYTES])
            return Shown(HTML_TYPE if is_html else media_type)
        if has_ordinary_type(response.headers):
            if media_type != HTML_TYPE or not takes_a_guess(response.body, response.header("Content-Type")):
                return Shown(media_type)
        try:
            async with asyncio.timeout(self._timeout):
                return await browser.show(response)
        except TimeoutError:
            return Failure(LoadError.TIMEOUT, f"not parsed within {self._timeout:g} s (--timeout)", Fault.PAGE)

    def _with_redirect(self, snapshot: Snapshot, response: Response) -> Snapshot:
        location = response.location
        if location is None:
            return replace(snapshot, detail="redirects to an address that is not http or https")
        if "#" not in location:
            # Browsers carry the fragment over a redirect that names none.
            _address, hash_mark, fragment = response.url.partition("#")
            location += hash_mark + fragment
        target = self._identity.of(location)
        return replace(snapshot, redirect_to=target, links=[redirect_link(target, rendered=True)])


def _snapshot_of_headers(response: Response) -> Snapshot:
    return Snapshot(
        status=response.status,
        content_type=recorded_type(response.headers),
        detail=response.detail,
        retry_after=response.retry_after,
        latency=response.latency,
        cookies_changed=response.cookies_changed,
    )
