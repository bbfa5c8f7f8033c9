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
# Each route of an address costs a look at all that comes before it.
_MOST_ROUTES = 5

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
_NOUN = rf"(my[_-])? {words.ITEM}"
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
_CLEARS = pattern(
    rf"""
    ( ({words.CLEAR}) [/_-]? (all[_-])? ({words.CLEARABLE}) | ({words.CLEARABLE}) [/_-]? ({words.CLEAR}) ([_-]all)? )
    ({_PROGRAM})?
    """
)
_ITEM_ID = pattern(r"\d+ | [0-9a-f-]{16,}")
# An id, a ticket's key such as `APP-12`, a short commit hash, or an id with a slug.
_ITEM_NAME = pattern(rf"{_ITEM_ID.pattern} | [a-z]+-\d+ | [0-9a-f]{{7,}} | \d+-.+")
_DATE = pattern(r"/(19|20)\d\d (/\d\d){0,2} (?=/)")
_ID_PARAMETER = pattern(r"(.*[_-])? (ids?|[a-z]id|pk|key|uuid|token) (\[\])?")
_ACTION_PARAMETER = pattern(r"action2? | act | do | op | cmd | command | task | mode | method | func")
# Sites without rewritten addresses keep the route in one of these. A return address, as in `next`, is not run.
_ROUTE_PARAMETER = pattern(rf"[pqrs] | rt | _?route_? | _url | page | path | module | {_ACTION_PARAMETER.pattern}")
_ROUTE = pattern(r"[\w.|-]* (/[\w.|-]*)+")
# As in `account/address.delete`.
_METHOD_SEPARATOR = pattern(rf"[.|] (?=({words.DESTROY} | {words.CLEAR})$)")
_SEARCH_PAGE = pattern(r"/search\b")
_ADDS_TO_CART = pattern(r"add [_-]? to [_-]? (cart|basket|wishlist)")
# A site puts such a token into a link to keep other sites from triggering what the link does.
_FORGERY_TOKEN = pattern(r"_?(wp)?nonce | _?[cx]srf.* | _token | authenticity_token | sesskey | form_key")
_READING_SECTION = pattern(
    r"/(docs?|documentation|reference|manual|guides?|tutorials?|help|support|faq|kb|blog|articles?|news|tags?)/"
)
_MANAGING_SECTION = pattern(r"/(admin\w*|dashboard|manage|account|my)/")
# Only the first `/docs/` is tried, or an address full of them would take quadratic time.
_BELOW_DOCS = r"^(?>.*?/docs?/) (.+/)?"
_REFERENCE_SECTION = pattern(rf"/(documentation|reference|manual)/ | {_BELOW_DOCS} (api|cli|sql|commands)/")
# These end in the name of a method or a tag. `/docs/my-report/delete` is rather about somebody's document.
_NAMED_AFTER_A_WORD = pattern(rf"( {_BELOW_DOCS} [a-z][a-z.]* | /docs | /tags? ) / [a-z]+ /? $")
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
    if _is_dated_article(url):
        return False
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
    segments, parameters = _parts(url)
    if not segments or is_for_reading(url):
        return False
    if _clears(segments, parameters):
        return True
    is_file = "." in segments[-1]
    return any(map(_DESTRUCTIVE_NAME.fullmatch, segments[-1:] if is_file else segments))


def may_be_action(url: str) -> bool:
    """Also true for `/blog/my-post/delete`, and for an address with a token against forged requests."""
    segments, parameters = _parts(url)
    has_verb = any(_VERB.fullmatch(segment) and _DESTRUCTIVE_NAME.fullmatch(segment) for segment in segments[-2:])
    return (
        names_action(url)
        or (has_verb and not _is_about_a_word(url))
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


def may_be_article_or_action(url: str) -> bool:
    """True for such as `/docs/report/delete` and `/news/2024/publish`, where only the words of the link can tell."""
    segments, _parameters = _parts(url)
    if not segments or not _VERB.fullmatch(segments[-1]) or _REFERENCE_SECTION.search(target_of(url)):
        return False
    return _is_about_a_word(url) or _is_dated_article(url)


def shows_item(url: str) -> bool:
    """True for such as `/issues/42`, where an item is usually read."""
    segments, parameters = _parts(url)
    if len(segments) < 2 or any(_ID_PARAMETER.fullmatch(_snake_case(name)) for name, _value in parameters):
        return False
    return _ITEM_NAME.fullmatch(segments[-1]) is not None


def _is_about_a_word(url: str) -> bool:
    """True for the page of a method in a manual, or of a tag."""
    target = target_of(url)
    if "?" in target or _MANAGING_SECTION.search(target):
        return False
    return bool(_REFERENCE_SECTION.search(target) or _NAMED_AFTER_A_WORD.search(target))


def _is_dated_article(url: str) -> bool:
    """True for `/news/2024/ban`. An item may have the number 2024 too, so "delete" gets no benefit of the doubt."""
    target = target_of(url)
    if "?" in target or not is_for_reading(url) or _MANAGING_SECTION.search(target):
        return False
    date = _DATE.search(target)
    slug = target[date.end() :].strip("/") if date else ""
    return bool(_VERB.fullmatch(slug)) and not _DESTRUCTIVE_NAME.fullmatch(slug)


def _clears(segments: list[str], parameters: list[tuple[str, str]]) -> bool:
    """True for `/clear-cache`, `/cart/clear` and `/cart?action=clear`."""
    program, _, _extension = segments[-1].partition(".")
    commands = [f"{program}/{value}" for name, value in parameters if _ACTION_PARAMETER.fullmatch(name)]
    return any(map(_CLEARS.fullmatch, [segments[-1], "/".join(segments[-2:]), *commands]))


def _is_command(name: str, value: str) -> bool:
    if name == "_method":
        return value.upper() not in READING_METHODS
    if name == "query":
        return has_mutation(value)
    if _ACTION_PARAMETER.fullmatch(name):
        command = _snake_case(value).rpartition(".")[2]
        return any(kind.fullmatch(command) for kind in (_BEGINS_WITH_VERB, _DESTRUCTIVE_NAME, _CLEARS))
    # A filter is taken off with such as `remove_filter=color`.
    return any(kind.fullmatch(name) for kind in (_ADDS_TO_CART, _DESTRUCTIVE_NAME, _CLEARS)) and "filter" not in name


def _parts(url: str) -> tuple[list[str], list[tuple[str, str]]]:
    """The segments of the path and of any route, and the parameters of both."""
    segments: list[str] = []
    parameters: list[tuple[str, str]] = []
    for part in target_of(url).split("#", _MOST_ROUTES):
        path, _, query = part.partition("?")
        own_parameters = parse_qsl(query, keep_blank_values=True)
        segments += _segments_of(unquote(path))
        route = _route_in(own_parameters)
        # In `/search?q=a/b` and `/delete.php?path=a/b`, the path says what is done.
        if route and not _SEARCH_PAGE.search(path) and not any(map(_names_a_change, segments)):
            segments += _segments_of(route)
        parameters += own_parameters
    return segments, parameters


def _segments_of(path: str) -> list[str]:
    return [_snake_case(segment) for segment in _SEGMENT_SEPARATOR.split(path) if segment]


def _names_a_change(segment: str) -> bool:
    return any(kind.fullmatch(segment) for kind in (_VERB, _DESTRUCTIVE_NAME, _UPDATING_SEGMENT, _CLEARS))


def _route_in(parameters: list[tuple[str, str]]) -> str:
    """The route in `?r=user/view` or `?/user/view`, or else an empty string."""
    for name, value in parameters:
        route = value if _ROUTE_PARAMETER.fullmatch(name) else name
        if _ROUTE.fullmatch(route):
            return _METHOD_SEPARATOR.sub("/", route)
    return ""


def _snake_case(name: str) -> str:
    return CAMEL_CASE_BOUNDARY.sub("_", name)
