"""The parts of a URL that change without making it another kind of page."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

from render_crawler._urls.parts import path_of, target_of

_DATE = re.compile(
    r"(?<!\d)(1[89]|2\d)\d\d([-/_.](0?[1-9]|1[0-2])(?!\d)|(0[1-9]|1[0-2])([0-3]\d)?(?!\d))"
    r"|[?&][\w-]*(date|day|week|month|year)=",
    re.I,
)
_SESSION = re.compile(
    r"(?<=[=/(])(?=[A-Za-z_]*\d)\w{16,}|[0-9a-f]{8}-[0-9a-f-]{27}|(?<=[?&;])(?:sid|\w*sess(?:ion)?_?(?:id)?|token)=[^&/]+",
    re.I,
)
_NUMBER = re.compile(r"-?\d+")


def leads_elsewhere(url: str, targets: Iterable[str]) -> set[str]:
    """The targets that are not just more of the page's own kind: its next date, next number or a way back to it."""
    stem, path = _stem(url), path_of(url)
    return {
        masked
        for target in targets
        if (masked := _undated(target)) and _stem(target) != stem
        if "?" not in target or len(path) < 2 or path not in unquote(target.partition("?")[2])
    }


@lru_cache(maxsize=4096)
def _undated(url: str) -> str | None:
    """None for a dated address. Tokens go, except one that ends the path or is a plain `id`: that names an item."""
    # A random token now and then holds digits that look like a date.
    if _DATE.search(_SESSION.sub("", target_of(url))):
        return None
    return _SESSION.sub(lambda token: token[0] if _names_an_item(url, token) else "", url)


def _names_an_item(url: str, token: re.Match[str]) -> bool:
    before, after = url[: token.start()], url[token.end() :]
    return before.endswith(("?id=", "&id=")) or (before.endswith("/") and after in ("", "/"))


@lru_cache(maxsize=4096)
def _stem(url: str) -> str:
    return _NUMBER.sub("0", _SESSION.sub("", url).partition("?")[0])
