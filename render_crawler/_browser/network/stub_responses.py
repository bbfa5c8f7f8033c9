"""The responses that we hand to a tab ourselves: the page's document, and stand-ins for what is not downloaded."""

import base64
import io
import re
import wave
from functools import cache
from importlib.resources import files

from render_crawler._browser.cdp.protocol import Json
from render_crawler._http.document import Document

# Already acted on, or no longer true of the body, or a way to have the browser request something.
_NOT_PASSED_ON = {
    *("content-encoding", "content-length", "transfer-encoding", "content-type", "content-disposition"),
    *("set-cookie", "refresh", "link", "speculation-rules", "clear-site-data", "cross-origin-opener-policy"),
}
_REWRITES = (
    # No script can enter a closed root that the parser made.
    (re.compile(rb"""(<template\s[^<>]*?shadowrootmode\s*=\s*["']?)closed""", re.I), rb"\1open"),
    (re.compile(rb"""(<script\s[^<>]*?type\s*=\s*["']?)speculationrules""", re.I), rb"\1text/plain"),
)
_REFRESH = re.compile(rb"""(<meta\s[^<>]*?)(http-equiv\s*=\s*["']?refresh)""", re.I)
_CLEAR_PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAAAAACH5BAEAAAAALAAAAAABAAEAAAICRAEAOw==")
_EMPTY_TYPES = {"Script": "text/javascript", "Stylesheet": "text/css", "Document": "text/html"}


def document_answer(document: Document) -> Json:
    response, body = document.response, document.response.body
    for pattern, replacement in _REWRITES:
        body = pattern.sub(replacement, body)
    if any(link.via == "redirect" for link in document.links.values()):
        # It is a link already, and must not be taken for a script's doing.
        body = _REFRESH.sub(rb"\1data-\2", body)
    names = {name.lower() for name in response.headers} - _NOT_PASSED_ON
    headers = {name: value for name in names if (value := response.header(name)).isprintable()}
    # Naming the encoding makes the browser read the bytes exactly as we did.
    headers["content-type"] = f"{document.snapshot.content_type or 'text/html'}; charset={document.encoding}"
    # A browser shows a page of its own for an error without a body.
    return _answer(response.status if response.status == 404 else 200, headers, body or b" ")


def stand_in(kind: str, origin: str | None) -> Json:
    """`origin` is the request's Origin header."""
    content_type, body = _stand_in_body(kind)
    headers = {"content-type": content_type, "cross-origin-resource-policy": "cross-origin"}
    if kind in ("Image", "Font"):
        headers["cache-control"] = "max-age=3600"
    if origin:
        headers |= {"access-control-allow-origin": origin, "access-control-allow-credentials": "true"}
    return _answer(200, headers, body)


@cache
def _stand_in_body(kind: str) -> tuple[str, bytes]:
    if kind == "Image":
        return "image/gif", _CLEAR_PIXEL
    if kind == "Font":
        # A valid font with one private-use glyph, so that text falls back to a system font.
        return "font/ttf", files(__package__).joinpath("blank.ttf").read_bytes()
    if kind == "Media":
        sound = io.BytesIO()
        with wave.open(sound, "wb") as writer:
            writer.setparams((1, 1, 8000, 0, "NONE", ""))
            writer.writeframes(b"\x80" * 400)
        return "audio/wav", sound.getvalue()
    return (_EMPTY_TYPES[kind], b"") if kind in _EMPTY_TYPES else ("application/json", b"{}")


def _answer(status: int, headers: dict[str, str], body: bytes) -> Json:
    listed = [{"name": name, "value": value} for name, value in headers.items()]
    return {"responseCode": status, "responseHeaders": listed, "body": base64.b64encode(body).decode()}
