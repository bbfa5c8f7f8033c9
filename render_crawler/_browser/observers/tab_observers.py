"""The observers that every tab has. A new one is added here, and `Rendering` reads its result."""

from typing import Any, TypeVar

from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.network.known_sources import KnownSources
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.network.unanswered_requests import UnansweredRequests
from render_crawler._browser.observers.dependencies import Dependencies
from render_crawler._browser.observers.failed_images import FailedImages
from render_crawler._browser.observers.failed_requests import FailedRequests
from render_crawler._browser.observers.forbidden_requests import ForbiddenRequests
from render_crawler._browser.observers.made_requests import MadeRequests
from render_crawler._browser.observers.missing_scripts import MissingScripts
from render_crawler._browser.observers.observer import Observer
from render_crawler._browser.observers.page_sources import PageSources
from render_crawler._browser.observers.passing_failures import PassingFailures
from render_crawler._browser.observers.pending_loads import PendingLoads
from render_crawler._browser.observers.response_cookies import ResponseCookies
from render_crawler._browser.observers.withheld_requests import WithheldRequests
from render_crawler._http.browser_trust import BrowserTrust
from render_crawler._model.settings import Settings

AnyObserver = TypeVar("AnyObserver", bound=Observer[Any])


class TabObservers:
    def __init__(
        self,
        session: TabSession,
        settings: Settings,
        unanswered: UnansweredRequests,
        known_sources: KnownSources,
        browser_trust: BrowserTrust,
    ) -> None:
        self._all: list[Observer[Any]] = []
        self.pending_loads = self._add(PendingLoads(session, unanswered))
        self.missing_scripts = self._add(MissingScripts(session))
        self.forbidden_requests = self._add(ForbiddenRequests(session))
        self.passing_failures = self._add(PassingFailures(session))
        self.failed_requests = self._add(FailedRequests(session))
        self.withheld_requests = self._add(WithheldRequests(session))
        self.made_requests = self._add(MadeRequests(session))
        self.dependencies = self._add(Dependencies(session))
        self.page_sources = self._add(PageSources(session, known_sources, settings.browser.locale))
        self.failed_images = self._add(FailedImages(session))
        self.response_cookies = self._add(ResponseCookies(session, browser_trust))

    def start(self, page_load: PageLoad) -> None:
        for observer in self._all:
            observer.start(page_load)

    def stop(self) -> None:
        for observer in self._all:
            observer.stop()

    def _add(self, observer: AnyObserver) -> AnyObserver:
        self._all.append(observer)
        return observer
