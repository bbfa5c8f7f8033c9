"""The crawl's cookies, in the browser's own terms, so that they pass between it and our requests unchanged."""

import time
from collections.abc import Iterable
from dataclasses import replace
from http.cookiejar import http2time  # type: ignore[attr-defined]

from render_crawler._model.settings import Cookie
from render_crawler._urls.addresses import is_loopback, literal
from render_crawler._urls.domains import registrable_domain
from render_crawler._urls.parts import host_of, path_of

# Chromium's own bounds.
_PER_DOMAIN = 180
_LONGEST_PAIR = 4096
_LONGEST_LIFE = 400 * 86400

Key = tuple[str, str, str]


def key_of(cookie: Cookie) -> Key:
    return cookie.domain, cookie.path, cookie.name


def has_expired(cookie: Cookie) -> bool:
    return cookie.expires is not None and cookie.expires <= time.time()


class Jar:
    def __init__(self, cookies: Iterable[Cookie] = ()) -> None:
        self._domains: dict[str, dict[Key, Cookie]] = {}
        self._news: list[dict[Key, Cookie]] = []
        for cookie in cookies:
            self.put(cookie)

    def all(self) -> list[Cookie]:
        return [cookie for cookies in self._domains.values() for cookie in cookies.values()]

    def subscribe(self) -> dict[Key, Cookie]:
        """A mailbox that gets every later change, a deletion as an expired cookie. Its owner empties it."""
        self._news.append({})
        return self._news[-1]

    def put(self, cookie: Cookie, source: dict[Key, Cookie] | None = None) -> bool:
        """True if the value changed. The mailbox `source` is not told what it reported itself."""
        key, cookies = key_of(cookie), self._domains.setdefault(cookie.domain.lstrip("."), {})
        before = cookies.get(key)
        if has_expired(cookie):
            cookies.pop(key, None)
        else:
            cookies[key] = cookie
            if len(cookies) > _PER_DOMAIN:
                del cookies[next(iter(cookies))]
        for mailbox in self._news:
            if mailbox is not source:
                mailbox[key] = cookie
        after = cookies.get(key)
        return (before and before.value) != (after and after.value)

    def receive(self, url: str, set_cookie_lines: Iterable[str]) -> bool:
        """True if any value changed."""
        changes = [self.put(cookie) for line in set_cookie_lines if (cookie := _parse(line, url))]
        return any(changes)

    def header(self, url: str) -> str:
        if not self._domains:
            return ""
        host, path = host_of(url), path_of(url)
        secure = url.startswith("https:") or is_loopback(host)
        labels = host.split(".")
        sent = [
            cookie
            for start in range(len(labels))
            for cookie in self._domains.get(".".join(labels[start:]), {}).values()
            if (start == 0 or cookie.domain.startswith(".")) and (secure or not cookie.secure)
            if (path == cookie.path or path.startswith(cookie.path.removesuffix("/") + "/")) and not has_expired(cookie)
        ]
        sent.sort(key=lambda cookie: -len(cookie.path))
        return "; ".join(f"{cookie.name}={cookie.value}" if cookie.name else cookie.value for cookie in sent)


def _parse(line: str, url: str) -> Cookie | None:
    pair, *rest = line.split(";")
    name, _, value = (part.strip() for part in (pair.partition("=") if "=" in pair else ("", "", pair)))
    attributes = {key.strip().lower(): content.strip() for key, _, content in (part.partition("=") for part in rest)}
    if not (name or value) or len(pair) > _LONGEST_PAIR or not line.replace("\t", " ").isprintable():
        return None
    host, path = host_of(url), attributes.get("path", "")
    cookie = Cookie(
        name,
        value,
        host,
        path if path.startswith("/") else path_of(url).rpartition("/")[0] or "/",
        _expiry(attributes),
        secure="secure" in attributes,
        http_only="httponly" in attributes,
        same_site={"strict": "Strict", "lax": "Lax", "none": "None"}.get(attributes.get("samesite", "").lower()),
    )
    domain = attributes.get("domain", "").lower().lstrip(".")
    if not domain or (domain == host and (literal(host) or "." not in host)):
        return cookie
    within_site = domain == host or (host.endswith(f".{domain}") and len(domain) >= len(registrable_domain(host)))
    return replace(cookie, domain=f".{domain}") if within_site else None


def _expiry(attributes: dict[str, str]) -> float | None:
    now, age = time.time(), attributes.get("max-age", "")
    if age.removeprefix("-").isdecimal():
        expiry = now + float(age)
    else:
        try:
            expiry = http2time(attributes.get("expires", ""))
        except ValueError:
            expiry = None
    # The browser takes zero or less for "no expiry".
    return None if expiry is None else 1.0 if expiry <= now else min(expiry, now + _LONGEST_LIFE)
