"""Loads a page's requests from a server whose certificate the system trusts and the browser does not.

On Linux, Chromium reads neither the system's trust store nor SSL_CERT_FILE, so it knows no company's own authority.
It cannot be told of one without also accepting forgeries. So our own client verifies the server, and makes the request.
"""

import asyncio
import base64

from multidict import CIMultiDictProxy

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.network.stub_responses import binary_headers
from render_crawler._http.cookies import CookieJar
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.request import Purpose, Request
from render_crawler._http.response import Response
from render_crawler._model.limits import BODY_BYTES
from render_crawler._model.settings import Settings
from render_crawler._urls.parts import origin_of, scheme_of

# What CDP calls every error that it has no name for, such as a bad certificate.
_UNNAMED_ERROR = "Failed"
# No longer true of the body that we hand over.
_TRANSPORT_HEADERS = ("content-encoding", "content-length", "transfer-encoding")


def is_response(event: Json) -> bool:
    """True for a `Fetch.requestPaused` event that `SystemTrust` has asked for, and deals with."""
    return "responseStatusCode" in event or "responseErrorReason" in event


class SystemTrust:
    def __init__(self, session: TabSession, settings: Settings, fetcher: Fetcher) -> None:
        self._session = session
        self._fetcher = fetcher
        self._verifies = not settings.options.insecure
        self._tasks: set[asyncio.Task[None]] = set()
        session.on("Fetch.requestPaused", self._on_pause)
        session.on_gone(self._cancel_tasks)

    def must_see_response(self, url: str) -> bool:
        """True until the browser has had an answer from the URL's origin."""
        if scheme_of(url) != "https" or not self._verifies:
            return False
        return not self._fetcher.browser_trust.is_proven(origin_of(url))

    def _on_pause(self, event: Json) -> None:
        if not is_response(event):
            return
        if event.get("responseErrorReason") == _UNNAMED_ERROR:
            task = asyncio.create_task(self._answer_in_browsers_place(event))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
            return
        if "responseStatusCode" in event:
            self._fetcher.browser_trust.note_answer(origin_of(event["request"]["url"]))
        self._session.post("Fetch.continueRequest", {"requestId": event["requestId"]})

    async def _answer_in_browsers_place(self, event: Json) -> None:
        """The browser sent nothing to a server that it does not trust, so no request is made twice."""
        response = None
        if await self._fetcher.browser_trust.issuer_is_unknown(origin_of(event["request"]["url"])):
            response = await self._fetcher.fetch(_request_of(event["request"]))
        if isinstance(response, Response) and not response.truncated:
            self._session.post("Fetch.fulfillRequest", {"requestId": event["requestId"], **_for_tab(response)})
        else:
            self._session.post("Fetch.continueRequest", {"requestId": event["requestId"]})

    def _cancel_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()


def _request_of(request: Json) -> Request:
    parts = [base64.b64decode(entry.get("bytes", "")) for entry in request.get("postDataEntries", ())]
    return Request(
        request["url"],
        Purpose.PART_OF_PAGE,
        body_limit=_whole_body,
        method=request["method"],
        headers={name.lower(): value for name, value in request["headers"].items()},
        # The tab's cookies are among the headers, and those of the answer go back to it in the same way.
        jar=CookieJar(),
        body=b"".join(parts) or None,
    )


def _whole_body(status: int, headers: CIMultiDictProxy[str]) -> int:
    return BODY_BYTES


def _for_tab(response: Response) -> Json:
    headers = [(name, value) for name, value in response.headers.items() if name.lower() not in _TRANSPORT_HEADERS]
    return {
        "responseCode": response.status,
        # Without one, the browser refuses a status that it has no phrase for.
        "responsePhrase": "OK" if response.status == 200 else str(response.status),
        "binaryResponseHeaders": binary_headers(headers),
        "body": base64.b64encode(response.body).decode(),
    }
