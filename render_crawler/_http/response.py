"""A server's answer to one request."""

import re
import time
from dataclasses import dataclass
from urllib.parse import quote

from multidict import CIMultiDictProxy

from render_crawler._policy.retries import parse_retry_after
from render_crawler._urls.resolving import resolve

_REDIRECT_STATUSES = {301, 302, 303, 307, 308}
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+")


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    headers: CIMultiDictProxy[str]
    body: bytes
    # True if the body went on past the request's limit.
    truncated: bool
    # How long the server took to begin its answer.
    latency: float
    cookies_changed: bool

    def header(self, name: str) -> str:
        """All values under that name, as text that is safe to record."""
        joined = ", ".join(self.headers.getall(name, ()))
        return _bytes_as_sent(joined).decode(errors="replace")

    @property
    def is_redirect(self) -> bool:
        return self.status in _REDIRECT_STATUSES and bool(self.headers.get("Location"))

    @property
    def location(self) -> str | None:
        """The absolute target of a redirect, or None if that is no http(s) address."""
        sent = _bytes_as_sent(self.headers.get("Location", ""))
        # Browsers percent-encode such bytes as they are, whatever their encoding.
        escaped = _BEYOND_ASCII.sub(lambda run: quote(run[0]).encode(), sent)
        return resolve(escaped.decode(), self.url)

    @property
    def retry_after(self) -> float | None:
        return parse_retry_after(self.headers.get("Retry-After"), time.time())


def _bytes_as_sent(header_value: str) -> bytes:
    """aiohttp keeps the bytes of a header that are not UTF-8 as surrogates."""
    return header_value.encode(errors="surrogateescape")
