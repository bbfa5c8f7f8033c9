"""A server's answer to one request."""

import re
import time
from dataclasses import dataclass
from http import HTTPStatus
from typing import Self
from urllib.parse import quote

from msgspec.structs import asdict
from multidict import CIMultiDict, CIMultiDictProxy

from render_crawler._model.loading import Fetched
from render_crawler._policy.http_dates import server_time
from render_crawler._policy.retries import parse_retry_after
from render_crawler._urls.resolving import resolve

_REDIRECT_STATUSES = {301, 302, 303, 307, 308}
_CHALLENGE = re.compile(r"(?:^|,)\s*(?P<scheme>Digest|NTLM|Negotiate)\b", re.IGNORECASE)
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+")


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    headers: CIMultiDictProxy[str]
    body: bytes
    # True if the body went on past what the request wanted of it.
    truncated: bool
    # How long the server took to begin its answer.
    latency: float
    cookies_changed: bool
    # True if the body is all that the browser got, but less than the server announced.
    may_be_cut_short: bool = False
    # Why the status may be our client's doing.
    detail: str | None = None

    @classmethod
    def of_fetched(cls, url: str, fetched: Fetched) -> Self:
        headers = CIMultiDict((_as_received(name), _as_received(value)) for name, value in fetched.headers)
        fields = asdict(fetched)
        fields.update(url=url, headers=CIMultiDictProxy(headers))
        return cls(**fields)

    def as_fetched(self) -> Fetched:
        """As plain data, which can go to another machine."""
        return Fetched(
            status=self.status,
            headers=[(bytes_as_sent(name), bytes_as_sent(value)) for name, value in self.headers.items()],
            body=self.body,
            truncated=self.truncated,
            latency=self.latency,
            cookies_changed=self.cookies_changed,
            may_be_cut_short=self.may_be_cut_short,
            detail=self.detail,
        )

    def header(self, name: str, separator: str = ", ") -> str:
        """All values under that name, as text that is safe to record."""
        joined = separator.join(self.headers.getall(name, ()))
        return bytes_as_sent(joined).decode(errors="replace")

    @property
    def is_redirect(self) -> bool:
        return self.status in _REDIRECT_STATUSES and bool(self.headers.get("Location"))

    @property
    def location(self) -> str | None:
        """The absolute target of a redirect, or None if that is no http(s) address."""
        sent = bytes_as_sent(self.headers.get("Location", ""))
        # Browsers percent-encode such bytes as they are, whatever their encoding.
        escaped = _BEYOND_ASCII.sub(lambda run: quote(run[0]).encode(), sent)
        return resolve(escaped.decode(), self.url)

    @property
    def challenge(self) -> str | None:
        """The kind of sign-in that a 401 asks for, if it is one that takes more than sending the password."""
        if self.status != HTTPStatus.UNAUTHORIZED:
            return None
        found = _CHALLENGE.search(self.header("WWW-Authenticate"))
        return found["scheme"] if found else None

    @property
    def retry_after(self) -> float | None:
        if "Retry-After" not in self.headers:
            return None
        return parse_retry_after(self.headers["Retry-After"], server_time(self.headers.get("Date", ""), time.time()))


def bytes_as_sent(header_value: str) -> bytes:
    """aiohttp keeps the bytes of a header that are not UTF-8 as surrogates."""
    return header_value.encode(errors="surrogateescape")


def _as_received(header_bytes: bytes) -> str:
    return header_bytes.decode(errors="surrogateescape")
