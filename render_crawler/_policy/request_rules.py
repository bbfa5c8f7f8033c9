"""What becomes of each request that a page makes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from render_crawler._model.loading import Job
from render_crawler._model.settings import Settings
from render_crawler._policy.robots import robots_of
from render_crawler._policy.trackers import is_tracker
from render_crawler._policy.unsafe_actions import may_write, signs_out
from render_crawler._urls.parts import origin_of

# Kinds of request, as the browser names them, whose absence changes what a search engine renders.
NEEDED_TO_RENDER = ("Script", "Stylesheet", "XHR", "Fetch", "EventSource")
_PREFETCH_HEADERS = ("sec-purpose", "purpose", "x-purpose", "x-moz")


class Verdict(Enum):
    SEND = auto()
    # Answered on the spot with something empty but valid, so that the page carries on as if it had loaded.
    STAND_IN = auto()
    REFUSE = auto()


@dataclass(frozen=True)
class Request:
    url: str
    kind: str
    method: str
    # With lower-case names.
    headers: Mapping[str, str]
    body: str | None = None


class RequestRules:
    def __init__(self, settings: Settings) -> None:
        self._options, self._signed_in = settings.options, settings.signed_in
        self._blocked = [re.compile(pattern) for pattern in self._options.block]
        self._excluded = [re.compile(pattern) for pattern in self._options.exclude]

    def judge(self, request: Request, job: Job, *, clicking: bool) -> Verdict:
        """For anything but the page's own document."""
        url, page_url, robots = request.url, job.url, robots_of(job.robots)
        own = origin_of(url) == origin_of(page_url)
        if any(pattern.search(url) for pattern in self._blocked) or _is_prefetch(request):
            return Verdict.REFUSE
        if (clicking and may_write(request.method, url, request.body)) or (self._signed_in and _ends_session(request)):
            return Verdict.REFUSE
        if not self._options.allow_trackers and (
            request.kind == "Ping" or (is_tracker(url) and not is_tracker(page_url))
        ):
            return Verdict.STAND_IN
        if request.kind == "Document":
            # A frame is a link: one to another origin is left for the crawl to judge and load as a page of its own.
            in_scope = own and (not job.folders or url.startswith(job.folders))
            allowed = (
                in_scope and not robots.refusal(url) and not any(pattern.search(url) for pattern in self._excluded)
            )
            return Verdict.SEND if allowed else Verdict.STAND_IN
        if request.kind == "Media" or (request.kind in ("Image", "Font") and not self._options.draws):
            return Verdict.STAND_IN
        if request.kind in ("Manifest", "CSPViolationReport") or (
            self._options.strict_robots and own and robots.refusal(url)
        ):
            return Verdict.REFUSE
        return Verdict.SEND


def with_secrets(headers: Mapping[str, str], secrets: Mapping[str, str]) -> dict[str, str]:
    """`headers` has lower-case names. Cookies are joined, and a token that an app sends itself is kept."""
    joined = {**headers, **{name.lower(): value for name, value in secrets.items()}}
    if "authorization" in headers:
        joined["authorization"] = headers["authorization"]
    if headers.get("cookie") and joined["cookie"] != headers["cookie"]:
        joined["cookie"] += f"; {headers['cookie']}"
    return joined


def _is_prefetch(request: Request) -> bool:
    announced = any("prefetch" in request.headers.get(name, "") for name in _PREFETCH_HEADERS)
    return announced or request.kind == "Prefetch" or "next-router-prefetch" in request.headers


def _ends_session(request: Request) -> bool:
    # A route's code may well be called logout.js.
    return request.kind not in ("Script", "Stylesheet") and signs_out(request.url)
