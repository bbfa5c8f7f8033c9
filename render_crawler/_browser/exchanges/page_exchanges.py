"""The exchanges of one page while it loads, within the limits."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from render_crawler._model.exchanges import HttpExchange
from render_crawler._model.limits import BODY_BYTES, EXCHANGE_BYTES_PER_PAGE, EXCHANGES_PER_PAGE
from render_crawler._policy.kept_bodies import PAGE_TOO_LARGE, TOO_LARGE, TOO_MANY


class PageExchanges:
    """Each has an id, which is the browser's for its request. An id that was never added is ignored."""

    def __init__(self, capture_patterns: Iterable[re.Pattern[str]]) -> None:
        self._capture_patterns = tuple(capture_patterns)
        # True once we work the page's fragments or controls. What it then requests may belong to other pages.
        self.is_being_explored = False
        self._by_id: dict[str, HttpExchange] = {}
        # The first request beyond the limit that --capture matches, and the first that it does not.
        self._first_beyond_limit: dict[bool, HttpExchange] = {}
        self._bytes_left = EXCHANGE_BYTES_PER_PAGE

    def is_captured(self, url: str) -> bool:
        """For a data request."""
        return not self.is_being_explored and any(pattern.search(url) for pattern in self._capture_patterns)

    def add(self, request_id: str, exchange: HttpExchange) -> None:
        if len(self._by_id) < EXCHANGES_PER_PAGE:
            self._by_id[request_id] = exchange
        else:
            self._first_beyond_limit.setdefault(exchange.captured_as is not None, replace(exchange, problem=TOO_MANY))

    def get(self, request_id: str) -> HttpExchange | None:
        return self._by_id.get(request_id)

    def remove(self, request_id: str) -> None:
        self._by_id.pop(request_id, None)

    def change(self, request_id: str, **fields: Any) -> None:
        if exchange := self._by_id.get(request_id):
            self._by_id[request_id] = replace(exchange, **fields)

    def set_body(self, request_id: str, body: bytes, problem: str | None = None) -> None:
        if len(body) > BODY_BYTES:
            self.change(request_id, problem=TOO_LARGE)
        elif len(body) > self._bytes_left:
            self.change(request_id, problem=PAGE_TOO_LARGE)
        else:
            self._bytes_left -= len(body)
            self.change(request_id, body=body, problem=problem)

    def all(self) -> tuple[HttpExchange, ...]:
        """In the order of their requests."""
        return (*self._by_id.values(), *self._first_beyond_limit.values())
