"""Recognises the address of a sign-in page."""

import re
from urllib.parse import parse_qsl

from render_crawler._urls.parts import host_of, target_of

# Punctuation or a capital letter sets a word off, as in "wp-login.php" and "UserLogin" but not in "authors".
_SIGN_IN_WORD = re.compile(
    r"""
    (?: (?<![A-Za-z0-9]) | (?<=[a-z])(?=[A-Z]) )   # the start of a word
    (?i:
        (?:log|sign) [-_]? (?:in|on)
      | auth (?:orize|enticate)?
      | sso | saml2? | oauth2? | oidc
      | sessions?/new                              # the convention of Ruby on Rails
    )
    (?: (?![A-Za-z0-9]) | (?<=[a-z])(?=[A-Z]) )    # the end of a word
    """,
    re.VERBOSE,
)

# Parameters that choose the page, as in "/doku.php?do=login". Others, as in "/?from=login", only mention one.
_PAGE_PARAMETERS = frozenset("act action controller do mode module p page r route task title view".split())


def is_sign_in_page(url: str, *, coming_from: str | None = None) -> bool:
    """True if the host, the path, the hash route or a parameter that chooses the page says so.

    A host says nothing if the visitor is `coming_from` it, or a site at auth.example would be all sign-in pages.
    """
    host = host_of(url)
    stays_on_host = coming_from is not None and host_of(coming_from) == host
    if not stays_on_host and _SIGN_IN_WORD.search(host):
        return True
    document, _, hash_route = target_of(url).partition("#")
    return _names_sign_in(document) or _names_sign_in(hash_route)


def _names_sign_in(path_and_query: str) -> bool:
    path, _, query = path_and_query.partition("?")
    page_names = [value for name, value in parse_qsl(query) if name.lower() in _PAGE_PARAMETERS]
    return any(_SIGN_IN_WORD.search(name) for name in (path, *page_names))
