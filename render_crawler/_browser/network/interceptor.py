"""Every request of a tab is paused here, and then sent on, answered by us or refused."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.debug_log import log_page, shown_url
from render_crawler._browser.network.dns_cache import DnsCache
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.network.proxy_login import ProxyLogin
from render_crawler._browser.network.stub_responses import document_response, header_entries, stub_response
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.settings import Settings
from render_crawler._policy.request_rules import Action, PageRequest, RequestRules, ResourceType
from render_crawler._policy.secrets import with_secrets
from render_crawler._urls.parts import origin_of, target_of

logger = logging.getLogger(__name__)

# A page can have hundreds of these, so the log sums them up.
_LOGGED_AS_A_COUNT = (ResourceType.IMAGE, ResourceType.FONT)


class _ErrorReason(StrEnum):
    BLOCKED = "BlockedByClient"
    # The only reason for which a failed navigation leaves the page as it is.
    ABORTED = "Aborted"


class _PausedRequest(NamedTuple):
    id: str
    request: PageRequest
    page_load: PageLoad


class Interceptor:
    """Carries out what `RequestRules` decides, and adds the checks that need a lookup."""

    def __init__(
        self,
        session: TabSession,
        settings: Settings,
        fetcher: Fetcher,
        dns_cache: DnsCache,
        on_forbidden: Callable[[PageLoad, str], None],
    ) -> None:
        """`on_forbidden` is told of each URL that another origin's robots.txt keeps a page from requesting."""
        self._session = session
        self._settings = settings
        self._rules = RequestRules(settings, plain=False)
        self._robots = fetcher.robots
        self._dns_cache = dns_cache
        self._on_forbidden = on_forbidden
        self._page_load: PageLoad | None = None
        self._lookups: set[asyncio.Task[None]] = set()
        # For the log: by reason, and then by resource type.
        self._stub_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        session.on("Fetch.requestPaused", self._on_request)
        session.on("Fetch.authRequired", ProxyLogin(session, fetcher.proxies).answer_challenge)

    def start(self, page_load: PageLoad) -> None:
        self._page_load = page_load

    def stop(self) -> None:
        """Until the next page starts, every request is refused."""
        self.log_stub_counts()
        self._page_load = None

    def log_stub_counts(self) -> None:
        if self._page_load is None:
            return
        for reason, counts in self._stub_counts.items():
            summary = ", ".join(f"{count} {resource_type}" for resource_type, count in sorted(counts.items()))
            log_page(logger, self._page_load.job.url, "stubbed requests (%s): %s", summary, reason)
        self._stub_counts.clear()

    def _on_request(self, event: Json) -> None:
        page_load = self._page_load
        if page_load is None:
            self._fail(event["requestId"])
        elif event["resourceType"] == ResourceType.DOCUMENT and event["frameId"] == self._session.target_id:
            self._on_navigation(event, page_load)
        elif page_load.undelivered_document is not None:
            # The new page cannot have asked yet, so this comes from the tab's previous page.
            self._fail(event["requestId"])
        else:
            self._apply_rules(_PausedRequest(event["requestId"], _page_request(event), page_load))

    def _on_navigation(self, event: Json, page_load: PageLoad) -> None:
        if document := page_load.undelivered_document:
            page_load.undelivered_document = None
            self._fulfill(event["requestId"], document_response(document))
            return
        request = event["request"]
        if request["method"] == "GET":
            page_load.attempted_navigation = request["url"] + request.get("urlFragment", "")
        log_page(logger, page_load.job.url, "refused to leave the page for %s", shown_url(request["url"]))
        self._fail(event["requestId"], _ErrorReason.ABORTED)

    def _apply_rules(self, paused: _PausedRequest) -> None:
        decision = self._rules.decide(paused.request, paused.page_load.job, clicking=paused.page_load.clicking)
        if decision.action is Action.REFUSE:
            self._refuse(paused, decision.reason)
        elif decision.action is Action.STUB:
            self._stub(paused, decision.reason)
        elif self._settings.refuse_private or self._settings.options.strict_robots:
            lookup = asyncio.create_task(self._look_up_and_send(paused))
            self._lookups.add(lookup)
            lookup.add_done_callback(self._lookups.discard)
        else:
            self._send(paused)

    async def _look_up_and_send(self, paused: _PausedRequest) -> None:
        url = paused.request.url
        job = paused.page_load.job
        if self._settings.refuse_private and await self._dns_cache.is_private(url):
            self._refuse(paused, "a private address; see --allow-private")
            return
        if self._settings.options.strict_robots and origin_of(url) != origin_of(job.url):
            if refusal := await self._robots.check(url, job.secrets):
                self._on_forbidden(paused.page_load, url)
                self._refuse(paused, f"the robots.txt of its origin, {refusal.detail}")
                return
        self._send(paused)

    def _send(self, paused: _PausedRequest) -> None:
        params: Json = {"requestId": paused.id}
        job = paused.page_load.job
        origin = origin_of(paused.request.url)
        # A stranger's page must not be able to act in the user's name by requesting a start origin.
        page_is_trusted = origin_of(job.url) in job.secrets
        if page_is_trusted and (secrets := job.secrets.get(origin)):
            params["headers"] = header_entries(with_secrets(paused.request.headers, secrets))
        folder_server = self._settings.folder_server
        if folder_server and origin == folder_server.public_origin and origin != folder_server.local_origin:
            params["url"] = folder_server.local_origin + target_of(paused.request.url)
        self._session.post("Fetch.continueRequest", params)

    def _stub(self, paused: _PausedRequest, reason: str) -> None:
        request = paused.request
        self._fulfill(paused.id, stub_response(request.resource_type, request.headers.get("origin")))
        if not logger.isEnabledFor(logging.DEBUG):
            return
        if request.resource_type in _LOGGED_AS_A_COUNT:
            self._stub_counts[reason][request.resource_type] += 1
        else:
            _log_request("stubbed", paused, reason)

    def _refuse(self, paused: _PausedRequest, reason: str) -> None:
        self._fail(paused.id)
        _log_request("refused", paused, reason)

    def _fulfill(self, request_id: str, response: Json) -> None:
        self._session.post("Fetch.fulfillRequest", {"requestId": request_id, **response})

    def _fail(self, request_id: str, reason: _ErrorReason = _ErrorReason.BLOCKED) -> None:
        self._session.post("Fetch.failRequest", {"requestId": request_id, "errorReason": reason.value})


def _page_request(event: Json) -> PageRequest:
    request = event["request"]
    return PageRequest(
        url=request["url"],
        resource_type=event["resourceType"],
        method=request["method"],
        headers={name.lower(): value for name, value in request["headers"].items()},
        body=request.get("postData"),
    )


def _log_request(verb: str, paused: _PausedRequest, reason: str) -> None:
    request = paused.request
    page_url = paused.page_load.job.url
    log_page(logger, page_url, "%s %s (%s): %s", verb, shown_url(request.url), request.resource_type, reason)
