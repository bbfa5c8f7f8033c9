"""What a page has loaded, apart from documents."""

from typing import NamedTuple

from render_crawler._browser.cdp.protocol import EventListener, Json
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.observers.observer import Observer
from render_crawler._model.limits import REQUESTS_PER_PAGE, URL_LENGTH
from render_crawler._policy.request_rules import NEEDED_TO_RENDER, ResourceType, is_image_download
from render_crawler._urls.parts import split_login
from render_crawler._urls.placeholders import is_placeholder

_ASSETS = (ResourceType.SCRIPT, ResourceType.STYLESHEET, ResourceType.IMAGE, ResourceType.FONT, ResourceType.MEDIA)


class RequestedUrls(NamedTuple):
    # The scripts, styles and data that it got an answer for.
    needed: tuple[str, ...]
    # The files that it asked for, answered or not.
    assets: tuple[str, ...]


class MadeRequests(Observer[RequestedUrls]):
    def listeners(self) -> dict[str, EventListener]:
        return {"Network.requestWillBeSent": self._on_request, "Network.loadingFailed": self._on_failure}

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        # A request has one more URL for each redirect.
        self._needed_by_request_id: dict[str, list[str]] = {}
        self._assets: dict[str, None] = {}

    def result(self) -> RequestedUrls:
        needed = tuple(dict.fromkeys(url for urls in self._needed_by_request_id.values() for url in urls))
        return RequestedUrls(needed, tuple(url for url in self._assets if not is_placeholder(url)))

    def _on_request(self, event: Json) -> None:
        request = event["request"]
        if not request["url"].startswith("http") or len(request["url"]) > URL_LENGTH:
            return
        url, _login = split_login(request["url"])
        kind = ResourceType.IMAGE if is_image_download(request["headers"]) else event.get("type")
        if kind in NEEDED_TO_RENDER and len(self._needed_by_request_id) < REQUESTS_PER_PAGE:
            self._needed_by_request_id.setdefault(event["requestId"], []).append(url)
        if kind in _ASSETS and "redirectResponse" not in event and len(self._assets) < REQUESTS_PER_PAGE:
            self._assets[url] = None

    def _on_failure(self, event: Json) -> None:
        # The browser cancels a script or a style sheet that is answered with an error.
        if not event.get("canceled"):
            self._needed_by_request_id.pop(event["requestId"], None)
