"""Answers a tab's requests for a user name and password."""

from collections.abc import Mapping
from urllib.parse import unquote, urlsplit

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._http.fetcher import Fetcher
from render_crawler._policy.secrets import login_among
from render_crawler._urls.parts import origin_of

_CANCEL = {"response": "CancelAuth"}
_PROXY = "Proxy"


class Logins:
    """Gives a proxy its password, and a server the user's. A second challenge means that the password is wrong."""

    def __init__(self, session: TabSession, fetcher: Fetcher) -> None:
        self._session = session
        self._proxies = fetcher.proxies
        self._challenging_origins = fetcher.sender.challenging_origins
        # By the id of a request that may use them.
        self._server_logins: dict[str, tuple[str, str]] = {}
        self._ids_answered_for_proxy: set[str] = set()
        session.on("Fetch.authRequired", self._answer_challenge)

    def allow(self, request_id: str, url: str, secrets: Mapping[str, str]) -> Mapping[str, str]:
        """Lets a request use its origin's secrets. Returns those that it is to send as headers."""
        login = login_among(secrets) if origin_of(url) in self._challenging_origins else None
        if login is None:
            return secrets
        self._server_logins[request_id] = login
        # The header would replace the browser's answer to the challenge.
        return {name: value for name, value in secrets.items() if name != "Authorization"}

    def _answer_challenge(self, event: Json) -> None:
        if event["authChallenge"].get("source") == _PROXY:
            login = self._proxy_login(event)
        else:
            login = self._server_logins.pop(event["requestId"], None)
        response = _CANCEL
        if login:
            user, password = login
            response = {"response": "ProvideCredentials", "username": user, "password": password}
        self._session.post(
            "Fetch.continueWithAuth", {"requestId": event["requestId"], "authChallengeResponse": response}
        )

    def _proxy_login(self, event: Json) -> tuple[str, str] | None:
        proxy = urlsplit(self._proxies.for_url(event["request"]["url"]) or "")
        if not proxy.username or event["requestId"] in self._ids_answered_for_proxy:
            return None
        self._ids_answered_for_proxy.add(event["requestId"])
        return unquote(proxy.username), unquote(proxy.password or "")
