"""Asks for one address for --check, and says whether it is there."""

import re
from enum import Flag, auto
from functools import partial
from http import HTTPStatus

from msgspec.structs import replace
from multidict import CIMultiDictProxy

from render_crawler._extract.assets import style_sheet_assets
from render_crawler._extract.charset import decode_body
from render_crawler._extract.facts import read_facts
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._extract.refresh import read_refresh
from render_crawler._http.cookies import CookieJar
from render_crawler._http.document import headers_by_name
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.page_kinds import HTML_TYPE, recorded_type, stated_type
from render_crawler._http.request import Purpose, Request
from render_crawler._http.response import Response
from render_crawler._model.enums import CheckOutcome, LoadError
from render_crawler._model.limits import CHECKED_BODY_BYTES
from render_crawler._model.loading import Failure, Secrets
from render_crawler._model.records import Checked
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import origin_of, path_of, without_route

_CSS_TYPE = "text/css"
# Any other error may be how a site turns crawlers away: bot filters answer 400, 403, 406, 429, 503, 999 and more.
_DEAD_STATUSES = {404, 410, 500, 502, 504, 521, 522, 523}
# A server may begin to send all of such a file before it notices that we have gone.
_LARGE_FILE = re.compile(r"\.(pdf|zip|gz|bz2|xz|7z|rar|tar|iso|dmg|exe|msi|apk|mp[34]|m4[av]|mov|webm|og[agv])$", re.I)
# Reading a short body keeps the connection for the next request.
_SHORT_BODY_BYTES = 16 * 1024
# Without `text/html`, so that a host does not answer for a missing file with its app's page.
_ASSET_HEADERS = {"accept": "*/*"}


class Asked(Flag):
    """As what an address is asked for. One request serves all."""

    LINK = auto()
    # If it is a style sheet, the assets that it names are read.
    ASSET = auto()
    # A canonical or hreflang target, whose facts are read.
    PAGE = auto()
    # A page of the log of --previous that is no longer linked. Its facts are read too.
    OLD_PAGE = auto()


AS_PAGE = Asked.PAGE | Asked.OLD_PAGE


class LinkCheck:
    def __init__(self, fetcher: Fetcher, secrets: Secrets, own_origins: set[str], identity: Identity) -> None:
        self._identity = identity
        self._fetcher = fetcher
        self._secrets = secrets
        self._own_origins = own_origins
        # Other sites get none of the cookies that the user supplied.
        self._jar_for_others = CookieJar()

    async def ask(self, url: str, asked: Asked) -> Checked:
        """Follows no redirect."""
        result = await self._fetch(url, asked)
        if isinstance(result, Failure):
            return self._of_failure(url, result)
        location = result.location if result.is_redirect else None
        checked = Checked(
            target=url,
            outcome=_outcome_of(result),
            status=result.status,
            content_type=recorded_type(result.headers),
            redirect_to=without_route(self._identity.of(location)) if location else None,
        )
        if not _is_to_be_read(asked, result.status, result.headers):
            return checked
        read_body = partial(_with_body, checked, result.body, headers_by_name(result), self._identity)
        read = await self._fetcher.workers.run(read_body)
        return replace(checked, detail=read.detail) if isinstance(read, Failure) else read

    async def _fetch(self, url: str, asked: Asked) -> Response | Failure:
        """Many servers answer HEAD wrongly. So it is sent only for large files, and only a good answer is believed."""
        request = partial(
            Request,
            url,
            Purpose.LINK_CHECK,
            self._secrets,
            headers=_ASSET_HEADERS if asked is Asked.ASSET else {},
            jar=None if origin_of(url) in self._own_origins else self._jar_for_others,
        )
        if _LARGE_FILE.search(path_of(url)):
            result = await self._fetcher.fetch(request(method="HEAD"))
            if not _may_be_refused_head(result):
                return result
        return await self._fetcher.fetch(request(body_limit=partial(_body_limit, asked)))

    def _of_failure(self, url: str, failure: Failure) -> Checked:
        if failure.error is LoadError.ROBOTS:
            # The request for robots.txt may have shown that the host is gone.
            failure = self._fetcher.robots.failure_at(url) or failure
        outcome = CheckOutcome.DEAD if failure.stops_everyone else CheckOutcome.UNKNOWN
        return Checked(target=url, outcome=outcome, error=failure.error, detail=failure.detail)


def _outcome_of(response: Response) -> CheckOutcome:
    if response.is_redirect and response.location:
        return CheckOutcome.REDIRECT
    if response.status < HTTPStatus.BAD_REQUEST:
        return CheckOutcome.OK
    return CheckOutcome.DEAD if response.status in _DEAD_STATUSES else CheckOutcome.UNKNOWN


def _may_be_refused_head(result: Response | Failure) -> bool:
    if isinstance(result, Failure):
        return result.error is LoadError.CONNECTION and not result.stops_everyone
    return result.status >= HTTPStatus.BAD_REQUEST and result.status != HTTPStatus.TOO_MANY_REQUESTS


def _is_to_be_read(asked: Asked, status: int, headers: CIMultiDictProxy[str]) -> bool:
    wanted_as = {HTML_TYPE: AS_PAGE, _CSS_TYPE: Asked.ASSET}.get(stated_type(headers) or "")
    return status == HTTPStatus.OK and wanted_as is not None and bool(wanted_as & asked)


def _body_limit(asked: Asked, status: int, headers: CIMultiDictProxy[str]) -> int:
    if _is_to_be_read(asked, status, headers):
        return CHECKED_BODY_BYTES
    length = headers.get("Content-Length", "")
    is_short = length.isdecimal() and len(length) <= len(str(_SHORT_BODY_BYTES)) and int(length) <= _SHORT_BODY_BYTES
    return _SHORT_BODY_BYTES if is_short and "Content-Encoding" not in headers else 0


def _with_body(checked: Checked, body: bytes, headers: dict[str, str], identity: Identity) -> Checked:
    decoded = decode_body(body, headers.get("content-type", ""))
    if checked.content_type == _CSS_TYPE:
        return replace(checked, assets=style_sheet_assets(decoded.text, checked.target, identity))
    page = ParsedPage(decoded.text, checked.target, headers, Side.SERVED, decoded.codec)
    refresh = read_refresh(page)
    if refresh and refresh.is_quick and not refresh.only_without_scripts:
        target = without_route(identity.of(refresh.url))
        if target != checked.target:
            return replace(checked, outcome=CheckOutcome.REDIRECT, redirect_to=target)
    return replace(checked, served=replace(read_facts(page), structured_data=[]))
