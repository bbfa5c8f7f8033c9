"""Scripts that the server answered with an error."""

from http import HTTPStatus

from render_crawler._browser.cdp.protocol import EventListener, Json
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.observers.observer import Observer
from render_crawler._model.limits import REPORTED_PER_PAGE
from render_crawler._policy.request_rules import ResourceType

_REPORTED_URL_LENGTH = 250


class MissingScripts(Observer[list[str]]):
    """The result is a message for each."""

    def listeners(self) -> dict[str, EventListener]:
        return {"Network.responseReceived": self._on_response}

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._messages: list[str] = []

    def result(self) -> list[str]:
        return list(self._messages)

    def _on_response(self, event: Json) -> None:
        status = event["response"]["status"]
        if event["type"] != ResourceType.SCRIPT or status < HTTPStatus.BAD_REQUEST:
            return
        if len(self._messages) < REPORTED_PER_PAGE:
            url = event["response"]["url"][:_REPORTED_URL_LENGTH]
            self._messages.append(f"The script {url} answered with status {status}")
