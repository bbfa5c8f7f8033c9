"""Addresses as people type them: `/größen`, and not `/gr%C3%B6%C3%9Fen`."""

import re
from urllib.parse import unquote

import ada_url

from render_crawler._urls.parts import host_of, is_http

HOME_PATH = "/"

# Other ASCII stays encoded, since %2F or %3F would turn into a part of the address's syntax.
_ENCODED_TEXT = re.compile(r"(?:%[89A-F][0-9A-F])+|%20", re.IGNORECASE)
# Not after a quote, so that an `href` and a page's own words stay as they are written.
_ADDRESS_IN_A_SENTENCE = re.compile(r"(?<![^\s(])(?:https?://|/)\S+")
_PUNYCODE_PREFIX = "xn--"


def readable_url(url: str) -> str:
    """`url` may be a path alone."""
    if _PUNYCODE_PREFIX in url and is_http(url):
        host = host_of(url)
        if host.isascii():
            url = url.replace(host, ada_url.idna.decode(host), 1)
    return _ENCODED_TEXT.sub(_decoded, url) if "%" in url else url


def with_readable_urls(sentence: str) -> str:
    if "%" not in sentence and _PUNYCODE_PREFIX not in sentence:
        return sentence
    return _ADDRESS_IN_A_SENTENCE.sub(lambda match: readable_url(match.group()), sentence)


def _decoded(match: re.Match[str]) -> str:
    """What is not UTF-8, or would not show, stays encoded."""
    try:
        text = unquote(match.group(), errors="strict")
    except UnicodeDecodeError:
        return match.group()
    return text if text.isprintable() else match.group()
