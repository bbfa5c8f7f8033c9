"""What becomes of each request that a page makes in the browser."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import partial
from typing import NamedTuple

from render_crawler._model.enums import SkipReason, Via
from render_crawler._model.loading import Job
from render_crawler._model.refusal import Refusal
from render_crawler._model.settings import Settings
from render_crawler._policy.robots import robots_of
from render_crawler._policy.trackers import is_library, is_tracker, reports_page
from render_crawler._policy.unsafe_actions import READ_ONLY_REASON, may_write
from render_crawler._policy.unsafe_addresses import signs_out
from render_crawler._policy.url_rules import UrlRules
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import origin_of


class ResourceType(StrEnum):
    """The kinds of request that our rules tell apart, as the browser names them. It has more."""

    DOCUMENT = "Document"
    SCRIPT = "Script"
    STYLESHEET = "Stylesheet"
    IMAGE = "Image"
    FONT = "Font"
    MEDIA = "Media"
    XHR = "XHR"
    FETCH = "Fetch"
    EVENT_SOURCE = "EventSource"
    PING = "Ping"
    PREFETCH = "Prefetch"
    MANIFEST = "Manifest"
    CSP_REPORT = "CSPViolationReport"
    OTHER = "Other"


# Without one of these, a search engine renders another page than a visitor sees.
NEEDED_TO_RENDER = (
    ResourceType.SCRIPT,
    ResourceType.STYLESHEET,
    ResourceType.XHR,
    ResourceType.FETCH,
    ResourceType.EVENT_SOURCE,
)
DATA_TYPES = (ResourceType.XHR, ResourceType.FETCH, ResourceType.EVENT_SOURCE)
_CALLS_TO_A_SERVER = (ResourceType.XHR, ResourceType.FETCH, ResourceType.PING)
_PREFETCH_HEADERS = ("sec-purpose", "purpose", "x-purpose", "x-moz")
# The page script downloads an image as data, with this Accept header, when a page's script depends on that image.
IMAGE_ACCEPT = "image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.81"


@dataclass(frozen=True)
class PageRequest:
    url: str
    resource_type: str
    method: str
    # With lower-case names.
    headers: Mapping[str, str]
    body: str | None = None

    @property
    def content_kind(self) -> str:
        """The resource type of what is asked for, whichever way it is asked for."""
        return ResourceType.IMAGE if is_image_download(self.headers) else self.resource_type


class Action(Enum):
    SEND = auto()
    # Answer on the spot with something empty but valid, so that the page carries on as if it had loaded.
    STUB = auto()
    REFUSE = auto()


class Decision(NamedTuple):
    action: Action
    # The rule that kept the request from being sent.
    reason: str = ""
    # True if that rule may let the request pass in a crawl that could otherwise reuse the page's record.
    may_change: bool = False
    # True if an archive of the page is complete without the request.
    is_unwanted: bool = False


_SEND = Decision(Action.SEND)


class RequestRules:
    def __init__(self, settings: Settings, *, plain: bool) -> None:
        """`plain` is true for the tabs of plain mode, in which only the crawl's rules hold anything back."""
        self._plain = plain
        self._options = settings.options
        self._signed_in = settings.signed_in
        self._url_rules = UrlRules(settings)
        self._identity = Identity(settings.options.drop_param, settings.options.keep_param)
        self._blocked = [re.compile(pattern) for pattern in settings.options.block]

    def decide(self, request: PageRequest, job: Job, *, clicking: bool) -> Decision:
        """For anything but the page's own document."""
        if reason := self._reason_to_block(request):
            return Decision(Action.REFUSE, reason, is_unwanted=True)
        # Before the writes, since those are reported to the user and a beacon is not worth that.
        if not self._options.allow_trackers and self._is_tracking(request, job.url):
            return Decision(Action.STUB, "a tracker; see --allow-trackers", is_unwanted=True)
        if reason := self._reason_to_call_unsafe(request, clicking):
            return Decision(Action.REFUSE, reason)
        if request.resource_type == ResourceType.DOCUMENT:
            return self._decide_frame(request.url, job)
        if self._is_only_seen_or_heard(request):
            return Decision(Action.STUB, "not needed to read the page")
        if request.resource_type in (ResourceType.MANIFEST, ResourceType.CSP_REPORT):
            return Decision(Action.REFUSE, "not needed to read the page", is_unwanted=True)
        if self._options.strict_robots and (refusal := robots_refusal(job, request.url)):
            return Decision(Action.REFUSE, f"robots.txt, {refusal.detail}", may_change=True)
        return _SEND

    def _reason_to_block(self, request: PageRequest) -> str | None:
        for pattern in self._blocked:
            if pattern.search(request.url):
                return f"--block {pattern.pattern}"
        return "a prefetch" if is_prefetch(request) else None

    def _reason_to_call_unsafe(self, request: PageRequest, clicking: bool) -> str | None:
        if clicking or self._options.read_only:
            strict = clicking or request.content_kind in _CALLS_TO_A_SERVER
            if may_write(request.method, request.url, request.body, request.headers, strict=strict):
                return "it follows a click, and could change something" if clicking else READ_ONLY_REASON
        if self._signed_in and _ends_session(request):
            return "it would end the session"
        return None

    def _is_tracking(self, request: PageRequest, page_url: str) -> bool:
        url = request.url
        if request.resource_type == ResourceType.PING:
            return True
        # In a picture of the page, an image that is made from its address may be a QR code.
        if request.content_kind == ResourceType.IMAGE and not self._options.takes_pictures:
            if reports_page(url, page_url):
                return True
        # A crawl of a tracker's own site needs that site's files.
        if not is_tracker(url) or is_tracker(page_url):
            return False
        if request.resource_type == ResourceType.SCRIPT:
            return reports_page(url, page_url) or not is_library(url, with_ad_networks=self._plain)
        return True

    def _decide_frame(self, url: str, job: Job) -> Decision:
        """A frame of the page's origin is read with the page, so it loads only if the crawl could load it as one."""
        if origin_of(url) != origin_of(job.url):
            return self._decide_foreign_frame(url)
        # The log judges the address without the parameters that the crawl drops, but the browser requests them too.
        for address in (self._identity.of(url), url):
            refusal = self._url_rules.refusal(
                address,
                Via.FRAME,
                in_scope=not job.scope_folders or address.startswith(job.scope_folders),
                robots=partial(robots_refusal, job),
            )
            if refusal:
                return Decision(Action.STUB, f"{refusal.reason}, {refusal.detail}", may_change=True)
        return _SEND

    def _decide_foreign_frame(self, url: str) -> Decision:
        """It is a part of the page, as a script is, so neither the scope nor --include applies."""
        if not self._plain:
            return Decision(Action.STUB, "a frame from another origin, which is left to the crawl as a link")
        for address in (self._identity.of(url), url):
            if pattern := self._url_rules.matching_exclude(address):
                return Decision(Action.STUB, f"{SkipReason.EXCLUDED}, --exclude {pattern}", may_change=True)
        return _SEND

    def _is_only_seen_or_heard(self, request: PageRequest) -> bool:
        if self._plain:
            return False
        if request.resource_type in (ResourceType.IMAGE, ResourceType.FONT):
            return not self._options.loads_images
        return request.resource_type == ResourceType.MEDIA


def is_image_download(headers: Mapping[str, str]) -> bool:
    """True for the page script's own request for an image, which is none of the page's data requests."""
    return IMAGE_ACCEPT in headers.values()


def robots_refusal(job: Job, url: str) -> Refusal | None:
    """By the rules that came with the job, which say nothing about other origins."""
    if not job.robots_rules or origin_of(url) != origin_of(job.url):
        return None
    line = robots_of(job.robots_rules).refusal(url)
    return Refusal(SkipReason.ROBOTS, line) if line else None


def is_prefetch(request: PageRequest) -> bool:
    if request.resource_type == ResourceType.PREFETCH or "next-router-prefetch" in request.headers:
        return True
    return any("prefetch" in request.headers.get(name, "") for name in _PREFETCH_HEADERS)


def _ends_session(request: PageRequest) -> bool:
    # A route's code may well be called logout.js.
    is_code = request.resource_type in (ResourceType.SCRIPT, ResourceType.STYLESHEET)
    return not is_code and signs_out(request.url)
