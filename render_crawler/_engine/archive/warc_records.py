"""Writes an exchange as a pair of WARC records, and reads back what tells one pair from another."""

import base64
import hashlib
import re
from datetime import UTC, datetime
from http.client import responses as status_phrases
from io import BytesIO
from typing import NamedTuple

from warcio import ArchiveIterator, StatusAndHeaders, WARCWriter  # type: ignore[import-untyped]
from warcio.exceptions import ArchiveLoadFailed  # type: ignore[import-untyped]

from render_crawler._http.exchanges import as_ascii
from render_crawler._http.well_formed import TOKEN
from render_crawler._model.exchanges import HttpExchange
from render_crawler._model.redaction import may_name_a_secret
from render_crawler._model.version import __version__
from render_crawler._urls.parts import origin_of, target_of

_WARC_VERSION = "1.1"
# A replayer needs no other, and any other may hold a secret.
_KEPT_REQUEST_HEADERS = ("accept", "content-type")
# The first three are no longer true of the body.
_DROPPED_HEADERS = ("content-encoding", "content-length", "transfer-encoding", "set-cookie", "set-cookie2")
_HEADER_NAME = re.compile(TOKEN)


class Summary(NamedTuple):
    """Of a pair of records."""

    url: str
    date: str
    # Digests of the method, the URL and the body, and of the status, the redirect and the body.
    request_key: bytes
    answer_key: bytes
    payload_digest: str
    # True if later records may refer to this one for their body. Replayers look for it among the GET requests.
    can_be_referred_to: bool


def summary_of(exchange: HttpExchange) -> Summary:
    return _summary(
        url=exchange.url,
        date=datetime.fromtimestamp(exchange.time, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
        method=exchange.method,
        request_digest=_digest(exchange.request_body),
        head=_response_head(exchange),
        payload_digest=_digest(exchange.body or b""),
        has_body=exchange.problem is None,
    )


def read_summary(pair: bytes) -> Summary:
    """Takes what `encode_pair` gave, decompressed. Raises ValueError for anything else."""
    try:
        response, request = ArchiveIterator(BytesIO(pair))
    except ArchiveLoadFailed as error:
        raise ValueError(error) from None
    if request.rec_type != "request" or response.rec_type not in ("response", "revisit"):
        raise ValueError("no pair of a response and its request")
    return _summary(
        url=response.rec_headers["WARC-Target-URI"],
        date=response.rec_headers["WARC-Date"],
        method=request.http_headers.protocol,
        request_digest=request.rec_headers["WARC-Payload-Digest"],
        head=response.http_headers,
        payload_digest=response.rec_headers["WARC-Payload-Digest"],
        has_body=response.rec_type == "response" and not response.rec_headers.get_header("WARC-Truncated"),
    )


def request_key_of_page(url: str) -> bytes:
    return _key("GET", url, _digest(b""))


def encode_info(file_name: str) -> bytes:
    """The record that begins a file."""
    output = BytesIO()
    writer = WARCWriter(output, warc_version=_WARC_VERSION)
    info = {"software": f"render-crawl/{__version__}", "format": f"WARC File Format {_WARC_VERSION}"}
    writer.write_record(writer.create_warcinfo_record(file_name, info))
    return output.getvalue()


def encode_pair(exchange: HttpExchange, summary: Summary, same_body: tuple[str, str] | None) -> bytes:
    """With `same_body`, the URL and the date of a record that has the body already, the first is a `revisit`."""
    output = BytesIO()
    writer = WARCWriter(output, warc_version=_WARC_VERSION)
    fields = {"WARC-Date": summary.date}
    head = _response_head(exchange)
    if exchange.problem:
        fields["WARC-Truncated"] = "unspecified"
    if same_body:
        response = writer.create_revisit_record(exchange.url, summary.payload_digest, *same_body, head, fields)
    else:
        body = exchange.body or b""
        response = writer.create_warc_record(
            exchange.url, "response", BytesIO(body), len(body), warc_headers_dict=fields, http_headers=head
        )
    sent = exchange.request_body
    request = writer.create_warc_record(
        exchange.url, "request", BytesIO(sent), len(sent), http_headers=_request_head(exchange)
    )
    writer.write_request_response_pair(request, response)
    return output.getvalue()


def _request_head(exchange: HttpExchange) -> StatusAndHeaders:
    _scheme, _, host = origin_of(exchange.url).partition("://")
    headers = [("Host", host)]
    for name in _KEPT_REQUEST_HEADERS:
        if value := exchange.request_headers.get(name):
            headers.append((name.title(), as_ascii(value)))
    if exchange.request_body:
        headers.append(("Content-Length", str(len(exchange.request_body))))
    first_line = as_ascii(f"{exchange.method} {target_of(exchange.url)} HTTP/1.1")
    return StatusAndHeaders(first_line, headers, is_http_request=True)


def _response_head(exchange: HttpExchange) -> StatusAndHeaders:
    headers = [(name, as_ascii(value)) for name, value in exchange.headers if _is_kept(name)]
    headers.append(("Content-Length", str(len(exchange.body or b""))))
    status = exchange.status or 0
    return StatusAndHeaders(f"{status} {status_phrases.get(status, 'Unknown')}", headers, protocol="HTTP/1.1")


def _is_kept(header_name: str) -> bool:
    is_dropped = header_name.lower() in _DROPPED_HEADERS or may_name_a_secret(header_name)
    return not is_dropped and _HEADER_NAME.fullmatch(header_name) is not None


def _summary(
    *,
    url: str,
    date: str,
    method: str,
    request_digest: str,
    head: StatusAndHeaders,
    payload_digest: str,
    has_body: bool,
) -> Summary:
    status = head.get_statuscode()
    return Summary(
        url=url,
        date=date,
        request_key=_key(method, url, request_digest),
        answer_key=_key(status, head.get_header("Location", ""), payload_digest),
        payload_digest=payload_digest,
        can_be_referred_to=has_body and (method, status) == ("GET", "200"),
    )


def _digest(content: bytes) -> str:
    """In the form that warcio writes, and that replayers compare."""
    return "sha1:" + base64.b32encode(hashlib.sha1(content, usedforsecurity=False).digest()).decode()


def _key(*parts: str) -> bytes:
    return hashlib.blake2b("\n".join(parts).encode(), digest_size=16).digest()
