"""What could sign the crawl out or change something on a server: a control, a link, a form or a request."""

from collections.abc import Mapping

from render_crawler._model import unsafe_words as words
from render_crawler._model.records import Link
from render_crawler._model.unsafe_words import CAMEL_CASE_BOUNDARY, pattern
from render_crawler._policy.graphql import has_only_queries
from render_crawler._policy.unsafe_addresses import (
    READING_METHODS,
    acts_on_item,
    is_for_reading,
    may_be_article_or_action,
    names_action,
    names_update,
    shows_item,
    signs_out,
)
from render_crawler._urls.parts import path_of

READ_ONLY_REASON = "--read-only"

_METHOD_OVERRIDES = ("x-http-method-override", "x-http-method", "x-method-override")
# A slug with this many words is the title of an article.
_WORDS_IN_A_TITLE = 3

_DANGEROUS_CONTROL = pattern(
    rf"""
    (?<![^\W_])                             # a whole word, where `_` separates words too
    (
        {words.SIGN_OUT}
        | sair | esci                       # "sign out" in Portuguese and Italian
        | {words.DESTROY}
        | {words.END_A_CONTRACT}
        | trash
    )
    (?![^\W_])
    | {words.DESTROY_IN_OTHER_SCRIPTS}
    | выйти | ログアウト | 退出 | 登出 | 로그아웃       # "sign out" in Russian, Japanese, Chinese and Korean
    """
)
_SIGN_OUT_LABEL = pattern(
    rf"""
    \W*                                     # an icon or an arrow
    (se\s)?                                 # as in the French "se déconnecter"
    ({words.SIGN_OUT} | выйти | ログアウト | 退出登录 | 登出 | 로그아웃)
    (\W* | \s*\(.*\))                       # an icon, or the user's name in brackets
    """
)
# "Delete Ada" is a command, and "Remove deprecated flag" is a title. Only the address tells them apart.
_DESTRUCTIVE_LABEL = pattern(
    rf"""
    \W*
    (
        (permanently\s)? ({words.DESTROY} | {words.END_A_CONTRACT}) (\s\S+){{0,3}}
        | (\S+\s){{1,2}} (löschen|entfernen|verwijderen)       # the verb comes last in German and Dutch
        | \w{{0,8}} \s? ({words.DESTROY_IN_OTHER_SCRIPTS}) (\w{{0,2}} | \s\S+)
    )
    \W*
    """
)
# These are no titles.
_COMMAND_LABEL = pattern(
    rf"""
    \W*
    (
        (permanently\s)? ({words.DESTROY} | {words.END_A_CONTRACT} | {words.DESTROY_IN_OTHER_SCRIPTS})
        (\s (the\s)? {words.ITEM} | \s (this|these|my|selected|from) (\s\S+){{0,2}})?
        (\s (permanently|forever|now))?
        | (move \s to | empty) \s (the\s)? (trash|bin)
        | ({words.CLEAR}) \s ((the|my|your|all)\s)? (\w+\s)? ({words.CLEARABLE})
    )
    \W*
    """
)
# As in "Delete button does nothing".
_STATEMENT = pattern(r"\s(is|are|was|has|does|did|should|can|cannot|not|\w+n['\u2019]t|fails|crashes|broken)\b")
# A button says "Delete", where a manual says "DELETE", "delete" or "Delete()".
_BUTTON_LABEL = pattern(rf"\W* (?-i:(?=[A-Z][a-z])) ({words.DESTROY} | {words.CHANGE_AN_ITEM}) (\s\w+){{0,2}}")
_STATIC_FILE = pattern(r"\.(m?js|css|map|svg|png|jpe?g|gif|webp|avif|ico|woff2?|md|mdx|txt)$")


def is_dangerous_control(description: str) -> bool:
    """`description` is a control's label, with its id and classes."""
    return _DANGEROUS_CONTROL.search(CAMEL_CASE_BOUNDARY.sub(" ", description)) is not None


def is_sign_out_label(link_text: str) -> bool:
    return _SIGN_OUT_LABEL.fullmatch(link_text) is not None


def is_unsafe_link(link: Link) -> bool:
    """True if its markup or its words say that it changes something, which its address may not."""
    if link.unsafe:
        return True
    if _BUTTON_LABEL.fullmatch(link.text) and may_be_article_or_action(link.url):
        return True
    if _COMMAND_LABEL.fullmatch(link.text):
        return not _looks_like_article(link.url)
    if not _DESTRUCTIVE_LABEL.fullmatch(link.text) or _STATEMENT.search(link.text):
        return False
    return not _looks_like_article(link.url) and not shows_item(link.url)


def is_unsafe_form_address(url: str) -> bool:
    return signs_out(url) or names_action(url) or names_update(url)


def may_write(
    method: str, url: str, body: str | None, headers: Mapping[str, str] | None = None, *, strict: bool = True
) -> bool:
    """True unless the request is a plain read or a GraphQL query. `headers` have lower-case names.

    `strict` is for a request that a click or a call for data makes. Any other loads a file, whatever that is called.
    """
    overrides = [headers[name] for name in _METHOD_OVERRIDES if name in headers] if headers else []
    if any(override.upper() not in READING_METHODS for override in overrides):
        return True
    if method not in READING_METHODS and not (method == "POST" and body and has_only_queries(body)):
        return True
    if acts_on_item(url):
        return True
    if _STATIC_FILE.search(path_of(url)):
        return False
    return signs_out(url) or (strict and names_action(url))


def _looks_like_article(url: str) -> bool:
    if "?" in url:
        return False
    _folder, _, slug = path_of(url).rstrip("/").rpartition("/")
    return is_for_reading(url) or len(slug.split("-")) >= _WORDS_IN_A_TITLE
