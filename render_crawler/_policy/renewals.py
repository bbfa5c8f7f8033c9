"""Tells the renewal of a sign-in, which every page needs, from a visitor's choice, which only later pages get."""

import re

_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")
_CREDENTIAL_NAME = re.compile(
    r"""
    sess | token | auth(?!or) | jwt | csrf | xsrf | login | logged | remember | credential | identity
    | (?<![a-z]) (s?sid | access | refresh | bearer) (?![a-z])
    """,
    re.VERBOSE,
)
_PREFERENCE_NAME = re.compile(
    r"""
    lang | locale | i18n | culture | currency | country | theme | pref | consent
    | (?<![a-z]) (lng | region | sort | view | layout | recent | seen | history | cart | basket) (?![a-z])
    """,
    re.VERBOSE,
)
# Such as `dark`, `pt-BR` or `true`. No token looks like this.
_PLAIN_WORD = re.compile(r'"?[A-Za-z_-]{1,12}"?')


def is_credential_name(name: str) -> bool:
    return _CREDENTIAL_NAME.search(_words(name)) is not None


def renews_sign_in(name: str, new_value: str, *, was_supplied: bool) -> bool:
    """For a cookie or a stored item that a page of a signed-in crawl has set.

    A saved sign-in holds all that the browser had, a chosen language included, so being supplied is not enough.
    """
    if is_credential_name(name):
        return True
    if not was_supplied or _PREFERENCE_NAME.search(_words(name)):
        return False
    return _PLAIN_WORD.fullmatch(new_value) is None


def _words(name: str) -> str:
    return _CAMEL_CASE_BOUNDARY.sub(" ", name).lower()
