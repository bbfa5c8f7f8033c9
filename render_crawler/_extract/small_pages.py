"""Tells the pages that are sure to be parsed quickly, and so need no worker process.

Parsing is not linear. For each tag, the parser may walk through every open element, or copy every unclosed formatting
element with its attributes. So the worst case grows with the number of tags times the size.
"""

from collections.abc import Mapping

_MOST_BYTES = 32 * 1024
_MOST_TAGS_TIMES_BYTES = 4_000_000
# What these hold is parsed once more for each level of nesting.
_PARSED_AGAIN = (b"shadowrootmode", b"srcdoc")
# ISO-2022-JP and UTF-16 can put these bytes between the letters of a word.
_HIDES_MARKUP = (b"\x1b", b"\x00")


def is_small_page(html: bytes | str, headers: Mapping[str, str], *, reads_forms: bool = False) -> bool:
    """`html` may be a body in any encoding. `reads_forms` is true where forms are turned into links."""
    if len(html) + sum(map(len, headers.values())) > _MOST_BYTES:
        return False
    markup = (html.encode(errors="replace") if isinstance(html, str) else html).lower()
    if markup.count(b"<") * len(markup) > _MOST_TAGS_TIMES_BYTES:
        return False
    if reads_forms and b"<form" in markup:
        return False
    return not any(sign in markup for sign in (*_PARSED_AGAIN, *_HIDES_MARKUP))
