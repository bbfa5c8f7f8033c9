"""Sends a paused request on to its server, with the secrets that it may carry, and passes its response back."""

from collections.abc import Mapping
from functools import partial

from render_crawler._browser.background_tasks import BackgroundTasks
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
    ) -> None:
        self._session = session
        self._settings = settings
        self._fetcher = fetcher
        self._answers = answers
        self._recorder = recorder
        self._tasks = BackgroundTasks()
        self._logins = Logins(session, fetcher)
        self._system_trust = SystemTrust(fetcher.browser_trust, insecure=settings.options.insecure)
        # With one, every response is paused, and goes on through it.
        self.player: TabPlayer | None = None
        session.on_gone(self._tasks.cancel)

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
            self._tasks.start(self._send_with_own_client(paused, headers))
            return
        is_recorded = self.player or (self._recorder and self._recorder.wants_response(paused.id))
        order = paused.page_load.response_order
        is_ordered = order and order.rules.must_see_response(paused.request)
        if is_recorded or is_ordered or self._system_trust.must_see_response(params.get("url", paused.request.url)):
            params["interceptResponse"] = True
        self._session.post("Fetch.continueRequest", params)

    def receive(self, event: Json) -> None:
        """Takes a response that `send` has had the browser pause."""
        if self._system_trust.may_be_certificate_error(event):
            self._tasks.start(self._answer_in_browsers_place(event))
        else:
            self._system_trust.note_response(event)
            self._pass_on(event)

    def _pass_on(self, event: Json) -> None:
        if self.player:
            self.player.record(event)
        elif self._recorder and self._recorder.wants_response(event["requestId"]):
            self._recorder.record(event)
        else:
            self._session.post("Fetch.continueRequest", {"requestId": event["requestId"]})

    async def _answer_in_browsers_place(self, event: Json) -> None:
        """The browser sent nothing to a server that it does not trust, so no request is made twice."""
        response = None
        if await self._system_trust.issuer_is_unknown(event):
            response = await fetch_for_tab(self._fetcher, event["request"], self._recorder, event["requestId"])
        if response:
            self._give_own_response(event["requestId"], response)
        else:
            self._pass_on(event)

    async def _send_with_own_client(self, paused: PausedRequest, headers: Mapping[str, str]) -> None:
        if response := await self._fetch_with_own_client(paused, headers):
            self._give_own_response(paused.id, response)
        else:
            self._answers.fail(paused.id)

    def _give_own_response(self, request_id: str, response: Json) -> None:
        if self.player:
            self.player.record_own(request_id, response)
        self._answers.fulfill(request_id, response)

    async def _fetch_with_own_client(self, paused: PausedRequest, headers: Mapping[str, str]) -> Json | None:
        request = {"url": paused.request.url, "method": paused.request.method, "headers": headers}
        return await fetch_for_tab(self._fetcher, request, self._recorder, paused.id)
