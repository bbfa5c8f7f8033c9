"""Finds the values that would let their reader act as the user: in what was supplied, and in its renewals.

A saved sign-in holds all that the browser had. Masking a language or a path wherever it occurs would ruin the pages.
"""

import base64
import json
import re
from collections.abc import Collection, Iterable, Iterator
from urllib.parse import unquote, urlsplit

from render_crawler._model.cookie import Cookie
from render_crawler._model.exchanges import ExchangeKind, HttpExchange
from render_crawler._model.redaction import may_name_a_secret
from render_crawler._model.settings import Settings
from render_crawler._model.visitor_state import VisitorState
from render_crawler._policy.renewals import renews_sign_in
from render_crawler._policy.secrets import login_among

_HARMLESS_HEADER = re.compile(
    r"accept(-.*)?|cache-control|content-type|dnt|from|host|origin|pragma|referer|sec-.*|user-agent|x-requested-with"
)
# An address, a date or a time.
_HARMLESS_VALUE = re.compile(r"(?:https?:)?/.*|\d{4}-\d\d-\d\d.*|1\d{9}(?:\d{3})?", re.DOTALL)
_KEY_OF_A_TOKEN = re.compile(r"(?:token|secret|passw(?:or)?d|jwt|api.?key|session.?(?:id)?)$", re.IGNORECASE)
_TOKEN_SHAPE = re.compile(r"(?=\D*\d)(?=[^A-Za-z]*[A-Za-z])[\w.~+/=-]{16,}")
# A larger item is an app's cache, whose ids have the shape of tokens too.
_LARGEST_ITEM_OF_TOKENS = 20_000
_ISSUED_TOKEN = re.compile(rb'"(?:(?:access|refresh|id|auth|session)_?token|jwt)"\s*:\s*"([^"\\]{8,8000})"', re.I)


def supplied_secrets(settings: Settings, proxy_addresses: Iterable[str]) -> Iterator[str]:
    for name, value in settings.supplied_headers:
        yield from _of_supplied_header(name, value)
    for login in settings.logins.values():
        yield from _of_login(login)
    for proxy in map(urlsplit, proxy_addresses):
        if proxy.username:
            yield from _of_login(f"{unquote(proxy.username)}:{unquote(proxy.password or '')}")
    names = supplied_names(settings)
    saved = settings.state
    yield from secrets_in_state(VisitorState(saved.cookies), names)
    for storage in saved.storage_by_origin.values():
        yield from secrets_in_state(VisitorState(storage=storage), names)


def supplied_names(settings: Settings) -> set[str]:
    """Of the cookies, the stored items and the databases."""
    saved = settings.state
    names = {cookie.name for cookie in saved.cookies}
    for items in (*saved.local_storage.values(), *saved.databases.values()):
        names.update(items)
    for header_name, value in settings.supplied_headers:
        if header_name == "cookie":
            names.update(cookie.name for cookie in _cookies_in(value))
    return names


def secrets_in_state(state: VisitorState, supplied: Collection[str]) -> Iterator[str]:
    """`supplied` comes from `supplied_names`."""
    yield from _of_cookies(state.cookies, supplied)
    for items in (state.storage.local, state.storage.session, state.storage.databases):
        for name, value in items.items():
            yield from _of_item(name, value, was_supplied=name in supplied, http_only=False)


def secrets_in_exchange(exchange: HttpExchange, supplied: Collection[str]) -> Iterator[str]:
    """A page may renew its sign-in twice, or keep a token only in memory. Its state shows neither."""
    for name, value in exchange.request_headers.items():
        if name == "cookie":
            yield from _of_cookies(_cookies_in(value), supplied)
        elif name == "authorization" or _KEY_OF_A_TOKEN.search(name):
            yield from _of_credentials(value)
    for name, value in exchange.headers:
        if name.lower() == "set-cookie":
            yield from _of_cookies(_cookies_in(value)[:1], supplied)
    if exchange.kind is ExchangeKind.DATA and exchange.body:
        yield from (token.decode(errors="replace") for token in _ISSUED_TOKEN.findall(exchange.body))


def _of_supplied_header(name: str, value: str) -> Iterator[str]:
    if name == "cookie":
        cookies = _cookies_in(value)
        yield from _of_cookies(cookies, {cookie.name for cookie in cookies})
    elif may_name_a_secret(name):
        yield from _of_credentials(value)
    elif not _HARMLESS_HEADER.fullmatch(name):
        yield value


def _of_credentials(header_value: str) -> Iterator[str]:
    """Without a scheme such as `Bearer`."""
    _scheme, _, credentials = header_value.partition(" ")
    yield credentials or header_value
    if login := login_among({"Authorization": header_value}):
        yield from _of_login(":".join(login))


def _of_login(login: str) -> Iterator[str]:
    """Some services take a token as the user name, and no password."""
    user, _, password = login.partition(":")
    yield password or user
    yield base64.b64encode(f"{user}:{password}".encode()).decode()


def _cookies_in(header_value: str) -> list[Cookie]:
    pairs = (pair.partition("=") for pair in header_value.split(";"))
    return [Cookie(name.strip(), value.strip(), domain="") for name, _, value in pairs]


def _of_cookies(cookies: Iterable[Cookie], supplied: Collection[str]) -> Iterator[str]:
    for cookie in cookies:
        yield from _of_item(cookie.name, cookie.value, was_supplied=cookie.name in supplied, http_only=cookie.http_only)


def _of_item(name: str, value: str, *, was_supplied: bool, http_only: bool) -> Iterator[str]:
    if not renews_sign_in(name, value, was_supplied=was_supplied, http_only=http_only):
        return
    decoded = unquote(value)
    if (parsed := _as_json(value) or _as_json(decoded)) is not None:
        yield from _of_json(parsed, judges_by_shape=len(value) <= _LARGEST_ITEM_OF_TOKENS)
    elif http_only or may_name_a_secret(name) or not _HARMLESS_VALUE.fullmatch(decoded.strip('"')):
        yield value.strip('"')


def _of_json(parsed: object, *, judges_by_shape: bool) -> Iterator[str]:
    unread: list[tuple[str, object]] = [("", parsed)]
    while unread:
        key, value = unread.pop()
        if isinstance(value, dict):
            unread += value.items()
            unread += _named_text(value)
        elif isinstance(value, list):
            unread += [(key, item) for item in value]
        elif isinstance(value, str) and (nested := _as_json(value)) is not None:
            unread.append((key, nested))
        elif isinstance(value, str) and (_KEY_OF_A_TOKEN.search(key) or (judges_by_shape and _is_token(value))):
            yield value


def _named_text(saved: dict[str, object]) -> list[tuple[str, object]]:
    """For the forms in which Playwright saves a record of a database, and a property of an object."""
    name = saved.get("key") or saved.get("k")
    text = saved.get("value") or saved.get("v")
    return [(name, text)] if isinstance(name, str) and isinstance(text, str) else []


def _is_token(value: str) -> bool:
    return bool(_TOKEN_SHAPE.fullmatch(value)) and not _HARMLESS_VALUE.fullmatch(value)


def _as_json(text: str) -> object:
    """None unless it is an object or an array."""
    if not text.startswith(("{", "[")):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
