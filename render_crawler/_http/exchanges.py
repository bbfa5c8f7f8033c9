"""Turns an answer to our own client into the plain data that --save warc takes."""

import string
import time
from urllib.parse import quote

from render_crawler._http.response import Response, bytes_as_sent
from render_crawler._model.exchanges import ExchangeKind, HttpExchange
from render_crawler._urls.parts import without_route

_PRINTABLE = string.punctuation + " "
_CUT_SHORT = "its body is shorter than the server announced"


def exchange_of(response: Response, kind: ExchangeKind) -> HttpExchange:
    """For a GET request that has just been answered."""
    return HttpExchange(
        url=without_route(response.url),
        kind=kind,
        time=time.time(),
        status=response.status,
        headers=plain_headers(response),
        body=response.body,
        problem=_CUT_SHORT if response.may_be_cut_short else None,
    )


def plain_headers(response: Response) -> tuple[tuple[str, str], ...]:
    """Bytes beyond ASCII are percent-encoded, which is what a browser does with those of a redirect."""
    return tuple((as_ascii(name), as_ascii(value)) for name, value in response.headers.items())


def as_ascii(header_text: str) -> str:
    return quote(bytes_as_sent(header_text), safe=_PRINTABLE)
