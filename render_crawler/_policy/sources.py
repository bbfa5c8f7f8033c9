"""Makes a `Source` of a request and its answer, in the same way for the browser's requests and for our own."""

import base64
import hashlib
import re
import time
from collections.abc import Mapping
from http import HTTPStatus
from typing import NamedTuple

from render_crawler._model.enums import LoadError
from render_crawler._model.loading import Failure
from render_crawler._model.sources import Source, SourceKind
from render_crawler._policy.http_dates import parse_http_date, server_time
from render_crawler._policy.state_digests import readable_cookies_in, without_codes

_DIGEST_BYTES = 9
_HEADER_DIGEST_BYTES = 6
_LONGEST_ETAG = 200
# A date has no fractions of a second, so a file that was changed just now can change again under the same date.
_SECONDS_UNTIL_A_DATE_IS_SAFE = 2
# Most other headers differ from answer to answer, such as dates, request ids and what a cache says of itself.
_CHANGES_A_PAGE = re.compile(
    r"""
    ^ (?: location | link | refresh | content-range | content-disposition | content-security-policy
        | x-robots-tag | x-frame-options ) $
    | total | count$ | page$ | pages$ | pagination | cursor | more$ | next$
    """,
    re.VERBOSE,
)
_ALLOWED_ORIGIN = "access-control-allow-origin"


class Answer(NamedTuple):
    status: int
    # With lower-case names, and a line for each value.
    headers: Mapping[str, str]
    body: bytes = b""


class SourceRequest(NamedTuple):
    """`Source` explains the fields. The defaults stand for the page's own document."""

    target: str = ""
    kind: str = SourceKind.FRAME.value
    headers: tuple[tuple[str, str], ...] = ()


def answer_for_failure(failure: Failure) -> Answer | None:
    """A host that is not there is the same for every client. Other failures may be the client's own."""
    return Answer(status=0, headers={}) if failure.error in (LoadError.DNS, LoadError.CONNECTION) else None


def request_of(source: Source) -> SourceRequest:
    if not source.target:
        return SourceRequest()
    return SourceRequest(source.target, source.kind, tuple(source.headers.items()))


def url_of(request: SourceRequest, page_origin: str) -> str:
    return page_origin + request.target if request.target.startswith("/") else request.target


def has_body_that_counts(request: SourceRequest, status: int) -> bool:
    """The browser drops the body of a redirect and of a missing script. A 404 may be an app's shell, or its data."""
    return status < HTTPStatus.MULTIPLE_CHOICES or not request.target or _is_error_data(request, status)


def _is_error_data(request: SourceRequest, status: int) -> bool:
    return request.kind == SourceKind.DATA and status >= HTTPStatus.BAD_REQUEST


def source_of(request: SourceRequest, answer: Answer) -> Source:
    header_digest = header_digest_of(request, answer.headers)
    has_body = has_body_that_counts(request, answer.status)
    content_type = answer.headers.get("content-type", "") if has_body else ""
    description = repr((*request, answer.status, content_type, header_digest))
    body = answer.body if has_body else b""
    if _is_error_data(request, answer.status):
        # Such a message often has the time, or the id of the request.
        body = without_codes(body.decode(errors="replace")).encode()
    digest = _digest(description.encode(), body, size=_DIGEST_BYTES)
    etag = _etag(answer)
    last_modified = "" if etag else _last_modified(answer)
    return Source(
        digest=digest,
        target=request.target,
        kind=request.kind if request.target else SourceKind.DATA.value,
        headers=dict(request.headers),
        etag=etag,
        last_modified=last_modified,
        header_digest=header_digest if etag or last_modified else "",
    )


def header_digest_of(request: SourceRequest, headers: Mapping[str, str]) -> str:
    """Empty if no header can change a page."""
    names = sorted(filter(_CHANGES_A_PAGE.search, headers))
    if is_foreign_data(request) and _ALLOWED_ORIGIN in headers:
        names.append(_ALLOWED_ORIGIN)
    lines = [f"{name}: {headers[name]}" for name in names]
    if not request.target:
        lines += readable_cookies_in(headers.get("set-cookie", ""))
    return _digest("\n".join(lines).encode(errors="replace"), size=_HEADER_DIGEST_BYTES) if lines else ""


def is_foreign_data(request: SourceRequest) -> bool:
    """A page may read such an answer only if its headers allow that."""
    return request.kind == SourceKind.DATA and not request.target.startswith("/")


def _etag(answer: Answer) -> str:
    etag = answer.headers.get("etag", "")
    can_be_sent_back = etag.isascii() and etag.isprintable() and len(etag) <= _LONGEST_ETAG
    return etag if answer.status == HTTPStatus.OK and can_be_sent_back else ""


def _last_modified(answer: Answer) -> str:
    text = answer.headers.get("last-modified", "")
    if answer.status != HTTPStatus.OK or not (text.isascii() and text.isprintable()):
        return ""
    modified = parse_http_date(text) if text else None
    if modified is None:
        return ""
    age = server_time(answer.headers.get("date", ""), time.time()) - modified
    return text if age >= _SECONDS_UNTIL_A_DATE_IS_SAFE else ""


def _digest(*parts: bytes, size: int) -> str:
    hasher = hashlib.sha1(usedforsecurity=False)
    for part in parts:
        hasher.update(part)
    return base64.urlsafe_b64encode(hasher.digest()[:size]).decode()
