"""Replaces the user's secrets wherever a page or a server has repeated them."""

import hashlib
import html
import json
import os
from collections.abc import Iterable
from urllib.parse import quote, quote_plus, unquote

from msgspec.structs import replace

from render_crawler._model.exchanges import HttpExchange
from render_crawler._model.settings import Settings
from render_crawler._model.visitor_state import VisitorState
from render_crawler._policy.renewals import has_sign_in
from render_crawler._policy.secret_values import secrets_in_exchange, secrets_in_state, supplied_names, supplied_secrets
from render_crawler._urls.parts import origin_of

MASKED = "a secret in it is masked"
# A shorter one occurs by chance in every script.
_SHORTEST_SECRET = 6
# Some sites renew a cookie with each answer, and each secret costs one search of every body.
_MOST_RENEWALS = 100
_MARK = "MASKED"
_SALT_BYTES = 16


class Mask:
    """Holds the secrets that one page may show. It never changes, so any thread may use it."""

    def __init__(self, secrets: Iterable[str], salt: bytes) -> None:
        by_spelling = {spelling: _stand_in(secret, salt) for secret in secrets for spelling in _spellings(secret)}
        # One secret may be part of another.
        self._replacements = sorted(by_spelling.items(), key=lambda pair: -len(pair[0]))

    def text(self, text: str) -> str:
        return self._bytes(text.encode(errors="replace")).decode(errors="replace") if self._replacements else text

    def exchange(self, exchange: HttpExchange) -> HttpExchange:
        if not self._replacements:
            return exchange
        return replace(
            exchange,
            url=self.text(exchange.url),
            request_headers={name: self.text(value) for name, value in exchange.request_headers.items()},
            request_body=self._bytes(exchange.request_body),
            headers=tuple((name, self.text(value)) for name, value in exchange.headers),
            body=exchange.body and self._bytes(exchange.body),
            problem=exchange.problem and self.text(exchange.problem),
            captured_as=exchange.captured_as and self.text(exchange.captured_as),
        )

    def _bytes(self, content: bytes) -> bytes:
        for spelling, stand_in in self._replacements:
            content = content.replace(spelling, stand_in)
        return content


class SecretMasks:
    """Knows what was supplied, and learns its renewals."""

    def __init__(self, settings: Settings, proxy_addresses: Iterable[str]) -> None:
        self._start_origins = " ".join({origin_of(seed) for seed in settings.seeds})
        self._supplied = self._maskable(supplied_secrets(settings, proxy_addresses))
        self._supplied_names = supplied_names(settings)
        self._signed_in = has_sign_in(settings)
        # From oldest to newest.
        self._renewals: dict[str, None] = {}
        # Without it, a guess at a password could be checked against its stand-in.
        self._salt = os.urandom(_SALT_BYTES)

    def learn(self, state: VisitorState, exchanges: Iterable[HttpExchange] = ()) -> set[str]:
        """Returns the renewals that these hold."""
        if not self._signed_in:
            return set()
        found = set(secrets_in_state(state, self._supplied_names))
        for exchange in exchanges:
            found.update(secrets_in_exchange(exchange, self._supplied_names))
        renewals = self._maskable(found) - self._supplied
        older = [secret for secret in self._renewals if secret not in renewals]
        self._renewals = dict.fromkeys([*older, *renewals][-_MOST_RENEWALS:])
        return renewals

    def for_page(self, state: VisitorState, exchanges: Iterable[HttpExchange]) -> Mask:
        own = self.learn(state, exchanges)
        return Mask(self._supplied | own | self._renewals.keys(), self._salt)

    def _maskable(self, secrets: Iterable[str]) -> set[str]:
        """A part of the site's own name, as in `-H 'X-Stage: preview'`, is no secret, and is in every URL."""
        return {secret for secret in secrets if len(secret) >= _SHORTEST_SECRET and secret not in self._start_origins}


def shows_mask(original: HttpExchange, masked: HttpExchange) -> bool:
    """Headers do not count, since those that hold secrets are never written."""
    return (original.url, original.request_body, original.body) != (masked.url, masked.request_body, masked.body)


def _spellings(secret: str) -> set[bytes]:
    """As it stands, in a URL, in JSON and in HTML."""
    spellings = set()
    for text in (secret, unquote(secret)):
        raw = text.encode(errors="replace")
        in_json = json.dumps(text)[1:-1]
        escaped = (quote(raw), quote(raw, safe=""), quote_plus(raw), in_json, in_json.replace("/", "\\/"))
        spellings |= {raw, html.escape(raw.decode()).encode(), *(each.encode() for each in escaped)}
    return {spelling for spelling in spellings if len(spelling) >= _SHORTEST_SECRET}


def _stand_in(secret: str, salt: bytes) -> bytes:
    """As long as the secret, for formats that state lengths, and its own, so that two URLs do not become one."""
    raw = secret.encode(errors="replace")
    return (_MARK + hashlib.shake_128(salt + raw).hexdigest(len(raw))).encode()[: len(raw)]
