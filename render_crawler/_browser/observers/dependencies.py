"""The scripts and data that a page asked for, and the answers of those that a bot may be unable to get."""

import base64
from contextlib import suppress

from render_crawler._browser.cdp.protocol import EventListener, GoneError, Json, ProtocolError
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.observers.observer import Observer
from render_crawler._model.limits import REPORTED_PER_PAGE, REQUESTS_PER_PAGE, URL_LENGTH
from render_crawler._model.loading import Dependency, DependencyKind
from render_crawler._policy.request_rules import ResourceType, is_image_download
from render_crawler._policy.robots import robots_of
from render_crawler._policy.trackers import is_tracker
from render_crawler._urls.parts import is_http, origin_of, split_login

_KINDS: dict[str | None, DependencyKind] = {
    ResourceType.SCRIPT: DependencyKind.SCRIPT,
    ResourceType.XHR: DependencyKind.DATA,
    ResourceType.FETCH: DependencyKind.DATA,
    ResourceType.EVENT_SOURCE: DependencyKind.DATA,
}
# Of all of one page's answers together, which are searched on the event loop.
_MOST_CHARACTERS = 1_000_000
_TEXT_FRAME = 1


class Dependencies(Observer[tuple[Dependency, ...]]):
    def listeners(self) -> dict[str, EventListener]:
        return {
            "Network.requestWillBeSent": self._on_request,
            "Network.loadingFinished": self._on_finished,
            "Network.webSocketCreated": self._on_socket,
            "Network.webSocketFrameReceived": self._on_message,
        }

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._kinds: dict[str, DependencyKind] = {}
        # Both by request id, for the requests whose answers are wanted.
        self._open_urls: dict[str, str] = {}
        self._finished_urls: dict[str, str] = {}
        self._answer_parts: dict[str, list[str]] = {}
        self._characters_left = _MOST_CHARACTERS

    def result(self) -> tuple[Dependency, ...]:
        return tuple(Dependency(url, kind) for url, kind in self._kinds.items())

    async def read_answers(self) -> dict[str, str]:
        """By URL. The tab must still show the page."""
        for request_id, url in list(self._finished_urls.items()):
            # The browser does not keep every body.
            with suppress(ProtocolError, GoneError):
                content = await self._session.send("Network.getResponseBody", {"requestId": request_id})
                self._keep(url, content["body"], is_base64=content["base64Encoded"])
        return {url: "\n".join(parts) for url, parts in self._answer_parts.items()}

    def _on_request(self, event: Json) -> None:
        request = event["request"]
        kind = _KINDS.get(event.get("type"))
        if kind is None or not is_http(request["url"]) or is_image_download(request["headers"]):
            return
        url, _login = split_login(request["url"])
        if self._add(url, kind) and kind is DependencyKind.DATA and self._may_be_forbidden(url):
            self._open_urls[event["requestId"]] = url

    def _on_finished(self, event: Json) -> None:
        url = self._open_urls.pop(event["requestId"], None)
        if url and len(self._finished_urls) < REPORTED_PER_PAGE:
            self._finished_urls[event["requestId"]] = url

    def _on_socket(self, event: Json) -> None:
        # With the scheme that its handshake has, which is what our functions for URLs take.
        url, _login = split_login("http" + event["url"].removeprefix("ws"))
        if self._add(url, DependencyKind.SOCKET):
            self._open_urls[event["requestId"]] = url

    def _on_message(self, event: Json) -> None:
        if url := self._open_urls.get(event["requestId"]):
            frame = event["response"]
            self._keep(url, frame["payloadData"], is_base64=frame["opcode"] != _TEXT_FRAME)

    def _add(self, url: str, kind: DependencyKind) -> bool:
        # No page looks different for want of its analytics.
        if len(url) > URL_LENGTH or len(self._kinds) >= REQUESTS_PER_PAGE or is_tracker(url):
            return False
        self._kinds[url] = kind
        return True

    def _may_be_forbidden(self, url: str) -> bool:
        """The job has the rules of the page's own origin only."""
        job = self.page_load.job
        if origin_of(url) != origin_of(job.url) or job.rules_for_bots is None:
            return True
        return any(robots_of(rules).refusal(url) for rules in job.rules_for_bots)

    def _keep(self, url: str, content: str, *, is_base64: bool) -> None:
        if self._characters_left > 0:
            text = base64.b64decode(content).decode(errors="replace") if is_base64 else content
            self._answer_parts.setdefault(url, []).append(text[: self._characters_left])
            self._characters_left -= len(text)
