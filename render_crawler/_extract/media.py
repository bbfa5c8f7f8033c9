"""The pictures, sounds, films and frames that a page shows, each by an address that is the same on every load."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import TextReader, attribute
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.tokens import is_made_up_value, is_moment

_MEDIA_ELEMENTS = """
    :is(img, source, video, audio, iframe, embed, object, image, [style*='url('], [src], [videoid],
        [data-src], [data-bg], [data-background], [data-background-image], [data-image]):not(script)
"""
# Lazy loaders keep the address in an attribute of their own, such as `data-src` or `data-original`.
_ADDRESS_ATTRIBUTE = re.compile(
    r"src|srcset|poster|data|videoid|(?:xlink:)?href|data-.*(?:src|srcset|original|url|image|img|bg|background)"
)
_CSS_URL = re.compile(r"""url\(\s{0,9}["']?([^"'()\s]+)""")
_FILE_ENDING = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|mp[34]|ogg|webm)$", re.IGNORECASE)
# Parameters that defeat a cache, sign an address or carry a session.
_PASSING_PARAMETER = re.compile(
    r"_+|[rst]|cb|ts|time(?:stamp)?|ra?nd(?:om)?|nonce|\w*cache\w*|sid|\w*sess\w*|sig(?:nature)?|token|expires|x-.*",
    re.IGNORECASE,
)
_LONGEST_PARAMETER_NAME = 40
# Shorter values, as in `?s=2`, choose something.
_SHORTEST_PASSING_VALUE = 6


def media_addresses(page: ParsedPage, content: TextReader) -> set[str]:
    """As they are written, and only those that `content` does not leave out."""
    written = [address for style in page.elements("style") for address in _CSS_URL.findall(style.text())]
    for meta in page.elements("meta"):
        if attribute(meta, "property") == "og:image":
            # Many sites draw this picture for each page, from a title or a number that they pass as parameters.
            path, _, _query = attribute(meta, "content").partition("?")
            if _FILE_ENDING.search(path):
                written.append(path)
    for element in page.select(_MEDIA_ELEMENTS):
        if _is_content(element, content):
            written += _addresses_of(element)
    return {_lasting_address(address) for address in written if "captcha" not in address.lower()}


def _is_content(element: LexborNode, content: TextReader) -> bool:
    is_counting_pixel = attribute(element, "width") in ("0", "1") and attribute(element, "height") in ("0", "1")
    # The reader leaves out the text inside every frame, so a frame is judged by where it stands.
    return not is_counting_pixel and not content.leaves_out(element.parent or element)


def _addresses_of(element: LexborNode) -> Iterator[str]:
    for name, value in element.attributes.items():
        if not value:
            continue
        if name == "style":
            yield from _CSS_URL.findall(value)
        elif _ADDRESS_ATTRIBUTE.fullmatch(name) and element.tag != "a":
            # Of a `srcset`, the first address is enough.
            yield from value.split(maxsplit=1)[:1]


def _lasting_address(address: str) -> str:
    """A name with a long number or a token in it is kept, since that is what cameras and stores call pictures."""
    path, _, query = address.partition("?")
    names_a_file = _FILE_ENDING.search(path) is not None
    kept = [parameter for parameter in query.split("&") if not _is_passing(parameter, names_a_file)]
    # What follows a semicolon is a session id, or the random number of an advertisement.
    bare_path = path if path.startswith("data:") else path.partition(";")[0]
    return f"{bare_path}?{'&'.join(kept)}"


def _is_passing(parameter: str, names_a_file: bool) -> bool:
    name, _, value = parameter.rpartition("=")
    if is_moment(value) or (names_a_file and is_made_up_value(value)):
        return True
    is_named_so = len(name) <= _LONGEST_PARAMETER_NAME and _PASSING_PARAMETER.fullmatch(name) is not None
    return (is_named_so or not name) and len(value) >= _SHORTEST_PASSING_VALUE
