"""Whether any response has set a cookie. Most pages get none, which saves asking the browser for its cookies."""

from render_crawler._browser.cdp.protocol import EventListener, Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.observers.observer import Observer
from render_crawler._http.browser_trust import BrowserTrust


class ResponseCookies(Observer[bool]):
    """The result is true if a response has set a cookie since `reset` was last called."""

    def __init__(self, session: TabSession, browser_trust: BrowserTrust) -> None:
        super().__init__(session)
        self._browser_trust = browser_trust
        self._cookie_was_set = False

    def listeners(self) -> dict[str, EventListener]:
        return {"Network.responseReceivedExtraInfo": self._on_headers}

    def stop(self) -> None:
        """Goes on listening, so that a cookie which arrives after its page was read is kept from the next page."""

    def result(self) -> bool:
        # We answer requests to such servers ourselves, and the browser tells nothing of the cookies in those answers.
        return self._cookie_was_set or self._browser_trust.has_unknown_issuers

    def reset(self) -> None:
        """For whoever fetches the browser's cookies."""
        self._cookie_was_set = False

    def _on_headers(self, event: Json) -> None:
        if any(name.lower() == "set-cookie" for name in event["headers"]):
            self._cookie_was_set = True
