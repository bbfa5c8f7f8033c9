"""Splits a robots.txt file into its directives, forgiving the mistakes that real files have."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple
from urllib.parse import quote

from w3lib.encoding import html_to_unicode

# Rules are compared byte by byte, whatever their encoding. This one gives each byte a character of its own, so a file
# keeps its bytes unless a byte order mark names its encoding.
_BYTE_FOR_BYTE = "x-user-defined"
# The first bytes of a UTF-8 byte order mark that was cut short.
_BROKEN_BYTE_ORDER_MARK = re.compile(r"\A\uf7ef\uf7bb?")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_BLANKS = re.compile(r"\s+", re.ASCII)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_LONGEST_LINE = 16_000
_DIRECTIVE = re.compile(
    r"""
    (?P<name> [a-z][a-z\ -]{0,20}? ) \s?
    (?: : | \s (?= [/*] | \S+$ ) )   # the colon may be missing before a path or a single word
    \s? (?P<value> .* )
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)


class DirectiveName(Enum):
    USER_AGENT = "user-agent"
    ALLOW = "allow"
    DISALLOW = "disallow"
    CRAWL_DELAY = "crawl-delay"
    SITEMAP = "sitemap"


class Directive(NamedTuple):
    name: DirectiveName
    value: str
    line_number: int

    @property
    def line(self) -> str:
        """In the usual spelling."""
        return f"{self.name.value.capitalize()}: {self.value}"


# In lower case, and without spaces or hyphens.
_SPELLINGS = {
    "useragent": DirectiveName.USER_AGENT,
    "allow": DirectiveName.ALLOW,
    "disallow": DirectiveName.DISALLOW,
    **dict.fromkeys(("dissallow", "dissalow", "disalow", "diasllow", "disallaw"), DirectiveName.DISALLOW),
    "crawldelay": DirectiveName.CRAWL_DELAY,
    "sitemap": DirectiveName.SITEMAP,
}


def read_directives(body: bytes) -> Iterator[Directive]:
    """Those that we know, in order. Whatever is beyond ASCII in a value is percent-encoded."""
    codec, text = html_to_unicode(f"text/plain; charset={_BYTE_FOR_BYTE}", body)
    # URLs are in UTF-8, so a file in UTF-16 is compared as if it were too.
    url_codec = _BYTE_FOR_BYTE if codec == _BYTE_FOR_BYTE else "utf-8"
    lines = _LINE_BREAK.split(_BROKEN_BYTE_ORDER_MARK.sub("", text))
    for line_number, line in enumerate(lines, start=1):
        content, _, _comment = line.partition("#")
        content = _BLANKS.sub(" ", content[:_LONGEST_LINE]).strip(" ")
        content = _BEYOND_ASCII.sub(lambda run: quote(run[0], encoding=url_codec), content)
        if parts := _DIRECTIVE.match(content):
            spelling = re.sub("[ -]", "", parts["name"].lower())
            if spelling in _SPELLINGS:
                yield Directive(_SPELLINGS[spelling], parts["value"], line_number)
