"""The shape that every observer has."""

from abc import ABC, abstractmethod
from http import HTTPStatus
from typing import Generic, TypeVar

from render_crawler._browser.cdp.protocol import EventListener, Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._model.limits import REQUESTS_PER_PAGE

Result = TypeVar("Result")


class Observer(ABC, Generic[Result]):
    """Listens to one tab's events, for one page after another. It never changes what the page does.

    A subclass names its events in `listeners`, and extends `start` to forget the previous page.
    """

    # The page that is being observed, or that was observed last.
    page_load: PageLoad

    def __init__(self, session: TabSession) -> None:
        self._session = session
        self._listening = False

    @abstractmethod
    def listeners(self) -> dict[str, EventListener]:
        """By the name of the CDP event."""

    def start(self, page_load: PageLoad) -> None:
        """Called before the tab navigates to the page."""
        self.page_load = page_load
        if not self._listening:
            self._listening = True
            for event, listener in self.listeners().items():
                self._session.on(event, listener)

    def stop(self) -> None:
        """Called when the tab is done with the page."""
        if self._listening:
            self._listening = False
            for event, listener in self.listeners().items():
                self._session.off(event, listener)

    @abstractmethod
    def result(self) -> Result:
        """What has been seen of the page so far. Later events do not change the value that is returned."""


class RequestObserver(Observer[Result]):
    """Follows each request to its answer or its failure."""

    def listeners(self) -> dict[str, EventListener]:
        return {
            "Network.requestWillBeSent": self._catch_up_on_request,
            "Network.responseReceived": self._on_response,
            "Network.responseReceivedExtraInfo": self._keep_raw_error,
            "Network.loadingFailed": self._on_failure,
        }

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._raw_errors_by_request_id: dict[str, Json] = {}

    def _keep_raw_error(self, event: Json) -> None:
        """It comes from another process than the request's event, and on a busy machine may overtake that."""
        if event["statusCode"] >= HTTPStatus.BAD_REQUEST and len(self._raw_errors_by_request_id) < REQUESTS_PER_PAGE:
            self._raw_errors_by_request_id[event["requestId"]] = event
        self._on_raw_response(event)

    def _catch_up_on_request(self, event: Json) -> None:
        self._on_request(event)
        if early_error := self._raw_errors_by_request_id.pop(event["requestId"], None):
            self._on_raw_response(early_error)

    @abstractmethod
    def _on_request(self, event: Json) -> None: ...

    @abstractmethod
    def _on_response(self, event: Json) -> None: ...

    @abstractmethod
    def _on_raw_response(self, event: Json) -> None:
        """This event also comes for an answer that the browser keeps from the page."""

    @abstractmethod
    def _on_failure(self, event: Json) -> None: ...
