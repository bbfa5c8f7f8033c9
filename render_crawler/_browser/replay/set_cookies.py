"""Gives recorded answers their Set-Cookie headers, which a paused response lacks. A page's scripts may read them."""

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession

# The id that the tab's Network events have, and the status, since the hops of a redirect share an id.
_ResponseId = tuple[str, int]


class SetCookies:
    """The event with the raw headers may come before the response is paused, or after."""

    def __init__(self, session: TabSession) -> None:
        self._waiting_headers: dict[_ResponseId, list[Json]] = {}
        self._waiting_responses: dict[_ResponseId, Json] = {}
        session.on("Network.responseReceivedExtraInfo", self._on_raw_headers)

    def add_to(self, response: Json, network_id: str) -> None:
        response_id = (network_id, response["responseCode"])
        self._waiting_responses[response_id] = response
        self._join(response_id)

    def _on_raw_headers(self, event: Json) -> None:
        response_id = (event["requestId"], event["statusCode"])
        values = [value for name, value in event["headers"].items() if name.lower() == "set-cookie"]
        lines = [line for value in values for line in value.split("\n")]
        self._waiting_headers[response_id] = [{"name": "Set-Cookie", "value": line} for line in lines]
        self._join(response_id)

    def _join(self, response_id: _ResponseId) -> None:
        if response_id in self._waiting_headers and response_id in self._waiting_responses:
            self._waiting_responses.pop(response_id)["responseHeaders"] += self._waiting_headers.pop(response_id)
