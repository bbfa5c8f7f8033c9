"""Tells the renewal of a sign-in, which every page needs, from a visitor's choice, which only later pages get."""

import re

from render_crawler._model.settings import Settings
from render_crawler._model.unsafe_words import CAMEL_CASE_BOUNDARY

_SESSION_NAME = re.compile(
    r"""
    sess | auth(?!or) | jwt | login | logged | remember | credential | identity
    | (?<![a-z]) (s?sid | bearer | (access | refresh | id) .? token) (?![a-z])
    """,
    re.VERBOSE,
)
# Pages also set tokens for carts, downloads and paging, so these count only if the user has supplied them.
_TOKEN_NAME = re.compile(r"token | csrf | xsrf | key", re.VERBOSE)
_PREFERENCE_NAME = re.compile(
    r"""
    locale | i18n | culture | currency | country | theme | consent
    | (?<![a-z]) (lang(uage)? | lng | prefs? | region | sort | view | layout | recent | seen | cart | basket) (?![a-z])
    """,
    re.VERBOSE,
)
# Such as `dark`, `pt-BR`, `true` or `42`. No token looks like this.
_PLAIN_VALUE = re.compile(r'"? (?: [A-Za-z_-]{1,12} | \d{1,5} ) "?', re.VERBOSE)


def has_sign_in(settings: Settings) -> bool:
    """A header such as Accept-Language is none."""
    names = [name for name, _value in settings.supplied_headers]
    has_header = any(name in ("cookie", "authorization") or _names_credential(name) for name in names)
    return has_header or bool(settings.options.storage_state or settings.logins)


def renews_sign_in(name: str, new_value: str, *, was_supplied: bool, http_only: bool) -> bool:
    """For a cookie or a stored item that a page of a signed-in crawl has set.

    A saved sign-in holds all that the browser had, a chosen language included, so being supplied is not enough.
    """
    words = CAMEL_CASE_BOUNDARY.sub(" ", name).lower()
    if _PREFERENCE_NAME.search(words):
        return False
    if was_supplied:
        return http_only or _names_credential(words) or _PLAIN_VALUE.fullmatch(new_value) is None
    # A "remember me" cookie is traded for a session. A name with a number in it belongs to one page or one request.
    return _SESSION_NAME.search(words) is not None and not any(map(str.isdigit, words))


def _names_credential(words: str) -> bool:
    return bool(_SESSION_NAME.search(words) or _TOKEN_NAME.search(words))
