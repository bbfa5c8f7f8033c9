"""The headers with which a browser follows a link. Some servers answer only those with a page."""

from collections.abc import Mapping

from render_crawler._urls.addresses import is_loopback
from render_crawler._urls.domains import same_domain
from render_crawler._urls.parts import host_of, origin_of, scheme_of, without_route

_ACCEPT = (
    "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,image/apng,*/*;q=0.8,"
    "application/signed-exchange;v=b3;q=0.7"
)
# Of a longer one, browsers send only the origin.
_LONGEST_REFERRER = 4096


def navigation_headers(url: str, linking_page: str | None, client_hints: Mapping[str, str]) -> dict[str, str]:
    """With lower-case names."""
    headers = {"upgrade-insecure-requests": "1", "accept": _ACCEPT}
    if is_secure(url):
        headers |= {name.lower(): value for name, value in client_hints.items()}
        headers["sec-fetch-site"] = _fetch_site(url, linking_page)
        headers["sec-fetch-mode"] = "navigate"
        headers["sec-fetch-user"] = "?1"
        headers["sec-fetch-dest"] = "document"
    if referrer := referrer_for(url, linking_page):
        headers["referer"] = referrer
    return headers


def referrer_for(url: str, linking_page: str | None) -> str | None:
    """By the browsers' default policy, strict-origin-when-cross-origin."""
    if linking_page is None:
        return None
    referrer = without_route(linking_page)
    if scheme_of(referrer) == "https" and scheme_of(url) != "https":
        return None
    if origin_of(referrer) != origin_of(url) or len(referrer) > _LONGEST_REFERRER:
        return f"{origin_of(referrer)}/"
    return referrer


def is_secure(url: str) -> bool:
    """Browsers take loopback to be as secure as https."""
    return scheme_of(url) == "https" or is_loopback(host_of(url))


def _fetch_site(url: str, linking_page: str | None) -> str:
    if linking_page is None:
        return "none"
    if origin_of(linking_page) == origin_of(url):
        return "same-origin"
    if scheme_of(linking_page) == scheme_of(url) and same_domain(linking_page, url):
        return "same-site"
    return "cross-site"
