"""Images that a page's scripts watch, and that did not load.

The page script asks for such an image to see whether it is there, but may not read what another origin answers.
"""

from http import HTTPStatus

from render_crawler._browser.cdp.protocol import EventListener, Json
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.observers.observer import Observer
from render_crawler._policy.request_rules import is_image_download


class FailedImages(Observer[bool]):
    """The result is true if there was one."""

    def listeners(self) -> dict[str, EventListener]:
        return {
            "Network.requestWillBeSent": self._on_request,
            "Network.responseReceived": self._on_response,
            "Network.loadingFailed": self._on_failure,
        }

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._unanswered_ids: set[str] = set()
        self._has_failed = False

    def result(self) -> bool:
        return self._has_failed

    def _on_request(self, event: Json) -> None:
        if is_image_download(event["request"]["headers"]):
            self._unanswered_ids.add(event["requestId"])

    def _on_response(self, event: Json) -> None:
        if event["requestId"] in self._unanswered_ids:
            self._unanswered_ids.remove(event["requestId"])
            response = event["response"]
            self._has_failed |= response["status"] >= HTTPStatus.BAD_REQUEST or response["mimeType"] == "text/html"

    def _on_failure(self, event: Json) -> None:
        self._has_failed |= event["requestId"] in self._unanswered_ids
