"""Reads each origin's robots.txt once and keeps it fresh, for pages, sitemaps and the requests of pages alike."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from multidict import CIMultiDictProxy

from render_crawler._frontier.host_limits import HostLimits
from render_crawler._http.cookies import CookieJar
from render_crawler._http.request import Purpose, Request
from render_crawler._http.response import Response
from render_crawler._model.bots import RENDERING_BOTS, Bot
from render_crawler._model.enums import LoadError, SkipReason
from render_crawler._model.limits import ROBOTS_BYTES
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure, Fault, Secrets
from render_crawler._model.options import Options
from render_crawler._model.refusal import Refusal
from render_crawler._policy.retries import wait_asked_for
from render_crawler._policy.robots import Robots, RobotsFile
from render_crawler._policy.url_rules import private_address_refusal
from render_crawler._urls.parts import origin_of

LIFETIME_SECONDS = 24 * 3600
# How long the last good copy serves on when the file can no longer be read. RFC 9309 allows that.
_GRACE_SECONDS = 3600
# A file that could not be read is asked for again after this long, and each further time after twice as long.
UNREADABLE_SECONDS = 30.0
_NO_RULES = Robots()

Fetch = Callable[[Request], Awaitable[Response | Failure]]


@dataclass(frozen=True)
class _Copy:
    robots: Robots
    read_at: float
    lifetime: float
    # Set if the file could not be read, which allows nothing.
    unreadable: Refusal | None = None
    # Set if that was because the host gave no answer.
    failure: Failure | None = None
    file: RobotsFile | None = None

    @property
    def is_stale(self) -> bool:
        return self.read_at + self.lifetime <= time.monotonic()


class RobotsCache:
    def __init__(self, options: Options, fetch: Fetch, hosts: HostLimits, notify: Notify) -> None:
        self._ignored = options.ignore_robots_txt
        self._agents = options.robots_groups
        self._fetch = fetch
        self._hosts = hosts
        self._notify = notify
        # The start origins that gave pages in an earlier run. If the file of one cannot be read now, it is taken to be
        # down and its URLs stay queued. Skipping them would end as finished a crawl that is half done.
        self.continued_origins: set[str] = set()
        # The origins whose file could not be read, and now has been. The crawl takes them out as it acts on that.
        self.readable_again: set[str] = set()
        # All by origin.
        self._outages: dict[str, Failure] = {}
        self._copies: dict[str, _Copy] = {}
        self._downloads: dict[str, asyncio.Task[Failure | None]] = {}

    async def close(self) -> None:
        downloads = list(self._downloads.values())
        for download in downloads:
            download.cancel()
        await asyncio.gather(*downloads, return_exceptions=True)

    async def check(self, url: str, secrets: Secrets, jar: CookieJar | None = None) -> Refusal | None:
        """Why the URL may not be requested, or None if it may. Reads the file first if need be."""
        if self.must_read(url) and (failure := await self.read(url, secrets, jar)):
            return Refusal(SkipReason.ROBOTS_UNREACHABLE, failure.detail)
        return self.known_refusal(url)

    def must_read(self, url: str) -> bool:
        """True if the URL cannot be judged until its origin's file has been read, or read again."""
        if self._ignored:
            return False
        copy = self._copies.get(origin_of(url))
        return copy is None or copy.is_stale

    def known_refusal(self, url: str) -> Refusal | None:
        """Judges by what has been read so far, so None does not mean that the URL may be requested."""
        copy = self._copies.get(origin_of(url))
        if self._ignored or copy is None:
            return None
        if line := copy.robots.refusal(url):
            return Refusal(SkipReason.ROBOTS, line)
        return None if copy.unreadable and copy.is_stale else copy.unreadable

    def has_tried(self, url: str) -> bool:
        """True if its origin's file has been read, or has turned out to be unreadable."""
        return origin_of(url) in self._copies

    def file_of(self, url: str) -> RobotsFile | None:
        """That of its origin, if it has been read. A missing file is an empty one."""
        copy = self._copies.get(origin_of(url))
        return copy.file if copy else None

    def line_against(self, bot: Bot, url: str) -> str | None:
        """The line that forbids the bot the URL, by what has been read so far."""
        file = self.file_of(url)
        return file.rules_for(bot.robots_groups).refusal(url) if file else None

    def rules_for_bots(self, url: str) -> tuple[str, ...] | None:
        """Like `known_rules`, for the bots that render. None if the file has not been read."""
        file = self.file_of(url)
        return tuple({file.rules_for(bot.robots_groups).rules for bot in RENDERING_BOTS}) if file else None

    def failure_at(self, url: str) -> Failure | None:
        """Why its origin gave no answer when it was asked for the file, if it gave none."""
        copy = self._copies.get(origin_of(url))
        return copy.failure if copy else None

    def is_unreadable(self, url: str) -> bool:
        """True if the last try at its origin's file failed."""
        copy = self._copies.get(origin_of(url))
        return copy is not None and copy.unreadable is not None

    def was_answered(self, url: str) -> bool:
        """True if its origin has given the file, or said that it has none, in this run or an earlier one."""
        origin = origin_of(url)
        return origin in self.continued_origins or (origin in self._copies and not self.is_unreadable(url))

    def known_rules(self, url: str) -> str:
        """The rules of the URL's origin as text, for a loader to hold the page's requests against."""
        return "" if self._ignored else self._robots_of(url).rules

    async def sitemaps(self, origin: str, secrets: Secrets) -> tuple[str, ...]:
        """The addresses that the file lists, as written. It is read for them even if its rules are ignored."""
        if origin not in self._copies or self.must_read(origin):
            await self.read(origin, secrets)
        return self._robots_of(origin).sitemaps

    async def read(self, url: str, secrets: Secrets, jar: CookieJar | None = None) -> Failure | None:
        """Returns a failure that is our own, or an outage. The file is then still to be read.

        Callers that ask at the same time share one download, which goes on if one of them is cancelled.
        """
        origin = origin_of(url)
        if origin in self._outages and origin in self.continued_origins:
            return self._outages[origin]
        if origin not in self._downloads:
            self._downloads[origin] = asyncio.create_task(self._download(origin, secrets, jar))
        return await asyncio.shield(self._downloads[origin])

    def _robots_of(self, url: str) -> Robots:
        copy = self._copies.get(origin_of(url))
        return copy.robots if copy else _NO_RULES

    async def _download(self, origin: str, secrets: Secrets, jar: CookieJar | None) -> Failure | None:
        request = Request(f"{origin}/robots.txt", Purpose.ROBOTS_TXT, secrets, _body_limit, jar=jar)
        try:
            result = await self._fetch(request)
        finally:
            del self._downloads[origin]
        if isinstance(result, Failure) and result.fault is Fault.OURS:
            return result
        copy = self._new_copy(origin, result)
        is_unreachable = copy.unreadable is not None and copy.unreadable.reason is SkipReason.ROBOTS_UNREACHABLE
        if is_unreachable and origin in self.continued_origins and not self._ignored:
            self._outages[origin] = Failure(LoadError.ROBOTS, _why_unreadable(result).detail)
            return self._outages[origin]
        if self.is_unreadable(origin) and not copy.unreadable:
            self.readable_again.add(origin)
        self._copies[origin] = copy
        if not self._ignored:
            self._hosts.of(origin).crawl_delay = copy.robots.crawl_delay
        return None

    def _new_copy(self, origin: str, result: Response | Failure) -> _Copy:
        now = time.monotonic()
        if isinstance(result, Response) and not _means_not_now(result.status):
            file = RobotsFile(self._whole_lines(origin, result))
            return _Copy(file.rules_for(self._agents), now, LIFETIME_SECONDS, file=file)
        earlier = self._copies.get(origin)
        if earlier and not earlier.unreadable:
            return replace(earlier, read_at=now, lifetime=_GRACE_SECONDS)
        lifetime = max(2 * earlier.lifetime if earlier else UNREADABLE_SECONDS, wait_asked_for(result))
        failure = result if isinstance(result, Failure) else None
        return _Copy(_NO_RULES, now, min(lifetime, LIFETIME_SECONDS), _why_unreadable(result), failure)

    def _whole_lines(self, origin: str, response: Response) -> bytes:
        body = response.body
        if response.truncated:
            self._notify(f"{origin}/robots.txt is read up to the limit of {ROBOTS_BYTES // 1024} KB.")
            # A line that the limit cut in two could allow more than the whole one.
            last_line_end = max(body.rfind(b"\n"), body.rfind(b"\r"))
            body = body[:last_line_end]
        return body


def _body_limit(status: int, headers: CIMultiDictProxy[str]) -> int:
    return ROBOTS_BYTES if 200 <= status < 300 else 0


def _means_not_now(status: int) -> bool:
    """Every other 4xx says that there is no such file, which allows everything."""
    return status >= 500 or status == 429


def _why_unreadable(result: Response | Failure) -> Refusal:
    if isinstance(result, Response):
        return Refusal(SkipReason.ROBOTS_UNREACHABLE, f"robots.txt cannot be read: status {result.status}")
    if result.error is LoadError.PRIVATE:
        return private_address_refusal(result.detail)
    return Refusal(SkipReason.ROBOTS_UNREACHABLE, f"robots.txt cannot be read: {result.detail}")
