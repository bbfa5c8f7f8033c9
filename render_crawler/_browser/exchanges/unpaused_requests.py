"""For --capture: the data requests that end inside the browser, such as those that a service worker answers."""

import time

from render_crawler._browser.background_tasks import BackgroundTasks
from render_crawler._browser.cdp.bodies import response_body
from render_crawler._browser.cdp.protocol import GoneError, Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.exchanges.page_exchanges import PageExchanges
from render_crawler._model.exchanges import ExchangeKind, HttpExchange
from render_crawler._policy.kept_bodies import CANCELLED, NO_ANSWER_YET, UNFINISHED, UNREADABLE
from render_crawler._policy.request_rules import DATA_TYPES, is_image_download
from render_crawler._urls.parts import is_http, split_login


class UnpausedRequests:
    """Adds each request that the page reports, and takes it out again if the browser pauses it after all."""

    def __init__(self, session: TabSession) -> None:
        self._session = session
        self._page: PageExchanges | None = None
        self._paused_ids: set[str] = set()
        self.body_reads = BackgroundTasks()
        session.on("Network.requestWillBeSent", self._on_request)
        session.on("Network.responseReceived", self._on_response)
        session.on("Network.loadingFinished", self._on_finished)
        session.on("Network.loadingFailed", self._on_failure)

    def start(self, page: PageExchanges | None) -> None:
        self._page = page
        self._paused_ids.clear()

    def note_paused(self, network_id: str) -> None:
        """It may come before or after the page's own report."""
        if self._page:
            self._paused_ids.add(network_id)
            self._page.remove(network_id)

    def _on_request(self, event: Json) -> None:
        request = event["request"]
        is_data = event.get("type") in DATA_TYPES and not is_image_download(request["headers"])
        is_new = event["requestId"] not in self._paused_ids and "redirectResponse" not in event
        if self._page is None or not (is_data and is_new and is_http(request["url"])):
            return
        url, _login = split_login(request["url"])
        if self._page.is_captured(url):
            exchange = HttpExchange(
                url=url,
                kind=ExchangeKind.DATA,
                time=time.time(),
                method=request["method"],
                problem=NO_ANSWER_YET,
                captured_as=url,
                is_for_archive=False,
            )
            self._page.add(event["requestId"], exchange)

    def _on_response(self, event: Json) -> None:
        if self._page:
            # Without the charset, since the browser will hand over text that it has decoded.
            headers = (("content-type", event["response"]["mimeType"]),)
            status = event["response"]["status"]
            self._page.change(event["requestId"], status=status, headers=headers, problem=UNFINISHED)

    def _on_finished(self, event: Json) -> None:
        if self._page and self._page.get(event["requestId"]):
            self.body_reads.start(self._read_body(self._page, event["requestId"]))

    def _on_failure(self, event: Json) -> None:
        if self._page:
            self._page.change(event["requestId"], problem=problem_of_failure(event))

    async def _read_body(self, page: PageExchanges, network_id: str) -> None:
        try:
            content = await self._session.send("Network.getResponseBody", {"requestId": network_id})
        except (ProtocolError, GoneError):
            page.change(network_id, problem=UNREADABLE)
            return
        page.set_body(network_id, response_body(content))


def problem_of_failure(event: Json) -> str:
    """Takes a `Network.loadingFailed` event."""
    if event.get("canceled"):
        return CANCELLED
    return f"it failed ({event['errorText'] or event.get('blockedReason')})"
