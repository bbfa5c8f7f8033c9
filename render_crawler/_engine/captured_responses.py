"""Makes the `responses` of a page's record from the exchanges that --capture matches."""

import base64
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec
from w3lib.encoding import http_content_type_encoding

from render_crawler._model.exchanges import HttpExchange
from render_crawler._model.limits import CAPTURED_BYTES, DATA_DEPTH
from render_crawler._model.records import CapturedResponse
from render_crawler._policy.kept_bodies import BYTES_PER_MB
from render_crawler._policy.secret_masks import MASKED, Mask, shows_mask

_OVER_THE_LIMIT = f"its body would take the page's responses over the limit of {CAPTURED_BYTES // BYTES_PER_MB} MB"
_TOO_DEEP = f"its body is kept as text: it is nested more than {DATA_DEPTH} levels deep"
_NOT_TEXT = "its body is not text, so it is in Base64"


def captured_responses(exchanges: Iterable[HttpExchange], mask: Mask) -> list[CapturedResponse]:
    """In the order of the requests. One that repeats an earlier one, and got the same answer, is left out."""
    distinct: dict[object, HttpExchange] = {}
    for each in exchanges:
        distinct.setdefault((each.captured_as, each.method, each.request_body, each.status, each.body), each)
    responses = []
    bytes_left = CAPTURED_BYTES
    for original in distinct.values():
        exchange = mask.exchange(original)
        details = [exchange.problem, MASKED if shows_mask(original, exchange) else None]
        body = None
        if exchange.body is not None and len(exchange.body) > bytes_left:
            details.append(_OVER_THE_LIMIT)
        elif exchange.body is not None:
            bytes_left -= len(exchange.body)
            body, body_detail = _read_body(exchange.body, exchange)
            details.append(body_detail)
        detail = "; ".join(filter(None, details)) or None
        responses.append(CapturedResponse(exchange.captured_as or exchange.url, exchange.status, body, detail))
    return responses


def _read_body(body: bytes, exchange: HttpExchange) -> tuple[Any, str | None]:
    """Also says why it is not what its type promises. JSON that the log could only hold with a change stays text."""
    text = _as_text(body, exchange.header("content-type"))
    if text is None:
        return base64.b64encode(body).decode(), _NOT_TEXT
    is_called_json = exchange.media_type.endswith(("/json", "+json"))
    # Many servers send JSON as text/plain or text/html.
    if not text or not (is_called_json or text.lstrip().startswith(("{", "["))):
        return text, None
    try:
        parsed = msgspec.json.decode(text)
    except RecursionError:
        return text, _TOO_DEEP
    except msgspec.DecodeError as error:
        return text, f"its body is kept as text: {error}" if is_called_json else None
    return (text, _TOO_DEEP) if _is_too_deep(parsed) else (parsed, None)


def _as_text(body: bytes, content_type: str) -> str | None:
    """`fetch` reads UTF-8 whatever the header says, and text in another charset is hardly ever valid UTF-8."""
    declared = http_content_type_encoding(content_type)
    is_wide = declared is not None and declared.startswith(("utf-16", "utf-32"))
    for codec in filter(None, (None if is_wide else "utf-8", declared)):
        with suppress(UnicodeError, LookupError):
            text = body.decode(codec).removeprefix("\ufeff")
            return None if "\0" in text else text
    return None


def _is_too_deep(parsed: object) -> bool:
    level = [parsed]
    for _ in range(DATA_DEPTH):
        level = [item for value in level for item in _items_of(value) if isinstance(item, dict | list)]
    return bool(level)


def _items_of(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()
