"""A cookie, as plain data."""

from dataclasses import dataclass, field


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
