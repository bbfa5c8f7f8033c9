"""A page's data requests that got no answer, a server error or "not found"."""

import time
from http import HTTPStatus
from typing import NamedTuple

from render_crawler._browser.cdp.protocol import EventListener, Json
from render_crawler._browser.network.net_errors import REFUSED_AS_PRIVATE, REFUSED_BY_US, failure_of_net_error
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.observers.observer import Observer
from render_crawler._extract.reported_urls import reported_url
from render_crawler._model.limits import REPORTED_PER_PAGE
from render_crawler._policy.request_rules import ResourceType, is_image_download
from render_crawler._policy.retries import is_shortage

_DATA_REQUESTS = (ResourceType.XHR, ResourceType.FETCH)
# With these a page asks whether something is there, and expects "no" for an answer too.
_ASKING_METHODS = ("HEAD", "OPTIONS")
_MISSING_STATUSES = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
# A younger request was merely under way when the page was read.
_OVERDUE_SECONDS = 2.0


class _Open(NamedTuple):
    url: str
    began: float


class FailedRequests(Observer[dict[str, str]]):
    """The result says what became of each, by its URL."""

    def listeners(self) -> dict[str, EventListener]:
        return {
            "Network.requestWillBeSent": self._on_request,
            "Network.responseReceived": self._on_response,
            "Network.responseReceivedExtraInfo": self._on_raw_response,
            "Network.loadingFailed": self._on_failure,
        }

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._open_by_request_id: dict[str, _Open] = {}
        self._trouble_by_url: dict[str, str] = {}

    def result(self) -> dict[str, str]:
        return dict(self._trouble_by_url)

    def overdue(self) -> dict[str, str]:
        """Those that still wait. A long poll does so by design, so this counts only for a page that was given up on."""
        latest_start = time.monotonic() - _OVERDUE_SECONDS
        waiting = [request.url for request in self._open_by_request_id.values() if request.began <= latest_start]
        return {reported_url(url): "no answer in time" for url in waiting[:REPORTED_PER_PAGE]}

    def _on_request(self, event: Json) -> None:
        request = event["request"]
        if event.get("type") not in _DATA_REQUESTS or request["method"] in _ASKING_METHODS:
            return
        if request["url"].startswith("http") and not is_image_download(request["headers"]):
            # After a redirect, the page's code still holds the first address.
            self._open_by_request_id.setdefault(event["requestId"], _Open(request["url"], time.monotonic()))

    def _on_response(self, event: Json) -> None:
        request = self._open_by_request_id.pop(event["requestId"], None)
        status = event["response"]["status"]
        if request and _is_failure(status):
            self._report(request.url, f"status {status}")
        elif request and self._trouble_by_url:
            # The page has tried again by itself.
            self._trouble_by_url.pop(reported_url(request.url), None)

    def _on_raw_response(self, event: Json) -> None:
        """An error page seldom has CORS headers, so for another origin only this event tells its status."""
        if _is_failure(event["statusCode"]) and (request := self._open_by_request_id.pop(event["requestId"], None)):
            self._report(request.url, f"status {event['statusCode']}")

    def _on_failure(self, event: Json) -> None:
        if event.get("corsErrorStatus"):
            # It had an answer, whose status may be told only after this event. It is never overdue.
            if request := self._open_by_request_id.get(event["requestId"]):
                self._open_by_request_id[event["requestId"]] = request._replace(began=float("inf"))
            return
        request = self._open_by_request_id.pop(event["requestId"], None)
        if request is None or event.get("canceled") or event.get("blockedReason"):
            return
        failure = failure_of_net_error(event["errorText"])
        if not event["errorText"].startswith((REFUSED_BY_US, REFUSED_AS_PRIVATE)) and not is_shortage(failure):
            self._report(request.url, f"no answer: {failure.detail}")

    def _report(self, url: str, trouble: str) -> None:
        if len(self._trouble_by_url) < REPORTED_PER_PAGE:
            self._trouble_by_url.setdefault(reported_url(url), trouble)


def _is_failure(status: int) -> bool:
    return status in _MISSING_STATUSES or status >= HTTPStatus.INTERNAL_SERVER_ERROR
