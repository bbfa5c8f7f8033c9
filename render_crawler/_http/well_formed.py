"""Which answers are so ordinary that we read them exactly as a browser does. The browser is asked about all others."""

import re

from multidict import CIMultiDictProxy

from render_crawler._http.navigation_headers import is_secure

TOKEN = r"[A-Za-z0-9!#$%&'*+.^_`|~-]+"
_CONTENT_TYPE = re.compile(
    rf"""
    (?! unknown/unknown | application/unknown )   # these two mean that the server does not know
    [a-z]+ / [a-z0-9.+-]+
    (?: \ *;\ * {TOKEN} = (?: {TOKEN} | "{TOKEN}" ) )* ;?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_DISPOSITION = re.compile(r"(?:inline|attachment)(?:;.*)?", re.IGNORECASE)
# aiohttp undoes any one of these. Like browsers, it ignores a value that names no compression, such as `none`.
_COMPRESSIONS = ("gzip", "deflate", "br", "zstd")

_COOKIE = re.compile(rf"(?P<name>{TOKEN})=[ -:<-~]*(?P<attributes>(?:;[ -:<-~]*)*)")
_COOKIE_ATTRIBUTE = re.compile(
    r"""
      secure | httponly | samesite=(?:strict|lax|none) | priority=\w+ | version=\d | max-age=-?\d{1,10}
    | path=/[\w/.~-]* | domain=[a-z0-9.-]+
    | expires=\w{3},\ \d\d[ -][a-z]{3}[ -](?:19[7-9]\d|[2-9]\d{3}|[2-5]\d)\ \d\d:\d\d:\d\d\ gmt
    """,
    re.VERBOSE,
)


def has_ordinary_type(headers: CIMultiDictProxy[str]) -> bool:
    """True if the headers leave no doubt about what the body is, and whether it is shown or downloaded."""
    disposition = _joined(headers, "Content-Disposition")
    if disposition and not _DISPOSITION.fullmatch(disposition):
        return False
    return _CONTENT_TYPE.fullmatch(_joined(headers, "Content-Type")) is not None


def has_ordinary_encoding(headers: CIMultiDictProxy[str]) -> bool:
    """False if our client leaves the body compressed."""
    encoding = _joined(headers, "Content-Encoding").lower()
    return encoding in _COMPRESSIONS or not any(name in encoding for name in _COMPRESSIONS)


def is_ordinary_cookie(line: str, url: str) -> bool:
    """`line` is the value of a Set-Cookie header in an answer from that URL."""
    cookie = _COOKIE.fullmatch(line)
    if cookie is None:
        return False
    attributes = {text.strip() for text in cookie["attributes"].lower().split(";")} - {""}
    if not all(map(_COOKIE_ATTRIBUTE.fullmatch, attributes)):
        return False
    name = cookie["name"].lower()
    if "secure" not in attributes:
        return "samesite=none" not in attributes and not name.startswith(("__secure-", "__host-", "__http-"))
    if name.startswith("__host-"):
        has_domain = any(attribute.startswith("domain=") for attribute in attributes)
        if has_domain or "path=/" not in attributes:
            return False
    return is_secure(url) and not name.startswith(("__http-", "__host-http-"))


def _joined(headers: CIMultiDictProxy[str], name: str) -> str:
    return ", ".join(headers.getall(name, ()))
