"""A page's data requests that got no answer, a server error or "not found"."""

import math
import time
from http import HTTPStatus
from typing import NamedTuple

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.network.net_errors import REFUSED_AS_PRIVATE, REFUSED_BY_US, failure_of_net_error
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.observers.observer import RequestObserver
from render_crawler._model.limits import REPORTED_PER_PAGE
from render_crawler._policy.request_rules import ResourceType, is_image_download
from render_crawler._policy.retries import is_shortage

_DATA_REQUESTS = (ResourceType.XHR, ResourceType.FETCH)
# With these a page asks whether something is there, and expects "no" for an answer too.
_ASKING_METHODS = ("HEAD", "OPTIONS")
_MISSING_STATUSES = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
# A younger request was merely under way when the page was read.
_OVERDUE_SECONDS = 2.0


class _Request(NamedTuple):
    """A request with the same of these is another try."""

    method: str
    url: str
    body: str


class _Open(NamedTuple):
    request: _Request
    began: float


class FailedRequests(RequestObserver[dict[str, str]]):
    """The result says what became of each, by its URL."""

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._open_by_request_id: dict[str, _Open] = {}
        self._troubles: dict[_Request, str] = {}

    def result(self) -> dict[str, str]:
        return {request.url: trouble for request, trouble in self._troubles.items()}

    def overdue(self) -> dict[str, str]:
        """Those that still wait. A long poll does so by design, so this counts only for a page that was given up on."""
        latest_start = time.monotonic() - _OVERDUE_SECONDS
        waiting = [request.url for request, began in self._open_by_request_id.values() if began <= latest_start]
        return dict.fromkeys(waiting[:REPORTED_PER_PAGE], "no answer in time")

    def _on_request(self, event: Json) -> None:
        sent = event["request"]
        if event.get("type") not in _DATA_REQUESTS or sent["method"] in _ASKING_METHODS:
            return
        if sent["url"].startswith("http") and not is_image_download(sent["headers"]):
            request = _Request(sent["method"], sent["url"], sent.get("postData", ""))
            # After a redirect, the page's code still holds the first address.
            self._open_by_request_id.setdefault(event["requestId"], _Open(request, time.monotonic()))

    def _on_response(self, event: Json) -> None:
        request = self._close(event)
        status = event["response"]["status"]
        if request and _is_failure(status):
            self._report(request, f"status {status}")
        elif request:
            # The page may have tried again by itself.
            self._troubles.pop(request, None)

    def _on_raw_response(self, event: Json) -> None:
        """An error page seldom has CORS headers, so for another origin only this event tells its status."""
        if _is_failure(event["statusCode"]) and (request := self._close(event)):
            self._report(request, f"status {event['statusCode']}")

    def _on_failure(self, event: Json) -> None:
        if event.get("corsErrorStatus"):
            # It had an answer, whose status may be told only after this event. It is never overdue.
            if waiting := self._open_by_request_id.get(event["requestId"]):
                self._open_by_request_id[event["requestId"]] = waiting._replace(began=math.inf)
            return
        request = self._close(event)
        if request is None or event.get("canceled") or event.get("blockedReason"):
            return
        failure = failure_of_net_error(event["errorText"])
        if not event["errorText"].startswith((REFUSED_BY_US, REFUSED_AS_PRIVATE)) and not is_shortage(failure):
            self._report(request, f"no answer: {failure.detail}")

    def _close(self, event: Json) -> _Request | None:
        waiting = self._open_by_request_id.pop(event["requestId"], None)
        return waiting.request if waiting else None

    def _report(self, request: _Request, trouble: str) -> None:
        if len(self._troubles) < REPORTED_PER_PAGE:
            self._troubles.setdefault(request, trouble)


def _is_failure(status: int) -> bool:
    return status in _MISSING_STATUSES or status >= HTTPStatus.INTERNAL_SERVER_ERROR
