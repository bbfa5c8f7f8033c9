"""Writes a form's entries as a query, as a browser does."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote_plus

from w3lib.encoding import resolve_encoding

_LINE_BREAK = re.compile(r"\r\n?|\n")


@lru_cache(maxsize=64)
def form_codec(charsets: str) -> str:
    """Python's name for the first known encoding among the labels. No form is sent in UTF-16."""
    codec = next(filter(None, map(resolve_encoding, charsets.replace(",", " ").split())), "utf-8")
    return "utf-8" if codec.startswith("utf") else codec


def query_of(entries: Iterable[tuple[str, str]], codec: str) -> str:
    return "&".join(f"{form_encoded(name, codec)}={form_encoded(value, codec)}" for name, value in entries)


def form_encoded(text: str, codec: str) -> str:
    """A character that the encoding lacks is sent as an HTML character reference."""
    quoted = quote_plus(_LINE_BREAK.sub("\r\n", text), safe="*", encoding=codec, errors="xmlcharrefreplace")
    return quoted.replace("~", "%7E")
