"""Every request of a tab stops here, and is sent on, answered or refused."""

import asyncio
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from render_crawler._browser.cdp.protocol import Json, Session
from render_crawler._browser.network.dns_cache import DnsCache
from render_crawler._browser.network.stub_responses import document_answer, stand_in
from render_crawler._http.document import Document
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.limits import REPORTED_PER_PAGE, TEXT_FIELD_LENGTH
from render_crawler._model.loading import Job
from render_crawler._model.settings import Settings
from render_crawler._policy.request_rules import (
    NEEDED_TO_RENDER,
    Action,
    Decision,
    PageRequest,
    RequestRules,
    robots_refusal,
)
from render_crawler._policy.secrets import with_secrets
from render_crawler._urls.parts import origin_of, target_of


@dataclass
class Passage:
    """One page's time in the tab."""

    job: Job
    # Until it has been handed over.
    document: Document | None
    clicking: bool = False
    # Where the page tried to go, if its agent could not stop it first.
    left_for: str | None = None
    forbidden: dict[str, None] = field(default_factory=dict)

    def note_forbidden(self, url: str) -> None:
        if len(self.forbidden) < REPORTED_PER_PAGE and not self.clicking:
            self.forbidden[url[:TEXT_FIELD_LENGTH]] = None


class Gate:
    def __init__(
        self, session: Session, main_frame: str, settings: Settings, fetcher: Fetcher, dns_cache: DnsCache
    ) -> None:
        self._session, self._main_frame, self._settings = session, main_frame, settings
        self._rules, self._proxies, self._robots = RequestRules(settings), fetcher.proxies, fetcher.robots
        self._dns_cache = dns_cache
        self._lookups: set[asyncio.Task[None]] = set()
        self._challenged: set[str] = set()
        # Between pages, nothing passes.
        self.passage: Passage | None = None
        session.handlers |= {"Fetch.requestPaused": self._paused, "Fetch.authRequired": self._challenge}

    def see_request(self, url: str, kind: str) -> None:
        """Unlike `_paused`, this also hears of requests that the cache answers."""
        passage = self.passage
        if passage and passage.job.robots_rules and kind in NEEDED_TO_RENDER:
            if robots_refusal(passage.job, url):
                passage.note_forbidden(url)

    def _paused(self, event: Json) -> None:
        passage, raw = self.passage, event["request"]
        if passage is None:
            self._refuse(event)
        elif event["resourceType"] == "Document" and event["frameId"] == self._main_frame:
            self._navigation(event, passage)
        elif passage.document is not None:
            # The last words of the tab's previous page.
            self._refuse(event)
        else:
            headers = {name.lower(): value for name, value in raw["headers"].items()}
            request = PageRequest(raw["url"], event["resourceType"], raw["method"], headers, raw.get("postData"))
            decision = self._rules.decide(request, passage.job, clicking=passage.clicking)
            self._carry_out(decision, event, request, passage)

    def _navigation(self, event: Json, passage: Passage) -> None:
        if passage.document is not None:
            answer, passage.document = document_answer(passage.document), None
            self._session.post("Fetch.fulfillRequest", {"requestId": event["requestId"], **answer})
            return
        if event["request"]["method"] == "GET":
            passage.left_for = event["request"]["url"] + event["request"].get("urlFragment", "")
        # The one reason for which the browser leaves the page as it is.
        self._refuse(event, "Aborted")

    def _carry_out(self, decision: Decision, event: Json, request: PageRequest, passage: Passage) -> None:
        if decision.action is Action.REFUSE:
            self._refuse(event)
        elif decision.action is Action.STUB:
            answer = stand_in(request.resource_type, request.headers.get("origin"))
            self._session.post("Fetch.fulfillRequest", {"requestId": event["requestId"], **answer})
        elif self._settings.refuse_private or self._settings.options.strict_robots:
            task = asyncio.create_task(self._look_up_and_send(event, request, passage))
            self._lookups.add(task)
            task.add_done_callback(self._lookups.discard)
        else:
            self._send(event, request, passage)

    async def _look_up_and_send(self, event: Json, request: PageRequest, passage: Passage) -> None:
        url, settings = request.url, self._settings
        foreign = origin_of(url) != origin_of(passage.job.url)
        if settings.refuse_private and await self._dns_cache.is_private(url):
            self._refuse(event)
        elif settings.options.strict_robots and foreign and await self._robots.check(url, passage.job.secrets):
            passage.note_forbidden(url)
            self._refuse(event)
        else:
            self._send(event, request, passage)

    def _send(self, event: Json, request: PageRequest, passage: Passage) -> None:
        params: Json = {"requestId": event["requestId"]}
        origin, mirror = origin_of(request.url), self._settings.folder_server
        # A stranger's page must not be able to act in the user's name by requesting a start origin.
        if origin_of(passage.job.url) in passage.job.secrets and (secrets := passage.job.secrets.get(origin)):
            headers = with_secrets(request.headers, secrets)
            params["headers"] = [{"name": name, "value": value} for name, value in headers.items()]
        if mirror and origin == mirror.public_origin != mirror.local_origin:
            params["url"] = mirror.local_origin + target_of(request.url)
        self._session.post("Fetch.continueRequest", params)

    def _refuse(self, event: Json, reason: str = "BlockedByClient") -> None:
        self._session.post("Fetch.failRequest", {"requestId": event["requestId"], "errorReason": reason})

    def _challenge(self, event: Json) -> None:
        proxy, response = urlsplit(self._proxies.for_url(event["request"]["url"]) or ""), {"response": "CancelAuth"}
        if (
            event["authChallenge"].get("source") == "Proxy"
            and proxy.username
            and event["requestId"] not in self._challenged
        ):
            self._challenged.add(event["requestId"])
            username, password = unquote(proxy.username), unquote(proxy.password or "")
            response = {"response": "ProvideCredentials", "username": username, "password": password}
        self._session.post(
            "Fetch.continueWithAuth", {"requestId": event["requestId"], "authChallengeResponse": response}
        )
