"""Fetches a page and reads it as served. Every loader begins here, so each page costs one document request."""

import asyncio
import dataclasses
import re
from dataclasses import dataclass, field

from msgspec.structs import replace
from multidict import CIMultiDictProxy

from render_crawler._extract.charset import codec_of, decode
from render_crawler._extract.facts import Content
from render_crawler._extract.links import served_links
from render_crawler._extract.markup import Markup, parse_refresh
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.request import Purpose, Request
from render_crawler._http.response import Response
from render_crawler._model.enums import LoadError
from render_crawler._model.limits import BODY_BYTES, LINKS_PER_PAGE
from render_crawler._model.loading import Failure, Fault, Job, Snapshot
from render_crawler._model.records import Link
from render_crawler._model.settings import Settings
from render_crawler._policy.not_found import may_be_app_shell
from render_crawler._policy.request_rules import robots_refusal
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import split_login
from render_crawler._urls.resolving import resolve

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_LOOKS_LIKE_HTML = re.compile(
    rb"(\xef\xbb\xbf)?\s*<(!doctype html|!--|html|head|body|script|title|div|h1|[abp])\b", re.I
)
_SNIFFED_BYTES = 512
# Reading a larger page would hold up every other one, so it goes to a thread.
_LARGE_BYTES = 4 * 1024 * 1024
# A refresh that waits longer leaves a person time to read the page.
REDIRECTING_REFRESH_SECONDS = 5


@dataclass(frozen=True)
class Document:
    response: Response
    # The page as a client without JavaScript sees it.
    snapshot: Snapshot
    html: str = ""
    encoding: str = "utf-8"
    links: dict[str, Link] = field(default_factory=dict)
    # True if scripts could make it another page than the one served.
    scripted: bool = False


class Documents:
    def __init__(self, settings: Settings, fetcher: Fetcher) -> None:
        self._options, self._fetcher = settings.options, fetcher
        self._rendering = settings.options.mode != "static"
        self.identity = Identity(settings.options.drop_param, settings.options.keep_param)

    async def fetch(self, job: Job) -> Document | Failure:
        response = await self._get(job)
        if isinstance(response, Failure):
            return response
        kind = response.header("Content-Type")
        bare = Snapshot(
            status=response.status,
            content_type=_media_type(kind)[:100] or None,
            retry_after=response.retry_after,
            latency=response.latency,
            cookies_changed=response.cookies_changed,
        )
        if response.is_redirect:
            return Document(response, self._redirect(response, bare))
        wanted = self._appetite(response.status, response.headers)
        if not wanted or not (kind or _LOOKS_LIKE_HTML.match(response.body, 0, _SNIFFED_BYTES)):
            return Document(response, bare)
        if response.truncated:
            return Failure(LoadError.TOO_LARGE, f"body over the limit of {BODY_BYTES >> 20} MB", Fault.PAGE)
        large = len(response.body) > _LARGE_BYTES
        document = await asyncio.to_thread(self._read, response, bare) if large else self._read(response, bare)
        return too_many_links(document.snapshot.links) or document

    async def _get(self, job: Job) -> Response | Failure:
        """A site that insists on a parameter which the crawl drops, such as a session id, is asked with it."""
        first = await self._fetcher.fetch(Request(job.url, Purpose.PAGE, job.secrets, self._appetite))
        location = first.location if isinstance(first, Response) and first.is_redirect else None
        if not location or location == job.url or self.identity.of(location) != job.url:
            return first
        if robots_refusal(job, location):
            return first
        second = await self._fetcher.fetch(Request(split_login(location)[0], Purpose.PAGE, job.secrets, self._appetite))
        return second if isinstance(second, Failure) else dataclasses.replace(second, url=job.url)

    def _appetite(self, status: int, headers: CIMultiDictProxy[str]) -> int:
        if not (200 <= status < 300 or (status == 404 and self._rendering)) or status in (204, 205):
            return 0
        if headers.get("Content-Disposition", "").lower().startswith("attachment"):
            return 0
        return BODY_BYTES if _media_type(headers.get("Content-Type", "")) in ("", *_HTML_TYPES) else 0

    def _redirect(self, response: Response, bare: Snapshot) -> Snapshot:
        if (location := response.location) is None:
            return replace(bare, detail="redirects to an address that is not http or https")
        # Browsers carry the fragment over a redirect that names none.
        route = "" if "#" in location else "".join(response.url.partition("#")[1:])
        target = self.identity.of(location + route)
        return replace(bare, redirect_to=target, links=[Link(target, "", True, True, "redirect")])

    def _read(self, response: Response, bare: Snapshot) -> Document:
        html, encoding = decode(response.body, response.header("Content-Type"))
        markup = Markup(html, response.url, encoding)
        scripted = markup.could_run() and not _sandboxed(response.header("Content-Security-Policy"))
        rendered = None if scripted else True
        links = served_links(markup, self.identity, rendered)
        redirect_to = None
        if refresh := self._refresh(response, markup, scripted):
            target, at_once = refresh
            links[target] = Link(target, "", True, True if at_once else rendered, "redirect")
            redirect_to = target if at_once else None
        fingerprint = markup.fingerprint() if scripted and not redirect_to and self._options.mode == "auto" else ""
        content = Content(markup, with_scripts=False)
        facts = content.facts(response.header("X-Robots-Tag"))
        if response.status == 404 and not (scripted and may_be_app_shell(404, facts)):
            return Document(response, bare)
        snapshot = replace(
            bare,
            is_html=True,
            redirect_to=redirect_to,
            links=list(links.values()),
            served=facts,
            live=None if scripted else facts,
            gist_hash=content.gist_hash(links),
            view_hash=content.view_hash() if self._rendering and not scripted else None,
            fingerprint=fingerprint,
        )
        return Document(response, snapshot, html, encoding, links, scripted and redirect_to is None)

    def _refresh(self, response: Response, markup: Markup, scripted: bool) -> tuple[str, bool] | None:
        """Where a refresh leads, and whether it makes the page a redirect."""
        header = parse_refresh(response.header("Refresh"))
        if (refresh := header or markup.refresh(with_scripts=False)) is None:
            return None
        url = resolve(refresh[1], markup.base, codec_of(markup.encoding)) if refresh[1] else response.url
        if url is None:
            return None
        target, soon = self.identity.of(url), refresh[0] <= REDIRECTING_REFRESH_SECONDS
        if target == response.url:
            # A page that refreshes itself is only a bounce if it came with a new cookie.
            return (target, True) if refresh[0] <= 1 and response.cookies_changed else None
        only_without_scripts = scripted and self._rendering and not (header or markup.refresh(with_scripts=True))
        return target, soon and not only_without_scripts


def too_many_links(links: list[Link]) -> Failure | None:
    if len(links) > LINKS_PER_PAGE:
        return Failure(LoadError.TOO_LARGE, f"over the limit of {LINKS_PER_PAGE:,} links per page", Fault.PAGE)
    return None


def as_served(document: Document, job: Job, save: tuple[str, ...]) -> Snapshot:
    """The snapshot of a page that gets no tab."""
    wanted = save and document.snapshot.is_html and not job.verify_only
    return replace(document.snapshot, source=document.html) if wanted else document.snapshot


def _media_type(content_type: str) -> str:
    return re.split("[;,]", content_type)[0].strip().lower()


def _sandboxed(policy: str) -> bool:
    return any(rule.split()[:1] == ["sandbox"] and "allow-scripts" not in rule for rule in re.split("[;,]", policy))
