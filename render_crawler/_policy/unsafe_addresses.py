"""What an address says about the effect of requesting it.

A word such as "delete" also occurs in the addresses of articles, scripts and icons. So there are three degrees of
suspicion, each of which includes the one before: `acts_on_item`, `names_action` and `may_be_action`.
"""

import re
from urllib.parse import parse_qsl, unquote

from render_crawler._model import unsafe_words as words
from render_crawler._model.unsafe_words import CAMEL_CASE_BOUNDARY, pattern
from render_crawler._policy.graphql import has_mutation
from render_crawler._urls.parts import target_of

READING_METHODS = ("GET", "HEAD", "OPTIONS")

# A whole segment or value only: /blog/how-to-log-out is an article.
_SIGN_OUT_URL = pattern(
    rf"""
    [/=?&\#]
    ((user|account|auth|customer|do) [_-]?)?
    ({words.SIGN_OUT})
    (\.\w+)?                                # a file extension
    (?= $ | [/?&\#;=])
    """
)
_NOUN = r"(my[_-])? (account|user|member|item|post|comment|file|order|product|record|entry|row|all|selected)s?"
_PROGRAM = r"\.(php|aspx?|ashx|jsp|do|action|cgi|pl|cfm)"
# `remove-stains` is the slug of an article, while `remove_stains` and `remove-item` are names in a program.
_DESTRUCTIVE_NAME = pattern(
    rf"""
    (
        ([a-z]+_ | (bulk|do|{_NOUN})-)? ({words.DESTROY}) (_[a-z]+ | [_-]from[_-][a-z]+ | -?{_NOUN})?
        | {words.END_A_CONTRACT}
    )
    ({_PROGRAM})?
    """
)
_VERB = pattern(rf"({words.DESTROY} | {words.CHANGE_AN_ITEM}) ({_PROGRAM} | \.json)?")
_BEGINS_WITH_VERB = pattern(rf"(bulk[_-]?)? ({words.DESTROY} | {words.CHANGE_AN_ITEM}) ([_-].* | {_NOUN})?")
_ITEM_ID = pattern(r"\d+ | [0-9a-f-]{16,}")
_ID_PARAMETER = pattern(r"(.*[_-])? (ids?|[a-z]id|pk|key|uuid|token) (\[\])?")
_ACTION_PARAMETER = pattern(r"action2? | act | do | op | cmd | command | task | mode | method | func")
_ADDS_TO_CART = pattern(r"add [_-]? to [_-]? (cart|basket|wishlist)")
# A site puts such a token into a link to keep other sites from triggering what the link does.
_FORGERY_TOKEN = pattern(r"_?(wp)?nonce | _?[cx]srf.* | _token | authenticity_token | sesskey | form_key")
_READING_SECTION = pattern(
    r"/(docs?|documentation|reference|manual|guides?|tutorials?|help|support|faq|kb|blog|articles?|news|tags?)/"
)
_SEGMENT_SEPARATOR = re.compile(r"[/#!;]+")
_UPDATING_SEGMENT = pattern(
    rf"""
    ( add | create | save | update | subscribe | register | sign[_-]?up | buy | checkout | {words.CHANGE_AN_ITEM} )
    ({_PROGRAM})?
    """
)


def signs_out(url: str) -> bool:
    return _SIGN_OUT_URL.search(unquote(target_of(url))) is not None


def acts_on_item(url: str) -> bool:
    """True for such as `/users/1/delete` and `?action=trash`, which hardly ever name something to read."""
    segments, parameters = _parts(url)
    if any(_is_command(name, value) for name, value in parameters):
        return True
    query_names_item = any(_ID_PARAMETER.fullmatch(_snake_case(name)) for name, _value in parameters)
    for index, segment in enumerate(segments):
        is_verb = _VERB.fullmatch(segment) is not None
        if not is_verb and not _DESTRUCTIVE_NAME.fullmatch(segment):
            continue
        is_last = index == len(segments) - 1
        if is_last and (query_names_item or (is_verb and index > 0 and _ITEM_ID.fullmatch(segments[index - 1]))):
            return True
        if index == len(segments) - 2 and _ITEM_ID.fullmatch(segments[-1]):
            return True
    return False


def names_action(url: str) -> bool:
    """Also true for such as `/account/delete`, but not for `/docs/api/delete` or `/delete/index.js`."""
    if acts_on_item(url):
        return True
    segments, _parameters = _parts(url)
    if not segments or is_for_reading(url):
        return False
    is_file = "." in segments[-1]
    return any(map(_DESTRUCTIVE_NAME.fullmatch, segments[-1:] if is_file else segments))


def may_be_action(url: str) -> bool:
    """Also true for `/blog/my-post/delete`, and for an address with a token against forged requests."""
    segments, parameters = _parts(url)
    return (
        names_action(url)
        or any(_VERB.fullmatch(segment) and _DESTRUCTIVE_NAME.fullmatch(segment) for segment in segments[-2:])
        or any(_FORGERY_TOKEN.fullmatch(name) for name, _value in parameters)
    )


def names_update(url: str) -> bool:
    """True for such as `/cart/add`. A link there may lead to a form, but a form that leads there changes something."""
    segments, parameters = _parts(url)
    commands = [value for name, value in parameters if _ACTION_PARAMETER.fullmatch(name)]
    return any(map(_UPDATING_SEGMENT.fullmatch, [*segments[-1:], *commands]))


def is_for_reading(url: str) -> bool:
    """True for an address in a site's manual, blog or the like."""
    path, _, _query = target_of(url).partition("?")
    return _READING_SECTION.search(path) is not None


def _is_command(name: str, value: str) -> bool:
    if name == "_method":
        return value.upper() not in READING_METHODS
    if name == "query":
        return has_mutation(value)
    if _ACTION_PARAMETER.fullmatch(name):
        command = _snake_case(value).rpartition(".")[2]
        return bool(_BEGINS_WITH_VERB.fullmatch(command) or _DESTRUCTIVE_NAME.fullmatch(command))
    # A filter is taken off with such as `remove_filter=color`.
    return bool(_ADDS_TO_CART.fullmatch(name) or _DESTRUCTIVE_NAME.fullmatch(name)) and "filter" not in name


def _parts(url: str) -> tuple[list[str], list[tuple[str, str]]]:
    """The segments of the path and of any route, and the parameters of both."""
    segments: list[str] = []
    parameters: list[tuple[str, str]] = []
    for part in target_of(url).split("#"):
        path, _, query = part.partition("?")
        segments += [_snake_case(segment) for segment in _SEGMENT_SEPARATOR.split(unquote(path)) if segment]
        parameters += parse_qsl(query, keep_blank_values=True)
    return segments, parameters


def _snake_case(name: str) -> str:
    return CAMEL_CASE_BOUNDARY.sub("_", name)
