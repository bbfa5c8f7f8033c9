"""A cookie, as plain data."""

from dataclasses import dataclass, field, replace
from typing import Self

# The expiry of a deleted cookie. The browser would take zero or less for "no expiry".
LONG_AGO = 1.0


@dataclass(frozen=True)
class Partition:
    """Where a `Partitioned` cookie was set, which is the only place where it is sent."""

    # Of the page in the address bar, such as `https://example.com`.
    site: str
    has_cross_site_ancestor: bool = False


@dataclass(frozen=True)
class Cookie:
    """A cookie in the browser's terms: a domain with a leading dot covers its subdomains."""

    name: str
    value: str = field(repr=False)
    domain: str
    path: str = "/"
    # In seconds since 1970. None for a cookie that lasts as long as the session.
    expires: float | None = None
    secure: bool = False
    http_only: bool = False
    same_site: str | None = None
    partition: Partition | None = None
    # True if the server's bytes were not UTF-8, so that each character here stands for one of them.
    is_latin1: bool = field(default=False, compare=False)

    def as_deleted(self) -> Self:
        return replace(self, expires=LONG_AGO)
