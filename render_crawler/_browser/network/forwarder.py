"""Sends a paused request on to its server, with the secrets that it may carry."""

from collections.abc import Callable, Coroutine, Mapping
from functools import partial
from typing import Any

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.exchanges.recorder import ExchangeRecorder
from render_crawler._browser.network.answers import Answers
from render_crawler._browser.network.logins import Logins
from render_crawler._browser.network.own_client import fetch_for_tab
from render_crawler._browser.network.paused_request import PausedRequest
from render_crawler._browser.network.stub_responses import header_entries
from render_crawler._browser.network.system_trust import SystemTrust
from render_crawler._browser.replay.tab_player import TabPlayer
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.settings import Settings
from render_crawler._policy.secrets import with_secrets
from render_crawler._urls.parts import origin_of, target_of


class Forwarder:
    def __init__(
        self,
        session: TabSession,
        settings: Settings,
        fetcher: Fetcher,
        answers: Answers,
        recorder: ExchangeRecorder | None,
        start_task: Callable[[Coroutine[Any, Any, None]], object],
    ) -> None:
        self._session = session
        self._settings = settings
        self._fetcher = fetcher
        self._answers = answers
        self._recorder = recorder
        self._start_task = start_task
        self._logins = Logins(session, fetcher)
        self._system_trust = SystemTrust(session, settings, fetcher, recorder)
        self.player: TabPlayer | None = None

    def use_player(self, player: TabPlayer) -> None:
        self.player = player
        self._system_trust.player = player

    def send(self, paused: PausedRequest) -> None:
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
        if self.player and self.player.answers(paused, partial(self._fetch_with_own_client, paused, headers)):
            return
        folder_server = self._settings.folder_server
        if folder_server and origin == folder_server.public_origin and origin != folder_server.local_origin:
            params["url"] = folder_server.local_origin + target_of(paused.request.url)
        needs_detour = "url" in params or self._fetcher.proxies.for_url(paused.request.url)
        if needs_detour and paused.is_service_worker_script:
            # For these the browser takes no other address, and asks nobody for a proxy's password.
            self._start_task(self._send_with_own_client(paused, headers))
            return
        is_recorded = self.player or (self._recorder and self._recorder.wants_response(paused.id))
        if is_recorded or self._system_trust.must_see_response(params.get("url", paused.request.url)):
            params["interceptResponse"] = True
        self._session.post("Fetch.continueRequest", params)

    async def _send_with_own_client(self, paused: PausedRequest, headers: Mapping[str, str]) -> None:
        if response := await self._fetch_with_own_client(paused, headers):
            if self.player:
                self.player.record_own(paused.id, response)
            self._answers.fulfill(paused.id, response)
        else:
            self._answers.fail(paused.id)

    async def _fetch_with_own_client(self, paused: PausedRequest, headers: Mapping[str, str]) -> Json | None:
        request = {"url": paused.request.url, "method": paused.request.method, "headers": headers}
        return await fetch_for_tab(self._fetcher, request, self._recorder, paused.id)
