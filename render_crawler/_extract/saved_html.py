"""A page as the HTML file that --save keeps."""

import codecs
import re

_DECLARES_A_CHARSET = re.compile(r"<meta\s[^<>]*charset", re.IGNORECASE)
_DECLARES_OTHER_THAN_UTF8 = re.compile(r"""<meta\s[^<>]*charset\s*=\s*+["']?\s*(?!utf-?8)\w""", re.IGNORECASE)


def as_utf8_html(html: str) -> bytes:
    """Adds a byte order mark where the page declares another encoding or none, because the mark outranks both."""
    encoded = html.encode(errors="replace")
    declares_utf8 = _DECLARES_A_CHARSET.search(html) and not _DECLARES_OTHER_THAN_UTF8.search(html)
    if declares_utf8 or html.isascii():
        return encoded
    return codecs.BOM_UTF8 + encoded
