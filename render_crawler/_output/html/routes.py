"""The addresses of the report's own views, such as `#pages?found=no`. js/routes.js reads them."""

from typing import NamedTuple
from urllib.parse import quote, urlencode


class Count(NamedTuple):
    """A number, and the view that lists what it counts."""

    number: int
    href: str


def route(view: str, **parameters: str) -> str:
    query = urlencode(parameters, safe="/", quote_via=quote, errors="replace")
    return f"#{view}?{query}" if query else f"#{view}"
