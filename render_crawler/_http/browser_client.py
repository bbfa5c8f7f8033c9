"""What the fetcher asks of a browser, when rendering. `_browser/fetching/` implements it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from render_crawler._http.cookies import CookieJar
from render_crawler._http.request import Request
from render_crawler._http.response import Response
from render_crawler._model.loading import Failure


class Shown(NamedTuple):
    """How the browser takes a response."""

    # None if it offers a download instead.
    content_type: str | None
    encoding: str | None = None


class BrowserClient(Protocol):
    """The caller sets the deadline."""

    async def send(self, request: Request, jar: CookieJar) -> Response | Failure:
        """Follows no redirect, and never tries again."""

    async def show(self, response: Response) -> Shown | Failure:
        """Makes no request."""

    async def receive_cookies(self, url: str, set_cookie_lines: Sequence[str], jar: CookieJar) -> bool | Failure:
        """True if any value in the jar changed. Makes no request."""
