"""A page's scripts and data requests that failed as they do while their server restarts."""

from http import HTTPStatus

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.network.net_errors import failure_of_net_error
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.observers.observer import RequestObserver
from render_crawler._model.limits import REPORTED_PER_PAGE
from render_crawler._policy.request_rules import ResourceType
from render_crawler._policy.retries import GATEWAY_ERRORS, is_connection_failure, is_shortage
from render_crawler._urls.domains import same_domain
from render_crawler._urls.parts import origin_of, split_login

_FOLLOWED = (ResourceType.SCRIPT, ResourceType.XHR, ResourceType.FETCH)
_PASSING_STATUSES = {HTTPStatus.TOO_MANY_REQUESTS, *GATEWAY_ERRORS}
_REPORTED_URL_LENGTH = 250


class PassingFailures(RequestObserver[dict[str, str]]):
    """The result says what became of each, by its URL. A third party's trouble is left out."""

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._urls_by_request_id: dict[str, str] = {}
        self._trouble_by_url: dict[str, str] = {}

    def result(self) -> dict[str, str]:
        return dict(self._trouble_by_url)

    def _on_request(self, event: Json) -> None:
        url = event["request"]["url"]
        if event.get("type") in _FOLLOWED and url.startswith("http"):
            self._urls_by_request_id[event["requestId"]] = url

    def _on_response(self, event: Json) -> None:
        status = event["response"]["status"]
        url = self._urls_by_request_id.get(event["requestId"])
        if url and self._trouble_by_url and status < HTTPStatus.BAD_REQUEST:
            # The page has tried again by itself.
            self._trouble_by_url.pop(_reported_url(url), None)
        self._note_status(event["requestId"], status)

    def _on_raw_response(self, event: Json) -> None:
        """A proxy's error page has no CORS headers, so for another origin only this event tells its status."""
        self._note_status(event["requestId"], event["statusCode"])

    def _note_status(self, request_id: str, status: int) -> None:
        url = self._urls_by_request_id.get(request_id)
        if url and status in _PASSING_STATUSES and same_domain(url, self.page_load.url):
            self._report(url, f"status {status}")

    def _on_failure(self, event: Json) -> None:
        url = self._urls_by_request_id.get(event["requestId"])
        if url is None:
            return
        failure = failure_of_net_error(event["errorText"])
        # Another origin that gives no answer is seldom restarting. More often it is gone, or out of our reach.
        is_own_origin = origin_of(url) == origin_of(self.page_load.url)
        if is_shortage(failure) or (is_own_origin and is_connection_failure(failure)):
            self._report(url, failure.detail)

    def _report(self, url: str, trouble: str) -> None:
        if len(self._trouble_by_url) < REPORTED_PER_PAGE:
            self._trouble_by_url.setdefault(_reported_url(url), trouble)


def _reported_url(url: str) -> str:
    without_login, _login = split_login(url)
    return without_login[:_REPORTED_URL_LENGTH]
