"""The responses that we give a tab ourselves: the page's document, and stubs for what is not downloaded.

Each is in the form that `Fetch.fulfillRequest` takes.
"""

import base64
import io
import re
import wave
from collections.abc import Iterable, Mapping
from functools import cache
from http import HTTPStatus
from importlib.resources import files
from typing import NamedTuple

from render_crawler._browser.cdp.bodies import TRANSPORT_HEADERS
from render_crawler._browser.cdp.protocol import Json
from render_crawler._http.document import Document
from render_crawler._http.response import bytes_as_sent
from render_crawler._http.well_formed import TOKEN
from render_crawler._model.enums import Via
from render_crawler._policy.request_rules import ResourceType

STUB_HEADER = "x-render-crawl-stub"
_WITHHELD_HEADERS = {
    *TRANSPORT_HEADERS,
    # We write our own.
    "content-type",
    # Already acted on.
    "content-disposition",
    "set-cookie",
    "refresh",
    # Would have the browser request something, or change what the tab keeps from page to page.
    "link",
    "speculation-rules",
    "clear-site-data",
}
_OPENER_POLICY = "cross-origin-opener-policy"
_EMBEDDER_POLICY = "cross-origin-embedder-policy"
_HEADER_NAME = re.compile(TOKEN)

# In each of these, `before` is the tag up to the part that is replaced.
_CLOSED_SHADOW_ROOT = re.compile(rb"""(?P<before><template\s[^<>]*?shadowrootmode\s*=\s*["']?)closed""", re.I)
_SPECULATION_RULES = re.compile(rb"""(?P<before><script\s[^<>]*?type\s*=\s*["']?)speculationrules""", re.I)
_META_REFRESH = re.compile(rb"""(?P<before><meta\s[^<>]*?)(?P<attribute>http-equiv\s*=\s*["']?refresh)""", re.I)

_TRANSPARENT_PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAAAAACH5BAEAAAAALAAAAAABAAEAAAICRAEAOw==")
_SAMPLES_PER_SECOND = 8000
_SILENT_SAMPLES = b"\x80" * 400


class _Content(NamedTuple):
    type: str
    body: bytes


def document_response(document: Document) -> Json:
    # A browser shows a page of its own for an error without a body.
    body = body_for_tab(document) or b" "
    status = HTTPStatus.NOT_FOUND if document.response.status == HTTPStatus.NOT_FOUND else HTTPStatus.OK
    return response_of(status, _headers_for_tab(document), body)


def stub_response(resource_type: str, origin_header: str | None) -> Json:
    """Something empty but valid, which any origin may read."""
    content = _stub_content(resource_type)
    headers = {"content-type": content.type, "cross-origin-resource-policy": "cross-origin", STUB_HEADER: "1"}
    if resource_type in (ResourceType.IMAGE, ResourceType.FONT):
        headers["cache-control"] = "max-age=3600"
    if origin_header:
        headers["access-control-allow-origin"] = origin_header
        headers["access-control-allow-credentials"] = "true"
    return response_of(HTTPStatus.OK, headers, content.body)


def response_of(status: HTTPStatus, headers: Mapping[str, str], body: bytes) -> Json:
    return {
        "responseCode": status.value,
        "responseHeaders": header_entries(headers),
        "body": base64.b64encode(body).decode(),
    }


def header_entries(headers: Mapping[str, str]) -> list[Json]:
    return [{"name": name, "value": value} for name, value in headers.items()]


def binary_headers(headers: Iterable[tuple[str, str]]) -> str:
    """Only in this form can a header hold bytes that are not UTF-8."""
    return base64.b64encode(b"\0".join(bytes_as_sent(f"{name}: {value}") for name, value in headers)).decode()


def body_for_tab(document: Document) -> bytes:
    # No script can enter a closed root that the parser made.
    body = _CLOSED_SHADOW_ROOT.sub(rb"\g<before>open", document.response.body)
    body = _SPECULATION_RULES.sub(rb"\g<before>text/plain", body)
    if any(link.via == Via.REDIRECT for link in document.links.values()):
        # The refresh is a link already, and must not be taken for a script's doing.
        body = _META_REFRESH.sub(rb"\g<before>data-\g<attribute>", body)
    return body


def _headers_for_tab(document: Document) -> dict[str, str]:
    headers = {}
    names = {name.lower() for name in document.response.headers}
    if _EMBEDDER_POLICY not in names:
        # It can cost a new renderer. Together the two isolate the page, but alone it concerns only other windows.
        names.discard(_OPENER_POLICY)
    for name in names - _WITHHELD_HEADERS:
        value = document.response.header(name).replace("\t", " ")
        # The browser would refuse the whole response for one header that it cannot take.
        if _HEADER_NAME.fullmatch(name) and value.isprintable():
            headers[name] = value
    # Naming the encoding makes the browser read the bytes exactly as we did.
    headers["content-type"] = f"{document.media_type}; charset={document.encoding}"
    return headers


@cache
def _stub_content(resource_type: str) -> _Content:
    match resource_type:
        case ResourceType.IMAGE:
            return _Content("image/gif", _TRANSPARENT_PIXEL)
        case ResourceType.FONT:
            # A valid font with one private-use glyph, so that text falls back to a system font.
            return _Content("font/ttf", files("render_crawler._browser.network").joinpath("blank.ttf").read_bytes())
        case ResourceType.MEDIA:
            return _Content("audio/wav", _short_silence())
        case ResourceType.SCRIPT:
            return _Content("text/javascript", b"")
        case ResourceType.STYLESHEET:
            return _Content("text/css", b"")
        case ResourceType.DOCUMENT:
            return _Content("text/html", b"")
        case _:
            return _Content("application/json", b"{}")


def _short_silence() -> bytes:
    sound = io.BytesIO()
    with wave.open(sound, "wb") as writer:
        writer.setnchannels(1)
        writer.setsampwidth(1)
        writer.setframerate(_SAMPLES_PER_SECOND)
        writer.writeframes(_SILENT_SAMPLES)
    return sound.getvalue()
