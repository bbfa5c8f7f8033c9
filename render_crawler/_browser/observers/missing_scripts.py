"""Scripts that did not load, or that the browser would not run, and why."""

from http import HTTPStatus

from render_crawler._browser.cdp.protocol import EventListener, Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.network.net_errors import REFUSED_AS_PRIVATE, REFUSED_BY_US, failure_of_net_error
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.network.stub_responses import STUB_HEADER
from render_crawler._browser.observers.observer import RequestObserver
from render_crawler._model.limits import REPORTED_PER_PAGE
from render_crawler._policy.request_rules import ResourceType
from render_crawler._policy.retries import is_shortage
from render_crawler._urls.parts import split_login

_REPORTED_URL_LENGTH = 250
# The browser may yet answer these, and get the script.
_LOGIN_CHALLENGES = (HTTPStatus.UNAUTHORIZED, HTTPStatus.PROXY_AUTHENTICATION_REQUIRED)
# By CDP's `blockedReason`.
_BLOCKED_REASONS = {
    "csp": "the page's Content-Security-Policy forbids it",
    "mixed-content": "an https page may not load it over http (mixed content)",
    "integrity": "the page's Integrity-Policy forbids it",
    "content-type": "its MIME type is not JavaScript",
}
# A script that has arrived and is then rejected shows only in the console. These are by words of the message there.
_REJECTIONS = {
    "'integrity' attribute": "it does not match its integrity attribute",
    "CORS enabled": "its integrity cannot be checked without the crossorigin attribute",
    "MIME type": "its MIME type is not JavaScript",
}


class MissingScripts(RequestObserver[list[str]]):
    """The result is a message for each."""

    def __init__(self, session: TabSession) -> None:
        super().__init__(session)
        session.post("Log.enable")

    def listeners(self) -> dict[str, EventListener]:
        return super().listeners() | {"Log.entryAdded": self._on_console_message}

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._urls_by_request_id: dict[str, str] = {}
        self._worker_urls_by_request_id: dict[str, str] = {}
        self._messages_by_url: dict[str, str] = {}

    def result(self) -> list[str]:
        return list(self._messages_by_url.values())

    def _on_request(self, event: Json) -> None:
        if event.get("type") == ResourceType.SCRIPT:
            self._urls_by_request_id[event["requestId"]] = event["request"]["url"]
            # A worker's own script has no loader.
            if not event["loaderId"]:
                self._worker_urls_by_request_id[event["requestId"]] = event["request"]["url"]

    def _on_response(self, event: Json) -> None:
        if event["type"] != ResourceType.SCRIPT:
            return
        response = event["response"]
        if response["status"] >= HTTPStatus.BAD_REQUEST:
            self._report(response["url"], f"answered with status {response['status']}")
        elif STUB_HEADER in response["headers"]:
            # It would fail an integrity check that the real script passes.
            self._urls_by_request_id.pop(event["requestId"], None)

    def _on_raw_response(self, event: Json) -> None:
        """Of the answer for a worker's script, the page's session hears only this."""
        url = self._worker_urls_by_request_id.get(event["requestId"])
        if url and event["statusCode"] >= HTTPStatus.BAD_REQUEST and event["statusCode"] not in _LOGIN_CHALLENGES:
            self._report(url, f"answered with status {event['statusCode']}")

    def _on_failure(self, event: Json) -> None:
        url = self._urls_by_request_id.get(event["requestId"])
        if url and (reason := _why_failed(event)):
            self._report(url, f"did not load: {reason}")

    def _on_console_message(self, event: Json) -> None:
        entry = event["entry"]
        reason = next((reason for words, reason in _REJECTIONS.items() if words in entry["text"]), None)
        if entry["level"] != "error" or reason is None:
            return
        for url in self._urls_by_request_id.values():
            # A module's message is filed under its address. The others quote the address.
            is_about_module = "module script" in entry["text"] and entry.get("url") == url
            if is_about_module or f"'{url}'" in entry["text"]:
                self._report(url, f"was not run: {reason}")

    def _report(self, url: str, what_happened: str) -> None:
        """The first word about a script is the cause, and any later one its effect."""
        if len(self._messages_by_url) < REPORTED_PER_PAGE:
            shown_url = split_login(url)[0] if url.startswith("http") else url
            self._messages_by_url.setdefault(url, f"The script {shown_url[:_REPORTED_URL_LENGTH]} {what_happened}")


def _why_failed(event: Json) -> str | None:
    """None if the page or the crawl chose not to load it, or this machine had no means to."""
    if event["errorText"].startswith(REFUSED_BY_US):
        return None
    if event["errorText"] == REFUSED_AS_PRIVATE:
        return "it is at a private address; see --allow-private"
    if cors := event.get("corsErrorStatus"):
        return f"CORS does not allow it ({cors['corsError']})"
    if blocked := event.get("blockedReason"):
        return _BLOCKED_REASONS.get(blocked, f"the browser blocked it ({blocked})")
    failure = failure_of_net_error(event["errorText"])
    return None if event.get("canceled") or is_shortage(failure) else failure.detail
