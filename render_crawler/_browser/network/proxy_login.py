"""Answers a tab's requests for a user name and password."""

from urllib.parse import unquote, urlsplit

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._http.network import Proxies

_CANCEL = {"response": "CancelAuth"}


class ProxyLogin:
    """Gives a proxy its password, once for each request. A server's challenge is always declined."""

    def __init__(self, session: TabSession, proxies: Proxies) -> None:
        self._session = session
        self._proxies = proxies
        self._answered_request_ids: set[str] = set()

    def answer_challenge(self, event: Json) -> None:
        params = {"requestId": event["requestId"], "authChallengeResponse": self._response_to(event)}
        self._session.post("Fetch.continueWithAuth", params)

    def _response_to(self, event: Json) -> Json:
        if event["authChallenge"].get("source") != "Proxy":
            return _CANCEL
        proxy = urlsplit(self._proxies.for_url(event["request"]["url"]) or "")
        password_was_rejected = event["requestId"] in self._answered_request_ids
        if not proxy.username or password_was_rejected:
            return _CANCEL
        self._answered_request_ids.add(event["requestId"])
        return {
            "response": "ProvideCredentials",
            "username": unquote(proxy.username),
            "password": unquote(proxy.password or ""),
        }
