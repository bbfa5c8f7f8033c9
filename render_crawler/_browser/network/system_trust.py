"""Loads a page's requests from a server whose certificate the system trusts and the browser does not.

On Linux, Chromium reads neither the system's trust store nor SSL_CERT_FILE, so it knows no company's own authority.
It cannot be told of one without also accepting forgeries. So our own client verifies the server, and makes the request.
"""

from render_crawler._browser.background_tasks import BackgroundTasks
from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.exchanges.recorder import ExchangeRecorder
from render_crawler._browser.network.own_client import fetch_for_tab
from render_crawler._browser.replay.tab_player import TabPlayer
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.settings import Settings
from render_crawler._urls.parts import origin_of, scheme_of

# What CDP calls every error that it has no name for, such as a bad certificate.
_UNNAMED_ERROR = "Failed"


def is_response(event: Json) -> bool:
    """True for a `Fetch.requestPaused` event that `SystemTrust` has asked for, and deals with."""
    return "responseStatusCode" in event or "responseErrorReason" in event


class SystemTrust:
    def __init__(
        self, session: TabSession, settings: Settings, fetcher: Fetcher, recorder: ExchangeRecorder | None
    ) -> None:
        self._recorder = recorder
        self._session = session
        self._fetcher = fetcher
        self._verifies = not settings.options.insecure
        self._tasks = BackgroundTasks()
        # With one, every response is paused, and goes on through it.
        self.player: TabPlayer | None = None
        session.on("Fetch.requestPaused", self._on_pause)
        session.on_gone(self._tasks.cancel)

    def must_see_response(self, url: str) -> bool:
        """True until the browser has had an answer from the URL's origin."""
        return self._has_certificate_to_verify(url) and not self._fetcher.browser_trust.is_proven(origin_of(url))

    def _has_certificate_to_verify(self, url: str) -> bool:
        return self._verifies and scheme_of(url) == "https"

    def _on_pause(self, event: Json) -> None:
        if not is_response(event):
            return
        if not self._has_certificate_to_verify(event["request"]["url"]):
            self._continue(event)
            return
        if event.get("responseErrorReason") == _UNNAMED_ERROR:
            self._tasks.start(self._answer_in_browsers_place(event))
            return
        if "responseStatusCode" in event:
            self._fetcher.browser_trust.note_answer(origin_of(event["request"]["url"]))
        self._continue(event)

    async def _answer_in_browsers_place(self, event: Json) -> None:
        """The browser sent nothing to a server that it does not trust, so no request is made twice."""
        response = None
        if await self._fetcher.browser_trust.issuer_is_unknown(origin_of(event["request"]["url"])):
            response = await fetch_for_tab(self._fetcher, event["request"], self._recorder, event["requestId"])
        if response:
            if self.player:
                self.player.record_own(event["requestId"], response)
            self._session.post("Fetch.fulfillRequest", {"requestId": event["requestId"], **response})
        else:
            self._continue(event)

    def _continue(self, event: Json) -> None:
        if self.player:
            self.player.record(event)
        elif self._recorder and self._recorder.wants_response(event["requestId"]):
            self._recorder.record(event)
        else:
            self._session.post("Fetch.continueRequest", {"requestId": event["requestId"]})
