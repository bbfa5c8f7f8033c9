"""Every request of a tab is paused here, and then sent on, answered by us or refused."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.debug_log import log_page, shown_url
from render_crawler._browser.network.dns_cache import DnsCache
from render_crawler._browser.network.logins import Logins
from render_crawler._browser.network.own_client import fetch_for_tab
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.network.requesters import Requesters, is_from_service_worker
from render_crawler._browser.network.stub_responses import document_response, header_entries, stub_response
from render_crawler._browser.network.system_trust import SystemTrust, is_response
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.settings import Settings
from render_crawler._policy.request_rules import Action, PageRequest, RequestRules, ResourceType, is_image_download
from render_crawler._policy.secrets import with_secrets
from render_crawler._policy.unsafe_actions import READ_ONLY_REASON
from render_crawler._policy.url_rules import UrlRules
from render_crawler._urls.parts import origin_of, target_of

logger = logging.getLogger(__name__)

# A page can have hundreds of these, so the log sums them up.
_LOGGED_AS_A_COUNT = (ResourceType.IMAGE, ResourceType.FONT)


class _ErrorReason(StrEnum):
    BLOCKED = "BlockedByClient"
    # Unlike what the user has blocked, a script that is refused so is reported.
    PRIVATE = "AccessDenied"
    # The only reason for which a failed navigation leaves the page as it is.
    ABORTED = "Aborted"


class _PausedRequest(NamedTuple):
    id: str
    request: PageRequest
    page_load: PageLoad
    # True if it comes from a frame or a worker of an origin that may not see the secrets.
    from_stranger: bool = False
    # True if a service worker makes it by itself, as when it fills its cache.
    unasked: bool = False
    is_service_worker_script: bool = False


class Interceptor:
    """Carries out what `RequestRules` decides, and adds the checks that need a lookup."""

    def __init__(
        self,
        session: TabSession,
        settings: Settings,
        fetcher: Fetcher,
        dns_cache: DnsCache,
        on_forbidden: Callable[[PageLoad, str], None],
        *,
        plain: bool,
    ) -> None:
        """`on_forbidden` is told of each URL that another origin's robots.txt keeps a page from requesting."""
        self._session = session
        self._settings = settings
        self._rules = RequestRules(settings, plain=plain)
        self._url_rules = UrlRules(settings)
        # A fast tab has neither frames from other origins nor service workers.
        self._requesters = Requesters(session) if plain else None
        self._fetcher = fetcher
        self._dns_cache = dns_cache
        self._on_forbidden = on_forbidden
        self._page_load: PageLoad | None = None
        self._shows_blank_page = False
        self._tasks: set[asyncio.Task[None]] = set()
        # For the log: by reason, and then by resource type.
        self._stub_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        session.on("Fetch.requestPaused", self._on_request)
        self._logins = Logins(session, fetcher)
        self._system_trust = SystemTrust(session, settings, fetcher)

    def start(self, page_load: PageLoad) -> None:
        self._page_load = page_load

    def stop(self) -> None:
        """Until the next page starts, every request is refused."""
        self.log_stub_counts()
        self._page_load = None

    def answer_next_navigation_with_blank_page(self) -> None:
        self._shows_blank_page = True

    def log_stub_counts(self) -> None:
        if self._page_load is None:
            return
        for reason, counts in self._stub_counts.items():
            summary = ", ".join(f"{count} {resource_type}" for resource_type, count in sorted(counts.items()))
            log_page(logger, self._page_load.job.url, "stubbed requests (%s): %s", summary, reason)
        self._stub_counts.clear()

    def _on_request(self, event: Json) -> None:
        if is_response(event):
            return
        page_load = self._page_load
        is_navigation = event["resourceType"] == ResourceType.DOCUMENT and event["frameId"] == self._session.target_id
        if is_navigation and self._shows_blank_page:
            self._shows_blank_page = False
            self._fulfill(event["requestId"], stub_response(ResourceType.DOCUMENT, None))
        elif page_load is None:
            self._fail(event["requestId"])
        elif is_navigation or _passes_on_navigation(event, page_load):
            self._on_navigation(event, page_load)
        elif page_load.undelivered_document is not None and not is_from_service_worker(event):
            # The new page cannot have asked yet, so this comes from the tab's previous page.
            self._fail(event["requestId"])
        else:
            self._apply_rules(self._paused_request(event, page_load))

    def _paused_request(self, event: Json, page_load: PageLoad) -> _PausedRequest:
        request = _page_request(event)
        if self._requesters is None:
            return _PausedRequest(event["requestId"], request, page_load)
        unasked = False
        is_workers_script = False
        if is_from_service_worker(event):
            is_workers_script = request.resource_type == ResourceType.SCRIPT or "service-worker" in request.headers
            asked_type = self._requesters.type_that_a_frame_asked_for(request.url)
            unasked = asked_type is None and not is_workers_script
            request = replace(request, resource_type=asked_type or request.resource_type)
        from_stranger = self._requesters.is_stranger(event, page_load.job)
        return _PausedRequest(event["requestId"], request, page_load, from_stranger, unasked, is_workers_script)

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
            if decision.reason == READ_ONLY_REASON:
                paused.page_load.refused_writes += 1
            self._refuse(paused, decision.reason)
        elif decision.action is Action.STUB:
            self._stub(paused, decision.reason)
        elif paused.unasked and (pattern := self._url_rules.matching_exclude(paused.request.url)):
            self._refuse(paused, f"--exclude {pattern}")
        elif self._settings.refuse_private or self._needs_robots_lookup(paused):
            self._start_task(self._look_up_and_send(paused))
        else:
            self._send(paused)

    def _start_task(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _look_up_and_send(self, paused: _PausedRequest) -> None:
        url = paused.request.url
        job = paused.page_load.job
        if self._settings.refuse_private and await self._dns_cache.is_private(url):
            self._refuse(paused, "a private address; see --allow-private", _ErrorReason.PRIVATE)
            return
        if self._needs_robots_lookup(paused) and (refusal := await self._fetcher.robots.check(url, job.secrets)):
            reason = f"the robots.txt of its origin, {refusal.detail}"
            if paused.request.resource_type == ResourceType.DOCUMENT:
                self._stub(paused, reason)
                return
            if not paused.unasked and not is_image_download(paused.request.headers):
                self._on_forbidden(paused.page_load, url)
            self._refuse(paused, reason)
            return
        self._send(paused)

    def _needs_robots_lookup(self, paused: _PausedRequest) -> bool:
        """`RequestRules` knows only the robots.txt of the page's own origin, and lets a page have what it asks for."""
        if paused.unasked:
            return True
        is_frame = paused.request.resource_type == ResourceType.DOCUMENT
        is_judged = is_frame or self._settings.options.strict_robots
        return is_judged and origin_of(paused.request.url) != origin_of(paused.page_load.job.url)

    def _send(self, paused: _PausedRequest) -> None:
        params: Json = {"requestId": paused.id}
        job = paused.page_load.job
        headers = paused.request.headers
        origin = origin_of(paused.request.url)
        # A stranger's page must not be able to act in the user's name by requesting a start origin.
        page_is_trusted = origin_of(job.url) in job.secrets and not paused.from_stranger
        if page_is_trusted and (secrets := job.secrets.get(origin)):
            secrets = self._logins.allow(paused.id, paused.request.url, secrets)
            headers = with_secrets(headers, secrets)
            params["headers"] = header_entries(headers)
        folder_server = self._settings.folder_server
        if folder_server and origin == folder_server.public_origin and origin != folder_server.local_origin:
            params["url"] = folder_server.local_origin + target_of(paused.request.url)
        needs_detour = "url" in params or self._fetcher.proxies.for_url(paused.request.url)
        if needs_detour and paused.is_service_worker_script:
            # For these the browser takes no other address, and asks nobody for a proxy's password.
            self._start_task(self._send_with_own_client(paused, headers))
            return
        if self._system_trust.must_see_response(params.get("url", paused.request.url)):
            params["interceptResponse"] = True
        self._session.post("Fetch.continueRequest", params)

    async def _send_with_own_client(self, paused: _PausedRequest, headers: Mapping[str, str]) -> None:
        request = {"url": paused.request.url, "method": paused.request.method, "headers": headers}
        if response := await fetch_for_tab(self._fetcher, request):
            self._fulfill(paused.id, response)
        else:
            self._fail(paused.id)

    def _stub(self, paused: _PausedRequest, reason: str) -> None:
        request = paused.request
        self._fulfill(paused.id, stub_response(request.content_kind, request.headers.get("origin")))
        if not logger.isEnabledFor(logging.DEBUG):
            return
        if request.resource_type in _LOGGED_AS_A_COUNT:
            self._stub_counts[reason][request.resource_type] += 1
        else:
            _log_request("stubbed", paused, reason)

    def _refuse(self, paused: _PausedRequest, reason: str, error: _ErrorReason = _ErrorReason.BLOCKED) -> None:
        self._fail(paused.id, error)
        _log_request("refused", paused, reason)

    def _fulfill(self, request_id: str, response: Json) -> None:
        self._session.post("Fetch.fulfillRequest", {"requestId": request_id, **response})

    def _fail(self, request_id: str, reason: _ErrorReason = _ErrorReason.BLOCKED) -> None:
        self._session.post("Fetch.failRequest", {"requestId": request_id, "errorReason": reason.value})


def _passes_on_navigation(event: Json, page_load: PageLoad) -> bool:
    """When a page that has installed a service worker is shown again, the worker asks for its document."""
    is_for_the_page = event["request"]["url"] == page_load.url.partition("#")[0]
    return is_for_the_page and page_load.undelivered_document is not None and is_from_service_worker(event)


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
