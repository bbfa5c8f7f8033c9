"""Tells real pages from what a site shows for an address that does not exist.

A probe is the crawl's request for a made-up address, which shows how the site treats such addresses.
"""

import re
import secrets
from http import HTTPStatus

from render_crawler._model.records import Facts, Probe
from render_crawler._urls.parts import is_hash_route, origin_of

PROBE_NAME = "render-crawl-not-found-"
_RANDOM_BYTES = 4

# An app shell says next to nothing until its scripts run: it has fewer words than this.
SHELL_WORDS = 50
# The main text of a view that says "not found" has fewer than this.
NOT_FOUND_WORDS = 150
_SAYS_NOT_FOUND = re.compile(
    r"""
      \b404\b | (not|n.t)(\ be)?\ (found|exist) | (not|n.t)\ find\ (the|that|this|what)\b
     | no\ such\b | no\ longer\ (exist|available)
    | nicht\ gefunden | existiert\ (noch\ )?nicht | introuvable | n.existe\ pas | niet\ gevonden | bestaat\ niet
    | n(o|ão)\ (se\ )?(encontr|existe) | non\ (trovat|esiste) | nie\ (znaleziono|istnieje)
    | не\ (найден|существует) | 見つかりません | 存在しません | 未找到 | 找不到 | 不存在
    """,
    re.IGNORECASE | re.VERBOSE,
)


def made_up_name() -> str:
    return PROBE_NAME + secrets.token_hex(_RANDOM_BYTES)


def probe_key(url: str) -> str:
    """An origin has one probe for its paths and, if it has hash routes, one for those."""
    origin = origin_of(url)
    return f"{origin}#" if is_hash_route(url) else origin


def main_words_of(facts: Facts) -> int:
    """Release 0.1.0 counted only all of a page's words."""
    return facts.words if facts.main_words is None else facts.main_words


def says_not_found(*texts: str | None) -> bool:
    """An article may say so too, so this is never enough by itself."""
    return any(_SAYS_NOT_FOUND.search(text) for text in texts if text)


def may_be_app_shell(status: int, served: Facts | None) -> bool:
    """True for a 404 that is worth rendering: hosts without rewrites answer every route of an app that way."""
    return status == HTTPStatus.NOT_FOUND and served is not None and served.words < SHELL_WORDS


def shows_not_found(view_hash: str | None, facts: Facts, probe: Probe, home: Facts | None) -> bool:
    """True if a page shows what the probe showed. `facts` and `home` (the start page) are read after scripts."""
    if view_hash is not None and view_hash == probe.view_hash:
        return True
    # A not-found page with suggestions has other text each time, but its title and heading stay.
    not_found = probe.live or probe.served
    if not_found is None or not not_found.h1:
        return False
    # The heading proves nothing if the start page has it too.
    if home is None or not_found.h1 == home.h1:
        return False
    return facts.title == not_found.title and facts.h1 == not_found.h1
