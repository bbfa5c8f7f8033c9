"""Ends the paused requests that are not sent on: with a response of ours, or with an error."""

import logging
from collections import Counter, defaultdict
from enum import StrEnum

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.debug_log import log_page, shown_url
from render_crawler._browser.exchanges.recorder import ExchangeRecorder
from render_crawler._browser.network.paused_request import PausedRequest
from render_crawler._browser.network.stub_responses import stub_response
from render_crawler._policy.request_rules import ResourceType

logger = logging.getLogger(__name__)

# A page can have hundreds of these, so the log sums them up.
_LOGGED_AS_A_COUNT = (ResourceType.IMAGE, ResourceType.FONT)


class ErrorReason(StrEnum):
    BLOCKED = "BlockedByClient"
    # Unlike what the user has blocked, a script that is refused so is reported.
    PRIVATE = "AccessDenied"
    # The only reason for which a failed navigation leaves the page as it is.
    ABORTED = "Aborted"


class Answers:
    def __init__(self, session: TabSession, recorder: ExchangeRecorder | None) -> None:
        self._session = session
        self._recorder = recorder
        # For the log: by reason, and then by resource type.
        self._stub_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def stub(self, paused: PausedRequest, reason: str) -> None:
        request = paused.request
        if self._recorder:
            self._recorder.note_not_sent(paused.id, reason)
        self.fulfill(paused.id, stub_response(request.content_kind, request.headers.get("origin")))
        if not logger.isEnabledFor(logging.DEBUG):
            return
        if request.resource_type in _LOGGED_AS_A_COUNT:
            self._stub_counts[reason][request.resource_type] += 1
        else:
            _log_request("stubbed", paused, reason)

    def refuse(self, paused: PausedRequest, reason: str, error: ErrorReason = ErrorReason.BLOCKED) -> None:
        if self._recorder:
            self._recorder.note_not_sent(paused.id, reason)
        self.fail(paused.id, error)
        _log_request("refused", paused, reason)

    def fulfill(self, request_id: str, response: Json) -> None:
        self._session.post("Fetch.fulfillRequest", {"requestId": request_id, **response})

    def fail(self, request_id: str, reason: ErrorReason = ErrorReason.BLOCKED) -> None:
        self._session.post("Fetch.failRequest", {"requestId": request_id, "errorReason": reason.value})

    def log_stub_counts(self, page_url: str) -> None:
        for reason, counts in self._stub_counts.items():
            summary = ", ".join(f"{count} {resource_type}" for resource_type, count in sorted(counts.items()))
            log_page(logger, page_url, "stubbed requests (%s): %s", summary, reason)
        self._stub_counts.clear()


def _log_request(verb: str, paused: PausedRequest, reason: str) -> None:
    request = paused.request
    page_url = paused.page_load.job.url
    log_page(logger, page_url, "%s %s (%s): %s", verb, shown_url(request.url), request.resource_type, reason)
