"""Makes a tab's request with our own client, where the browser cannot."""

import base64

from multidict import CIMultiDictProxy

from render_crawler._browser.cdp.bodies import TRANSPORT_HEADERS, request_body
from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.exchanges.recorder import ExchangeRecorder
from render_crawler._browser.network.stub_responses import binary_headers
from render_crawler._http.cookies import CookieJar
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.request import Purpose, Request
from render_crawler._http.response import Response
from render_crawler._model.limits import BODY_BYTES


async def fetch_for_tab(
    fetcher: Fetcher, request: Json, recorder: ExchangeRecorder | None, request_id: str
) -> Json | None:
    """Takes CDP's `Request`, and gives the parameters of `Fetch.fulfillRequest`. None if there is no whole answer."""
    response = await fetcher.fetch(_request_of(request))
    if not isinstance(response, Response) or response.truncated:
        return None
    if recorder:
        recorder.record_own(request_id, response)
    return _for_tab(response)


def _request_of(request: Json) -> Request:
    return Request(
        request["url"],
        Purpose.PART_OF_PAGE,
        body_limit=_whole_body,
        method=request["method"],
        headers={name.lower(): value for name, value in request["headers"].items()},
        # The tab's cookies are among the headers, and those of the answer go back to it in the same way.
        jar=CookieJar(),
        body=request_body(request) or None,
    )


def _whole_body(status: int, headers: CIMultiDictProxy[str]) -> int:
    return BODY_BYTES


def _for_tab(response: Response) -> Json:
    headers = [(name, value) for name, value in response.headers.items() if name.lower() not in TRANSPORT_HEADERS]
    return {
        "responseCode": response.status,
        # Without one, the browser refuses a status that it has no phrase for.
        "responsePhrase": "OK" if response.status == 200 else str(response.status),
        "binaryResponseHeaders": binary_headers(headers),
        "body": base64.b64encode(response.body).decode(),
    }
