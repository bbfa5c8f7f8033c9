"""Groups URLs by the kind of page that they probably show."""

import re
from typing import NamedTuple

from render_crawler._urls.parts import origin_of, parameter_name, target_of

# Such as `de` or `pt-BR`.
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2}(-[A-Za-z]{2})?")
# Two digits in a row, or a digit at the start. `v2` is a name.
_LOOKS_LIKE_AN_ID = re.compile(r"\d{2}|^\d")
_ADDRESS_SEPARATOR = re.compile(r"[/?&=.]")


class PageKind(NamedTuple):
    """Pages that are expected to behave alike, so that a few can stand for all."""

    url_pattern: str
    # Their fingerprint.
    scripts: str


def route_pattern(url: str) -> str:
    """A name for the kind of page that a URL probably shows, such as `/product/*` or `/search?page&q`."""
    address, _, route = target_of(url).partition("#")
    if route:
        return f"{address}#{_pattern(route)}"
    return _pattern(address)


def url_pattern(url: str) -> str:
    """With the origin, such as `https://a.test/product/*`."""
    return origin_of(url) + route_pattern(url)


def names_page(request_target: str, page_url: str) -> bool:
    """True if the last segment of the page's path is a segment, a file name or a value in the request."""
    page_path, _, _query = target_of(page_url).rpartition("#")[2].partition("?")
    _folder, _, page_name = page_path.rstrip("/").rpartition("/")
    stem, _, _suffix = page_name.partition(".")
    return bool(stem) and stem in _ADDRESS_SEPARATOR.split(request_target)


def _pattern(path_and_query: str) -> str:
    path, _, query = path_and_query.partition("?")
    path_pattern = _path_pattern(path)
    parameter_names = _parameter_names(query)
    return f"{path_pattern}?{parameter_names}" if parameter_names else path_pattern


def _path_pattern(path: str) -> str:
    """Keeps the segments that name a section of the site, and puts `*` for the others."""
    # Nothing comes before the first slash, except in a route such as `!/inbox`.
    before_slash, *segments = path.split("/")
    section_length = _section_length(segments)
    parts = [before_slash]
    for index, segment in enumerate(segments):
        names_section = index < section_length and not _LOOKS_LIKE_AN_ID.search(segment)
        parts.append(segment if names_section or not segment else "*")
    return "/".join(parts)


def _section_length(segments: list[str]) -> int:
    """How many segments name the section: the first, or the first two if one is a language, but never the last."""
    if len(segments) <= 1:
        return 0
    if len(segments) > 2 and _LANGUAGE_PREFIX.fullmatch(segments[0]):
        return 2
    return 1


def _parameter_names(query: str) -> str:
    names = {parameter_name(parameter) for parameter in query.split("&")}
    return "&".join(sorted(names))
