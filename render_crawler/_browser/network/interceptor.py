"""Every request of a tab is paused here, and then sent on, answered by us or refused."""

import logging
from functools import partial

from render_crawler._browser.background_tasks import BackgroundTasks
from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.debug_log import log_page, shown_url
from render_crawler._browser.exchanges.recorder import ExchangeRecorder
from render_crawler._browser.network.answers import Answers, ErrorReason
from render_crawler._browser.network.dns_cache import DnsCache
from render_crawler._browser.network.forwarder import Forwarder
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.network.paused_request import PausedRequest, paused_request
from render_crawler._browser.network.requesters import Requesters, is_from_service_worker
from render_crawler._browser.network.stub_responses import document_response, stub_response
from render_crawler._browser.observers.tab_observers import TabObservers
from render_crawler._browser.replay.playback import Playback
from render_crawler._browser.replay.tab_player import TabPlayer
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.settings import Settings
from render_crawler._policy.request_rules import Action, RequestRules, ResourceType, is_image_download
from render_crawler._policy.unsafe_actions import READ_ONLY_REASON
from render_crawler._policy.url_rules import UrlRules
from render_crawler._urls.parts import origin_of

logger = logging.getLogger(__name__)


class Interceptor:
    """Carries out what `RequestRules` decides, and adds the checks that need a lookup."""

    def __init__(
        self,
        session: TabSession,
        settings: Settings,
        fetcher: Fetcher,
        dns_cache: DnsCache,
        observers: TabObservers,
        recorder: ExchangeRecorder | None,
        *,
        plain: bool,
    ) -> None:
        """`observers` are told of what the browser's events do not show."""
        self._session = session
        self._settings = settings
        self._rules = RequestRules(settings, plain=plain)
        self._url_rules = UrlRules(settings)
        # A fast tab has neither frames from other origins nor service workers.
        self._requesters = Requesters(session) if plain else None
        self._fetcher = fetcher
        self._dns_cache = dns_cache
        self._observers = observers
        self._recorder = recorder
        self._page_load: PageLoad | None = None
        self._shows_blank_page = False
        self._tasks = BackgroundTasks()
        session.on("Fetch.requestPaused", self._on_pause)
        self._answers = Answers(session, recorder)
        self._forwarder = Forwarder(session, settings, fetcher, self._answers, recorder)

    def use_playback(self, playback: Playback) -> None:
        self._forwarder.player = TabPlayer(self._session, playback)

    def start(self, page_load: PageLoad) -> None:
        self._page_load = page_load

    def stop(self) -> None:
        """Until the next page starts, every request is refused."""
        self.log_stub_counts()
        self._page_load = None

    def answer_next_navigation_with_blank_page(self) -> None:
        self._shows_blank_page = True

    def log_stub_counts(self) -> None:
        if self._page_load is not None:
            self._answers.log_stub_counts(self._page_load.job.url)

    def _on_pause(self, event: Json) -> None:
        if "responseStatusCode" in event or "responseErrorReason" in event:
            self._on_response(event)
        else:
            self._on_request(event)

    def _on_response(self, event: Json) -> None:
        order = self._page_load.response_order if self._page_load else None
        if order and order.rules.holds_response(event):
            order.hold(event, partial(self._forwarder.receive, event))
        else:
            self._forwarder.receive(event)

    def _on_request(self, event: Json) -> None:
        page_load = self._page_load
        is_navigation = event["resourceType"] == ResourceType.DOCUMENT and event["frameId"] == self._session.target_id
        if is_navigation and self._shows_blank_page:
            self._shows_blank_page = False
            self._answers.fulfill(event["requestId"], stub_response(ResourceType.DOCUMENT, None))
        elif page_load is None:
            self._answers.fail(event["requestId"])
        elif is_navigation or _passes_on_navigation(event, page_load):
            self._on_navigation(event, page_load)
        elif page_load.undelivered_document is not None and not is_from_service_worker(event):
            # The new page cannot have asked yet, so this comes from the tab's previous page.
            self._answers.fail(event["requestId"])
        elif (order := page_load.response_order) and order.rules.holds_request(event):
            order.hold(event, partial(self._on_turn_of_request, event, page_load))
        else:
            self._on_other_request(event, page_load)

    def _on_turn_of_request(self, event: Json, page_load: PageLoad) -> None:
        if page_load is self._page_load:
            self._on_other_request(event, page_load)
        else:
            self._answers.fail(event["requestId"])

    def _on_other_request(self, event: Json, page_load: PageLoad) -> None:
        paused = paused_request(event, page_load, self._requesters)
        if paused.unasked and self._requesters:
            self._tasks.start(self._apply_rules_after_catching_up(event, page_load, self._requesters))
        else:
            self._apply_rules(event, paused)

    async def _apply_rules_after_catching_up(self, event: Json, page_load: PageLoad, requesters: Requesters) -> None:
        """The page may turn out to have asked for it after all."""
        await requesters.catch_up()
        if self._page_load is None:
            self._answers.fail(event["requestId"])
        else:
            self._apply_rules(event, paused_request(event, page_load, requesters))

    def _on_navigation(self, event: Json, page_load: PageLoad) -> None:
        if document := page_load.undelivered_document:
            page_load.undelivered_document = None
            self._answers.fulfill(event["requestId"], document_response(document))
            return
        request = event["request"]
        if request["method"] == "GET":
            page_load.attempted_navigation = request["url"] + request.get("urlFragment", "")
        log_page(logger, page_load.job.url, "refused to leave the page for %s", shown_url(request["url"]))
        self._answers.fail(event["requestId"], ErrorReason.ABORTED)

    def _apply_rules(self, event: Json, paused: PausedRequest) -> None:
        decision = self._rules.decide(paused.request, paused.page_load.job, clicking=paused.page_load.clicking)
        if self._recorder:
            self._recorder.note_request(event, paused)
            if decision.is_unwanted:
                self._recorder.note_unwanted(paused.id)
        if decision.may_change:
            self._observers.page_sources.note_unrepeatable()
        if decision.action is Action.REFUSE:
            if decision.reason == READ_ONLY_REASON:
                paused.page_load.refused_writes += 1
            self._answers.refuse(paused, decision.reason)
        elif decision.action is Action.STUB:
            self._answers.stub(paused, decision.reason)
        elif paused.unasked and (pattern := self._url_rules.matching_exclude(paused.request.url)):
            self._answers.refuse(paused, f"--exclude {pattern}")
        elif self._settings.refuse_private or self._needs_robots_lookup(paused):
            self._tasks.start(self._look_up_and_send(paused))
        else:
            self._send(paused)

    def _send(self, paused: PausedRequest) -> None:
        if paused.page_load is self._page_load and not paused.unasked and not paused.from_stranger:
            self._observers.dependencies.note_sent(paused.request)
        if self._forwarder.player:
            # Or else the code of workers would be requested once more, for its digest.
            self._observers.page_sources.note_unrepeatable()
        elif paused.page_load is self._page_load:
            self._observers.page_sources.note_sent(paused.request)
        self._forwarder.send(paused)

    async def _look_up_and_send(self, paused: PausedRequest) -> None:
        url = paused.request.url
        job = paused.page_load.job
        if self._settings.refuse_private and await self._dns_cache.is_private(url):
            self._observers.page_sources.note_unrepeatable()
            self._answers.refuse(paused, "a private address; see --allow-private", ErrorReason.PRIVATE)
            return
        if self._needs_robots_lookup(paused) and (refusal := await self._fetcher.robots.check(url, job.secrets)):
            self._observers.page_sources.note_unrepeatable()
            reason = f"the robots.txt of its origin, {refusal.detail}"
            if paused.request.resource_type == ResourceType.DOCUMENT:
                self._answers.stub(paused, reason)
                return
            if not paused.unasked and not is_image_download(paused.request.headers):
                self._observers.forbidden_requests.add(paused.page_load, url)
            self._answers.refuse(paused, reason)
            return
        self._send(paused)

    def _needs_robots_lookup(self, paused: PausedRequest) -> bool:
        """`RequestRules` knows only the robots.txt of the page's own origin, and lets a page have what it asks for."""
        if paused.unasked:
            return True
        is_frame = paused.request.resource_type == ResourceType.DOCUMENT
        is_judged = is_frame or self._settings.options.strict_robots
        return is_judged and origin_of(paused.request.url) != origin_of(paused.page_load.job.url)


def _passes_on_navigation(event: Json, page_load: PageLoad) -> bool:
    """When a page that has installed a service worker is shown again, the worker asks for its document."""
    is_for_the_page = event["request"]["url"] == page_load.url.partition("#")[0]
    return is_for_the_page and page_load.undelivered_document is not None and is_from_service_worker(event)
