"""The scripts and data that a page asked for, and their answers if a bot may be unable to get some of them."""

import base64
from contextlib import suppress

from render_crawler._browser.cdp.protocol import EventListener, GoneError, Json, ProtocolError
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.observers.observer import Observer
from render_crawler._model.limits import REPORTED_PER_PAGE, REQUESTS_PER_PAGE, SEARCHED_ANSWER_CHARACTERS, URL_LENGTH
from render_crawler._model.loading import Dependency, DependencyKind
from render_crawler._policy.request_rules import PageRequest, ResourceType, is_image_download
from render_crawler._policy.robots import robots_of
from render_crawler._policy.trackers import is_tracker
from render_crawler._urls.parts import is_http, origin_of, split_login

_KINDS: dict[str | None, DependencyKind] = {
    ResourceType.SCRIPT: DependencyKind.SCRIPT,
    ResourceType.XHR: DependencyKind.DATA,
    ResourceType.FETCH: DependencyKind.DATA,
    ResourceType.EVENT_SOURCE: DependencyKind.DATA,
}
_TEXT_FRAME = 1


class Dependencies(Observer[dict[str, Dependency]]):
    """The result is by URL."""

    def listeners(self) -> dict[str, EventListener]:
        return {
            "Network.requestWillBeSent": self._on_request,
            "Network.loadingFinished": self._on_finished,
            "Network.loadingFailed": self._on_failure,
            "Network.webSocketCreated": self._on_socket,
            "Network.webSocketFrameReceived": self._on_message,
        }

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._by_url: dict[str, Dependency] = {}
        # Those that the page has had to do without.
        self.failed_urls: set[str] = set()
        # Both by request id.
        self._open_urls: dict[str, str] = {}
        self._finished_data_urls: dict[str, str] = {}
        self._answer_parts: dict[str, list[str]] = {}
        self._characters_left = SEARCHED_ANSWER_CHARACTERS

    def note_sent(self, request: PageRequest) -> None:
        """The interceptor also sees the requests of workers, for which a tab has no events."""
        if request.method != "OPTIONS" and (kind := _KINDS.get(request.content_kind)):
            url, _login = split_login(request.url)
            if url not in self._by_url:
                self._add(Dependency(url, kind))

    def result(self) -> dict[str, Dependency]:
        return dict(self._by_url)

    def may_all_be_forbidden(self, kind: DependencyKind) -> bool:
        verdicts = self._may_be_forbidden(kind)
        return bool(verdicts) and all(verdicts)

    async def read_answers(self) -> dict[str, str]:
        """By URL. Empty unless a bot may be unable to get one of them. The tab must still show the page."""
        if not self._answer_parts and not any(self._may_be_forbidden(DependencyKind.DATA)):
            return {}
        for request_id, url in list(self._finished_data_urls.items()):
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
        # An app's first script is in its HTML, while a widget's is nearly always added by a snippet.
        is_injected = kind is DependencyKind.SCRIPT and event.get("initiator", {}).get("type") == "script"
        if self._add(Dependency(url, kind, may_be_a_widget=is_injected)):
            self._open_urls[event["requestId"]] = url

    def _on_finished(self, event: Json) -> None:
        url = self._open_urls.pop(event["requestId"], None)
        if url is None:
            return
        self.failed_urls.discard(url)
        if self._by_url[url].kind is DependencyKind.DATA and len(self._finished_data_urls) < REPORTED_PER_PAGE:
            self._finished_data_urls[event["requestId"]] = url

    def _on_failure(self, event: Json) -> None:
        url = self._open_urls.pop(event["requestId"], None)
        if url and not event.get("canceled"):
            self.failed_urls.add(url)

    def _on_socket(self, event: Json) -> None:
        # With the scheme that its handshake has, which is what our functions for URLs take.
        url, _login = split_login("http" + event["url"].removeprefix("ws"))
        if self._add(Dependency(url, DependencyKind.SOCKET)):
            self._open_urls[event["requestId"]] = url

    def _on_message(self, event: Json) -> None:
        if url := self._open_urls.get(event["requestId"]):
            frame = event["response"]
            self._keep(url, frame["payloadData"], is_base64=frame["opcode"] != _TEXT_FRAME)

    def _add(self, dependency: Dependency) -> bool:
        # No page looks different for want of its analytics.
        if len(dependency.url) > URL_LENGTH or len(self._by_url) >= REQUESTS_PER_PAGE or is_tracker(dependency.url):
            return False
        self._by_url[dependency.url] = dependency
        return True

    def _may_be_forbidden(self, kind: DependencyKind) -> list[bool]:
        """For each request of a kind. The job has the rules of the page's own origin only."""
        job = self.page_load.job
        urls = [url for url, dependency in self._by_url.items() if dependency.kind is kind]
        if job.rules_for_bots is None:
            return [True] * len(urls)
        all_robots = [robots_of(rules) for rules in job.rules_for_bots]
        origin = origin_of(job.url)
        return [origin_of(url) != origin or any(robots.refusal(url) for robots in all_robots) for url in urls]

    def _keep(self, url: str, content: str, *, is_base64: bool) -> None:
        if self._characters_left > 0:
            text = base64.b64decode(content).decode(errors="replace") if is_base64 else content
            self._answer_parts.setdefault(url, []).append(text[: self._characters_left])
            self._characters_left -= len(text)
