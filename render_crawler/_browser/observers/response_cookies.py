"""Whether any response has set a cookie. Most pages get none, which saves asking the browser for its cookies."""

from render_crawler._browser.cdp.protocol import EventListener, Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.observers.observer import Observer


class ResponseCookies(Observer[bool]):
    """The result is true if a response has set a cookie since `reset` was last called."""

    def __init__(self, session: TabSession) -> None:
        super().__init__(session)
        self._cookie_was_set = False

    def listeners(self) -> dict[str, EventListener]:
        return {"Network.responseReceivedExtraInfo": self._on_headers}

    def stop(self) -> None:
        """Goes on listening, so that a cookie which arrives after its page was read is fetched with the next page."""

    def result(self) -> bool:
        return self._cookie_was_set

    def reset(self) -> None:
        """For whoever fetches the browser's cookies."""
        self._cookie_was_set = False

    def _on_headers(self, event: Json) -> None:
        if any(name.lower() == "set-cookie" for name in event["headers"]):
            self._cookie_was_set = True
