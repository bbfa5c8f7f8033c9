"""Requests that a page needs and robots.txt forbids, whether or not they were sent."""

from render_crawler._browser.cdp.protocol import EventListener, Json
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.observers.observer import Observer
from render_crawler._model.limits import REPORTED_PER_PAGE, TEXT_FIELD_LENGTH
from render_crawler._policy.request_rules import NEEDED_TO_RENDER, is_image_download, robots_refusal


class ForbiddenRequests(Observer[list[str]]):
    """The result is their URLs."""

    def listeners(self) -> dict[str, EventListener]:
        # Unlike the interceptor's event, this one also comes for requests that the cache answers.
        return {"Network.requestWillBeSent": self._on_request}

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._urls: list[str] = []

    def result(self) -> list[str]:
        return list(self._urls)

    def add(self, page_load: PageLoad, url: str) -> None:
        """Also called by the interceptor, which alone reads the robots.txt of other origins."""
        # Reading that file may have taken until after the tab moved on.
        if page_load is not self.page_load or page_load.clicking:
            return
        url = url[:TEXT_FIELD_LENGTH]
        if url not in self._urls and len(self._urls) < REPORTED_PER_PAGE:
            self._urls.append(url)

    def _on_request(self, event: Json) -> None:
        url = event["request"]["url"]
        is_needed = event.get("type") in NEEDED_TO_RENDER and not is_image_download(event["request"]["headers"])
        if is_needed and robots_refusal(self.page_load.job, url):
            self.add(self.page_load, url)
