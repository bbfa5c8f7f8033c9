"""The crawl's cookies, in the browser's own terms, so that they pass between it and our requests unchanged."""

import time
from collections.abc import Iterable, Iterator

from render_crawler._http.navigation_headers import is_secure
from render_crawler._http.set_cookie import parse_set_cookie
from render_crawler._model.cookie import Cookie, Partition
from render_crawler._policy.http_dates import server_time
from render_crawler._urls.domains import same_domain
from render_crawler._urls.parts import domains_of, host_of, path_of

# Chromium's own limit.
_COOKIES_PER_DOMAIN = 180
# A server's clock that is off by less is taken to be right, so that a cookie which is sent again stays the same.
_CLOCK_TOLERANCE_SECONDS = 5

# Domain, path, name and partition. A cookie replaces the one that has the same key.
CookieKey = tuple[str, str, str, Partition | None]


def cookie_key(cookie: Cookie) -> CookieKey:
    return cookie.domain, cookie.path, cookie.name, cookie.partition


def has_expired(cookie: Cookie) -> bool:
    return cookie.expires is not None and cookie.expires <= time.time()


class CookieJar:
    def __init__(self, cookies: Iterable[Cookie] = ()) -> None:
        # By domain without its leading dot, and then from oldest to newest.
        self._by_domain: dict[str, dict[CookieKey, Cookie]] = {}
        for cookie in cookies:
            self.put(cookie)

    def all(self) -> list[Cookie]:
        return [cookie for cookies in self._by_domain.values() for cookie in cookies.values()]

    def put(self, cookie: Cookie) -> bool:
        """True if the value changed."""
        key = cookie_key(cookie)
        cookies = self._by_domain.setdefault(cookie.domain.lstrip("."), {})
        old_value = _value_of(cookies.get(key))
        if has_expired(cookie):
            cookies.pop(key, None)
        elif cookies.get(key) != cookie:
            cookies[key] = cookie
        if len(cookies) > _COOKIES_PER_DOMAIN:
            oldest = next(iter(cookies))
            del cookies[oldest]
        return _value_of(cookies.get(key)) != old_value

    def receive(self, url: str, set_cookie_lines: Iterable[str], date_header: str = "") -> bool:
        """True if any value changed. `date_header` is that of the same answer."""
        if abs(server_time(date_header, time.time()) - time.time()) < _CLOCK_TOLERANCE_SECONDS:
            date_header = ""
        any_changed = False
        for line in set_cookie_lines:
            cookie = parse_set_cookie(line, url, date_header)
            if cookie is None:
                continue
            if self.put(cookie):
                any_changed = True
        return any_changed

    def header(self, url: str) -> str:
        """The value of the Cookie header for a request, which lists longer paths first."""
        if not self._by_domain:
            return ""
        cookies = sorted(self._cookies_for_url(url), key=lambda cookie: len(cookie.path), reverse=True)
        return "; ".join(_as_sent(cookie) for cookie in cookies if not cookie.is_latin1)

    def has_latin1_cookie_for(self, url: str) -> bool:
        """Only the browser can send such a cookie, because aiohttp writes nothing but UTF-8."""
        return bool(self._by_domain) and any(cookie.is_latin1 for cookie in self._cookies_for_url(url))

    def _cookies_for_url(self, url: str) -> Iterator[Cookie]:
        host = host_of(url)
        path = path_of(url)
        for cookie in self._cookies_for_host(host):
            if cookie.secure and not is_secure(url):
                continue
            if cookie.partition and not _is_top_level_partition(cookie.partition, url):
                continue
            if _covers_path(cookie, path) and not has_expired(cookie):
                yield cookie

    def _cookies_for_host(self, host: str) -> Iterator[Cookie]:
        for domain in domains_of(host):
            for cookie in self._by_domain.get(domain, {}).values():
                covers_subdomains = cookie.domain.startswith(".")
                if domain == host or covers_subdomains:
                    yield cookie


def _value_of(cookie: Cookie | None) -> str | None:
    return cookie.value if cookie else None


def _covers_path(cookie: Cookie, path: str) -> bool:
    folder = cookie.path.removesuffix("/") + "/"
    return path == cookie.path or path.startswith(folder)


def _is_top_level_partition(partition: Partition, url: str) -> bool:
    return not partition.has_cross_site_ancestor and same_domain(partition.site, url)


def _as_sent(cookie: Cookie) -> str:
    return f"{cookie.name}={cookie.value}" if cookie.name else cookie.value
