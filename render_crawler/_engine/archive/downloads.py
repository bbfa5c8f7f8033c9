"""Requests a file that a page names and that no browser has loaded."""

from functools import partial

from msgspec.structs import replace
from multidict import CIMultiDictProxy

from render_crawler._engine.archive.named_files import NamedFile
from render_crawler._http.cookies import CookieJar
from render_crawler._http.exchanges import exchange_of
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.navigation_headers import referrer_for
from render_crawler._http.request import Purpose, Request
from render_crawler._model.exchanges import ExchangeKind, HttpExchange
from render_crawler._model.limits import BODY_BYTES
from render_crawler._model.loading import Failure, Job
from render_crawler._model.settings import Settings
from render_crawler._policy.kept_bodies import TOO_LARGE, reason_to_skip_body
from render_crawler._policy.request_rules import Action, Decision, PageRequest, RequestRules, ResourceType
from render_crawler._urls.domains import same_domain
from render_crawler._urls.parts import origin_of

# Without `text/html` for a file, so that a host does not answer for a missing one with its app's page.
_ACCEPT = {ExchangeKind.FILE: "*/*", ExchangeKind.FRAME: "text/html,application/xhtml+xml,*/*;q=0.8"}


class Downloads:
    def __init__(self, settings: Settings, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._rules = RequestRules(settings, plain=False)

    def refusal(self, file: NamedFile, job: Job) -> Decision | None:
        """By the rules for the page's own requests. Those for images are the strictest about trackers."""
        resource_type = ResourceType.DOCUMENT if file.kind is ExchangeKind.FRAME else ResourceType.IMAGE
        decision = self._rules.decide(PageRequest(file.url, resource_type, "GET", {}), job, clicking=False)
        return None if decision.action is Action.SEND else decision

    async def get(self, file: NamedFile, job: Job) -> HttpExchange | Failure:
        """Follows no redirect."""
        headers = {"accept": _ACCEPT[file.kind]}
        if referrer := referrer_for(file.url, job.url):
            headers["referer"] = referrer
        request = Request(
            file.url,
            Purpose.ARCHIVED_FILE,
            # A stranger's page must not be able to act in the user's name by naming a start origin.
            job.secrets if origin_of(job.url) in job.secrets else {},
            partial(_body_limit, file),
            headers=headers,
            jar=CookieJar(job.state.cookies if same_domain(file.url, job.url) else ()),
        )
        response = await self._fetcher.fetch(request)
        if isinstance(response, Failure):
            return response
        exchange = exchange_of(response, file.kind)
        problem = TOO_LARGE if response.truncated else reason_to_skip_body(exchange)
        return replace(exchange, body=None, problem=problem) if problem else exchange


def _body_limit(file: NamedFile, status: int, headers: CIMultiDictProxy[str]) -> int:
    head = HttpExchange(url=file.url, kind=file.kind, time=0, status=status, headers=tuple(headers.items()))
    return 0 if reason_to_skip_body(head) else BODY_BYTES
