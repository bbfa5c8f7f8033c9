"""The digests of a page's Markdown by which two crawls are compared, whatever has become of the saved files."""

import re
from typing import NamedTuple
from urllib.parse import quote

from render_crawler._extract.hashing import digest
from render_crawler._urls.parts import origin_of

_ORIGIN = re.compile(
    r"""
      https?:// (?: [\w.-]+ | \[ [\da-f:]+ \] ) (?: :\d+ )?
    | https?%3A%2F%2F [\w.-]+ (?: %3A\d+ )?   # in a query, as links for sharing have it
    """,
    re.VERBOSE,
)


class MarkdownHashes(NamedTuple):
    # Markdown has absolute links, and a build folder is served on another port each time.
    without_own_origin: str
    # Links that name production in full are a staging site's links to elsewhere, and production's own.
    without_any_origin: str


def markdown_hashes(markdown: str, page_url: str) -> MarkdownHashes:
    own_origin = origin_of(page_url)
    own_spellings = (own_origin, quote(own_origin, safe=""))
    return MarkdownHashes(
        without_own_origin=digest(_ORIGIN.sub(lambda found: "" if found[0] in own_spellings else found[0], markdown)),
        without_any_origin=digest(_ORIGIN.sub("", markdown)),
    )
