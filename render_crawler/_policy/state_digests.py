"""Tells whether scripts would find the same cookies and storage in two crawls, without writing those to the log."""

import re
import zlib

from render_crawler._model.visitor_state import VisitorState

_LONG_WORD = re.compile(r"[\w+/=%.:-]{10,}")
_DIGIT = re.compile(r"\d")


def without_codes(text: str) -> str:
    """Without the ids, tokens and timestamps, which are new in every crawl."""
    return _LONG_WORD.sub(lambda word: "" if _DIGIT.search(word[0]) else word[0], text)


def digest_of_state(state: VisitorState) -> str:
    """Empty if there is nothing that a script can read."""
    storage = state.storage
    cookies = [(cookie.name, cookie.value) for cookie in state.cookies if not cookie.http_only]
    items = [*cookies, *storage.local.items(), *storage.session.items(), *storage.databases.items()]
    if not items:
        return ""
    lines = sorted(f"{without_codes(name)} {without_codes(value)}" for name, value in items)
    return f"{zlib.crc32(' '.join(lines).encode(errors='replace')):08x}"


def readable_cookies_in(set_cookie: str) -> list[str]:
    """Of the lines of a Set-Cookie header: the names and values that a script can read."""
    pairs = (
        line.partition(";")[0].partition("=") for line in set_cookie.splitlines() if "httponly" not in line.lower()
    )
    return sorted(f"{without_codes(name)} {without_codes(value)}" for name, _, value in pairs)
