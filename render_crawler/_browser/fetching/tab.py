"""A tab that runs no script. It fetches a document, or says what the browser makes of one."""

import asyncio
import base64
import time
from collections.abc import Iterable, Sequence
from functools import partial
from http import HTTPStatus

from multidict import CIMultiDict, CIMultiDictProxy

from render_crawler._browser.cdp.context import Context
from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.fetching.navigation import Navigation, Navigator
from render_crawler._browser.network.logins import Logins
from render_crawler._browser.network.stub_responses import binary_headers, header_entries
from render_crawler._browser.page.tab_setup import user_agent_override
from render_crawler._http.body import Body, read_body
from render_crawler._http.browser_client import Shown
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.request import Request
from render_crawler._http.response import Response
from render_crawler._model.settings import Settings
from render_crawler._policy.secrets import with_secrets
from render_crawler._urls.parts import origin_of, without_route

_READ_BYTES = 1024 * 1024
# The browser settles on a type and an encoding long before this.
_JUDGED_BYTES = 256 * 1024
_HEADERS_ABOUT_THE_TYPE = ("Content-Type", "Content-Disposition", "X-Content-Type-Options")
# A document under this policy loads nothing, and follows no refresh.
_INERT = ("Content-Security-Policy", "default-src 'none'; sandbox")
_TYPE_AND_ENCODING = "[document.contentType, document.characterSet]"


class FetchingTab:
    """It has a browser context to itself, so that its cookies are those of one request."""

    def __init__(self, context: Context, session: TabSession, fetcher: Fetcher) -> None:
        self.context = context
        self.session = session
        self._navigator = Navigator(session)
        self._logins = Logins(session, fetcher)
        # Gets the id of each load that ends, and None when the tab is gone.
        self._finished_loads: asyncio.Queue[str | None] = asyncio.Queue()
        session.on("Page.lifecycleEvent", self._on_lifecycle_event)
        session.on_gone(partial(self._finished_loads.put_nowait, None))

    async def set_up(self, settings: Settings) -> None:
        self.session.post("Page.enable")
        self.session.post("Page.setLifecycleEventsEnabled", {"enabled": True})
        self.session.post("Emulation.setScriptExecutionDisabled", {"value": True})
        self.session.post("Emulation.setUserAgentOverride", user_agent_override(settings))
        if settings.options.insecure:
            self.session.post("Security.setIgnoreCertificateErrors", {"ignore": True})
        await self.session.send("Fetch.enable", {"handleAuthRequests": True})

    async def fetch(self, request: Request) -> Response:
        """Raises NavigationError. The document is never shown."""
        # Turning the cache off instead would tell every cache on the way not to answer either.
        await self.session.send("Network.clearBrowserCache")
        async with self._navigator.go_to(without_route(request.url), request.headers.get("referer")) as navigation:
            self._send(await navigation.next_pause(), request)
            began = time.monotonic()
            answer = await navigation.next_pause()
            headers = CIMultiDict((header["name"], header["value"]) for header in answer["responseHeaders"])
            latency = time.monotonic() - began
            body = await self._read_body(answer, request, CIMultiDictProxy(headers))
            await navigation.abort(answer)
        return Response(
            url=request.url,
            status=answer["responseStatusCode"],
            headers=CIMultiDictProxy(headers),
            body=body.content,
            truncated=body.truncated,
            latency=latency,
            cookies_changed=False,
        )

    async def show(self, response: Response) -> Shown:
        headers = [(name, value) for name in _HEADERS_ABOUT_THE_TYPE for value in response.headers.getall(name, ())]
        async with self._navigator.go_to(without_route(response.url)) as navigation:
            await self._answer(navigation, HTTPStatus.OK, [*headers, _INERT], response.body[:_JUDGED_BYTES])
            outcome = await navigation.outcome()
        if "errorText" in outcome:
            return Shown(content_type=None)
        while await self._finished_loads.get() not in (outcome["loaderId"], None):
            pass
        answer = await self.session.send("Runtime.evaluate", {"expression": _TYPE_AND_ENCODING, "returnByValue": True})
        return Shown(*answer["result"]["value"])

    async def receive_cookies(self, url: str, set_cookie_lines: Sequence[str]) -> None:
        async with self._navigator.go_to(without_route(url)) as navigation:
            await self._answer(navigation, HTTPStatus.NO_CONTENT, [("Set-Cookie", line) for line in set_cookie_lines])
            await navigation.outcome()

    def _send(self, pause: Json, request: Request) -> None:
        """The browser's own headers win over those with which our client imitates it."""
        headers = {**request.headers, **{name.lower(): value for name, value in pause["request"]["headers"].items()}}
        secrets = self._logins.allow(pause["requestId"], request.url, request.secrets.get(origin_of(request.url), {}))
        if "Cookie" not in secrets:
            # The browser adds it by itself, and then with its exact bytes.
            headers.pop("cookie", None)
        params = {
            "requestId": pause["requestId"],
            "method": request.method,
            "headers": header_entries(with_secrets(headers, secrets)),
            "interceptResponse": True,
        }
        self.session.post("Fetch.continueRequest", params)

    async def _read_body(self, answer: Json, request: Request, headers: CIMultiDictProxy[str]) -> Body:
        status = answer["responseStatusCode"]
        if not request.body_limit(status, headers):
            return Body(b"", truncated=False)
        stream = await self.session.send("Fetch.takeResponseBodyAsStream", {"requestId": answer["requestId"]})
        try:
            return await read_body(request, status, headers, partial(self._read_some, stream["stream"]))
        finally:
            self.session.post("IO.close", {"handle": stream["stream"]})

    async def _read_some(self, stream: str) -> bytes:
        part = await self.session.send("IO.read", {"handle": stream, "size": _READ_BYTES})
        data: str = part["data"]
        return base64.b64decode(data) if part.get("base64Encoded") else data.encode()

    async def _answer(
        self, navigation: Navigation, status: HTTPStatus, headers: Iterable[tuple[str, str]], body: bytes = b""
    ) -> None:
        pause = await navigation.next_pause()
        params = {
            "requestId": pause["requestId"],
            "responseCode": status.value,
            "binaryResponseHeaders": binary_headers(headers),
            "body": base64.b64encode(body).decode(),
        }
        await self.session.send("Fetch.fulfillRequest", params)

    def _on_lifecycle_event(self, event: Json) -> None:
        if event["name"] == "load":
            self._finished_loads.put_nowait(event["loaderId"])
