"""Whether the crawl's own rules have kept a script or data from a page."""

from render_crawler._browser.cdp.protocol import EventListener, Json
from render_crawler._browser.network.net_errors import REFUSED_AS_PRIVATE, REFUSED_BY_US
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.network.stub_responses import STUB_HEADER
from render_crawler._browser.observers.observer import Observer
from render_crawler._policy.request_rules import DATA_TYPES, PageRequest, ResourceType, is_prefetch


class WithheldRequests(Observer[bool]):
    """The result is true if one was refused, or was answered with a stub."""

    def listeners(self) -> dict[str, EventListener]:
        return {
            "Network.requestWillBeSent": self._on_request,
            "Network.responseReceived": self._on_response,
            "Network.loadingFailed": self._on_failure,
        }

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._methods_by_request_id: dict[str, str] = {}
        self._was_any_request_withheld = False

    def result(self) -> bool:
        return self._was_any_request_withheld

    def _on_request(self, event: Json) -> None:
        if event.get("type") not in (ResourceType.SCRIPT, *DATA_TYPES):
            return
        sent = event["request"]
        headers = {name.lower(): value for name, value in sent["headers"].items()}
        if not is_prefetch(PageRequest(sent["url"], event["type"], sent["method"], headers)):
            self._methods_by_request_id[event["requestId"]] = sent["method"]

    def _on_response(self, event: Json) -> None:
        method = self._methods_by_request_id.pop(event["requestId"], None)
        # Most sites post reports to a tracker, and make no use of the answer.
        if method == "GET" and STUB_HEADER in event["response"]["headers"]:
            self._was_any_request_withheld = True

    def _on_failure(self, event: Json) -> None:
        method = self._methods_by_request_id.pop(event["requestId"], None)
        if method and event["errorText"].startswith((REFUSED_BY_US, REFUSED_AS_PRIVATE)):
            self._was_any_request_withheld = True
