"""What could sign the crawl out or change something on a server."""

import json
import re
from urllib.parse import unquote

from render_crawler._urls.parts import target_of

_READING_METHODS = ("GET", "HEAD", "OPTIONS")

# These two are parts of the verbose patterns below.
_SIGN_OUT_WORDS = r"""
    (log|sign) [\s_-]? (out|off)
    | end [_-]? session
    | abmelden | ausloggen                  # German
    | d[ée]connexion | d[ée]connecter       # French
    | cerrar [\s_-] sesi[oó]n               # Spanish
    | uitloggen                             # Dutch
    | wyloguj                               # Polish
"""
_DESTRUCTIVE_WORDS = r"""
    delete | remove | destroy | erase | purge | trash | revoke | deactivate | unsubscribe
    | cancel \s (my\s)? (account|order|subscription|plan)
    | close \s (my\s)? account
    | löschen | entfernen                   # German
    | supprimer                             # French
    | eliminar | borrar                     # Spanish
    | elimina                               # Italian
    | excluir                               # Portuguese
    | verwijderen                           # Dutch
"""

_DANGEROUS_CONTROL = re.compile(
    rf"""
    (?<![^\W_])                             # a whole word, where `_` separates words too
    (
        {_SIGN_OUT_WORDS}
        | sair | esci                       # "sign out" in Portuguese and Italian
        | {_DESTRUCTIVE_WORDS}
    )
    (?![^\W_])
    # "Sign out" and "delete" in other scripts, some of which have no word boundaries to look for.
    | выйти | удалить                       # Russian
    | ログアウト | 削除                     # Japanese
    | 退出 | 登出 | 删除 | 刪除             # Chinese
    | 로그아웃 | 삭제                       # Korean
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SIGN_OUT_LABEL = re.compile(
    rf"""
    \W*                                     # an icon or an arrow
    (se\s)?                                 # as in the French "se déconnecter"
    ({_SIGN_OUT_WORDS} | выйти | ログアウト | 退出登录 | 登出 | 로그아웃)
    (\W* | \s*\(.*\))                       # an icon, or the user's name in brackets
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A whole segment or value only: /blog/how-to-log-out is an article.
_SIGN_OUT_URL = re.compile(
    rf"""
    [/=?&]
    ((user|account|auth|customer|do) [_-]?)?
    ({_SIGN_OUT_WORDS})
    (\.\w+)?                                # a file extension
    (?= $ | [/?&\#;=])
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Also a whole segment or value only.
_DESTRUCTIVE_URL = re.compile(r"[/=](delete|remove|destroy|unsubscribe)(?=$|[/?&#;])", re.IGNORECASE)
# The place between the words of `deleteButton`.
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")
_GRAPHQL_QUERY_START = re.compile(
    r"""
    (\s | \#[^\n]*\n)*                      # blank space and comments
    (query\b | fragment\b | \{)             # a query may leave out its keyword
    """,
    re.VERBOSE,
)
_GRAPHQL_MUTATION = re.compile(r"\bmutation\b")


def is_dangerous_control(description: str) -> bool:
    """`description` is a control's label, with its id and classes."""
    words = _CAMEL_CASE_BOUNDARY.sub(" ", description)
    return _DANGEROUS_CONTROL.search(words) is not None


def signs_out(url: str) -> bool:
    return _SIGN_OUT_URL.search(unquote(target_of(url))) is not None


def is_sign_out_label(link_text: str) -> bool:
    return _SIGN_OUT_LABEL.fullmatch(link_text) is not None


def may_write(method: str, url: str, body: str | None) -> bool:
    """True unless the request is a plain read or a GraphQL query."""
    if method in _READING_METHODS:
        return signs_out(url) or _DESTRUCTIVE_URL.search(target_of(url)) is not None
    if method == "POST" and body:
        return not _has_only_graphql_queries(body)
    return True


def _has_only_graphql_queries(body: str) -> bool:
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        # The type application/graphql has the query as the whole body.
        return _is_graphql_query(body)
    operations = parsed if isinstance(parsed, list) else [parsed]
    return bool(operations) and all(map(_is_query_operation, operations))


def _is_query_operation(operation: object) -> bool:
    if not isinstance(operation, dict):
        return False
    query = operation.get("query")
    return isinstance(query, str) and _is_graphql_query(query)


def _is_graphql_query(text: str) -> bool:
    return _GRAPHQL_QUERY_START.match(text) is not None and not _GRAPHQL_MUTATION.search(text)
