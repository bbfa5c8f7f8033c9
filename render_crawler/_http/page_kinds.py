"""Tells a page from a file: by the headers, and where those leave it open, by the first bytes of the body."""

import re
from http import HTTPStatus

from multidict import CIMultiDictProxy

from render_crawler._extract.xml_pages import XHTML_TYPE, XML_TYPES, is_xhtml
from render_crawler._http.well_formed import has_ordinary_type

HTML_TYPE = "text/html"
_STATUSES_WITHOUT_BODY = (HTTPStatus.NO_CONTENT, HTTPStatus.RESET_CONTENT)
_MEDIA_TYPE = re.compile(r"(?:^|,)\s*(?P<type>[\w.+-]+/[\w.+-]+)")
_RECORDED_TYPE_LENGTH = 100
_UNKNOWN_TYPES = ("unknown/unknown", "application/unknown")
_LOOKS_LIKE_HTML = re.compile(
    rb"""
    (?:\xef\xbb\xbf)?   # a byte order mark
    \s* <
    (?: !--
      | (?: !doctype\ html | html | head | body | script | title | style | iframe | div | h1 | font | table ) \b
      | (?: br | [abp] ) \b
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)


def stated_type(headers: CIMultiDictProxy[str]) -> str | None:
    """The media type, without parameters. Of several, the last counts."""
    types = _MEDIA_TYPE.findall(",".join(headers.getall("Content-Type", ())).lower())
    return types[-1] if types else None


def recorded_type(headers: CIMultiDictProxy[str]) -> str | None:
    """The stated type, short enough for the log."""
    media_type = stated_type(headers)
    return media_type and media_type[:_RECORDED_TYPE_LENGTH]


def may_be_page(status: int, headers: CIMultiDictProxy[str], *, renders: bool) -> bool:
    """False if there is no need to look at the body."""
    is_success = 200 <= status < 300 and status not in _STATUSES_WITHOUT_BODY
    # Hosts without rewrites answer every route of an app with a 404.
    may_be_app = status == HTTPStatus.NOT_FOUND and renders
    if not (is_success or may_be_app):
        return False
    if headers.get("Content-Disposition", "").lower().startswith("attachment"):
        return False
    media_type = stated_type(headers)
    return media_type == HTML_TYPE or media_type in XML_TYPES or not has_ordinary_type(headers)


def may_go_on_as_page(headers: CIMultiDictProxy[str], first_bytes: bytes) -> bool:
    """False if there is no need for the rest of the body."""
    if is_page(stated_type(headers), first_bytes):
        return True
    return not has_ordinary_type(headers) and (is_page(None, first_bytes) or is_xhtml(first_bytes))


def is_page(media_type: str | None, first_bytes: bytes) -> bool:
    if media_type is None or media_type in _UNKNOWN_TYPES:
        return _LOOKS_LIKE_HTML.match(first_bytes) is not None
    if media_type in (HTML_TYPE, XHTML_TYPE):
        return True
    return media_type in XML_TYPES and is_xhtml(first_bytes)
