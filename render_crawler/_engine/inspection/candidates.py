"""Chooses the requests to fail, the likeliest first, and names them."""

import json
import re
from collections.abc import Iterable

from render_crawler._browser.replay.recording import Exchange
from render_crawler._extract.reported_urls import reported_url
from render_crawler._model.inspection import FailureKind, RequestName
from render_crawler._policy.request_rules import DATA_TYPES, PageRequest, ResourceType
from render_crawler._urls.domains import same_domain
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import split_login

_OPERATION_NAME = re.compile(r"\b(?:query|mutation)\s{1,20}(?P<name>\w{1,100})")


def candidates_among(exchanges: Iterable[Exchange], page_url: str) -> list[Exchange]:
    """Data comes before scripts, and the site's own before a third party's. Otherwise the page's order holds."""
    candidates = [exchange for exchange in exchanges if _is_data(exchange) or _is_script(exchange)]
    return sorted(candidates, key=lambda one: (not same_domain(one.request.url, page_url), not _is_data(one)))


def failure_kinds_for(exchange: Exchange) -> tuple[FailureKind, ...]:
    """A page cannot tell why a script did not load."""
    return tuple(FailureKind) if _is_data(exchange) else (FailureKind.NO_ANSWER,)


def name_of(request: PageRequest, identity: Identity) -> RequestName:
    url, _login = split_login(request.url)
    return RequestName(reported_url(url, identity), request.method, _operation_in(request.body or ""))


def _is_data(exchange: Exchange) -> bool:
    return exchange.request.content_kind in DATA_TYPES and exchange.request.method != "OPTIONS"


def _is_script(exchange: Exchange) -> bool:
    if exchange.request.resource_type == ResourceType.OTHER:
        # The code of a worker has this type, and so has an icon.
        return not exchange.request.headers.get("accept", "").startswith("image/")
    return exchange.request.resource_type == ResourceType.SCRIPT


def _operation_in(body: str) -> str | None:
    try:
        operation = json.loads(body)
    except (ValueError, RecursionError):
        return None
    if not isinstance(operation, dict):
        return None
    if isinstance(name := operation.get("operationName"), str):
        return name[:100]
    named = _OPERATION_NAME.search(str(operation.get("query", "")))
    return named["name"] if named else None
