"""Reads a Set-Cookie header as a browser does. `http.cookies` drops cookies that browsers accept."""

import re
import time
from http.cookiejar import http2time  # type: ignore[attr-defined]

from render_crawler._model.cookie import LONG_AGO, Cookie
from render_crawler._policy.http_dates import parse_http_date, server_time
from render_crawler._urls.addresses import ip_address_of
from render_crawler._urls.domains import registrable_domain
from render_crawler._urls.parts import host_of, path_of

# Chromium's own limits.
_LONGEST_NAME_AND_VALUE = 4096
_LONGEST_LIFE_SECONDS = 400 * 24 * 60 * 60
_SPACES = " \t"
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_SURROGATE = re.compile(r"[\udc80-\udcff]")
_SAME_SITE_VALUES = {"strict": "Strict", "lax": "Lax", "none": "None"}


def parse_set_cookie(line: str, url: str, date_header: str = "") -> Cookie | None:
    """None if a browser would ignore the header in an answer from that URL. Expires counts from the answer's Date."""
    text = line.encode(errors="surrogateescape").decode("latin-1") if is_latin1(line) else line
    name_and_value, *attribute_texts = text.split(";")
    if len(name_and_value) > _LONGEST_NAME_AND_VALUE or _CONTROL_CHARACTER.search(text):
        return None
    name, value = _split_name_and_value(name_and_value)
    if not name and not value:
        return None
    attributes = _parse_attributes(attribute_texts)
    domain = _domain(attributes.get("domain", ""), host_of(url))
    if domain is None:
        return None
    return Cookie(
        name=name,
        value=value,
        domain=domain,
        path=_path(attributes.get("path", ""), url),
        expires=_expiry(attributes, date_header),
        secure="secure" in attributes,
        http_only="httponly" in attributes,
        same_site=_SAME_SITE_VALUES.get(attributes.get("samesite", "").lower()),
        is_latin1=is_latin1(line),
    )


def is_latin1(line: str) -> bool:
    """True for any header that is not UTF-8. aiohttp keeps such bytes as surrogates."""
    return _SURROGATE.search(line) is not None


def _split_name_and_value(text: str) -> tuple[str, str]:
    """Text without `=` is the value of a cookie that has no name."""
    if "=" not in text:
        return "", text.strip()
    name, _, value = text.partition("=")
    return name.strip(_SPACES), value.strip(_SPACES)


def _parse_attributes(texts: list[str]) -> dict[str, str]:
    """By name in lower case."""
    attributes = {}
    for text in texts:
        name, _, value = text.partition("=")
        attributes[name.strip().lower()] = value.strip()
    return attributes


def _domain(attribute: str, host: str) -> str | None:
    """With a leading dot if the cookie covers subdomains. None if the host may not set a cookie for that domain."""
    domain = attribute.lower().lstrip(".")
    if not domain:
        return host
    if domain == host:
        can_have_subdomains = "." in host and not ip_address_of(host)
        return f".{host}" if can_have_subdomains else host
    if not host.endswith(f".{domain}"):
        return None
    is_public_suffix = len(domain) < len(registrable_domain(host))
    return None if is_public_suffix else f".{domain}"


def _path(attribute: str, url: str) -> str:
    if attribute.startswith("/"):
        return attribute
    folder, _, _name = path_of(url).rpartition("/")
    return folder or "/"


def _expiry(attributes: dict[str, str], date_header: str) -> float | None:
    now = time.time()
    stated = _stated_expiry(attributes, now, date_header)
    if stated is None:
        return None
    if stated <= now:
        return LONG_AGO
    return min(stated, now + _LONGEST_LIFE_SECONDS)


def _stated_expiry(attributes: dict[str, str], now: float, date_header: str) -> float | None:
    """Max-Age wins over Expires."""
    max_age = attributes.get("max-age", "")
    if max_age.removeprefix("-").isdecimal():
        return now + float(max_age)
    expires = _cookie_date(attributes.get("expires", ""))
    return None if expires is None else now + expires - server_time(date_header, now)


def _cookie_date(text: str) -> float | None:
    """Cookies have more forms of date than other headers."""
    try:
        moment: float | None = http2time(text)
    except (ValueError, OverflowError):
        moment = None
    return parse_http_date(text) if moment is None else moment
