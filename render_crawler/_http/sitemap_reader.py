"""Finds a site's sitemaps and fetches them, following indexes and redirects."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from http import HTTPStatus
from typing import NamedTuple

from multidict import CIMultiDictProxy

from render_crawler._extract.sitemaps import Sitemap, SitemapParser
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.request import Purpose, Request
from render_crawler._http.response import Response
from render_crawler._model.enums import LoadError
from render_crawler._model.limits import SITEMAP_BYTES, SITEMAP_FILES
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure, Secrets
from render_crawler._policy.retries import host_trouble, is_shortage, may_pass
from render_crawler._urls.parts import origin_of, split_login
from render_crawler._urls.resolving import resolve

# A URL with its `lastmod`.
ListedPage = tuple[str, str | None]


class Unread(NamedTuple):
    """A file that met trouble which may pass."""

    url: str
    trouble: str
    # True if nothing more is asked of its host in this run.
    host_is_given_up: bool


OnTrouble = Callable[[Unread], None]


class _File(NamedTuple):
    url: str
    # True at an address that nobody named, where it is no problem to find nothing.
    guessed: bool


class SitemapReader:
    """Reads each file once. One that cannot be read is a notice, and no error."""

    def __init__(self, fetcher: Fetcher, notify: Notify) -> None:
        self._fetcher = fetcher
        self._notify = notify
        self._seen: set[str] = set()
        self._may_list_pages = False
        self.has_seen_hreflang = False
        # By URL: what kept a file from being read in full. One that is gone or forbidden by robots.txt is not here.
        self.troubles: dict[str, str] = {}
        self._refused_guesses: dict[str, str] = {}

    async def pages_of_sites(
        self, start_folders: list[str], secrets: Secrets, on_trouble: OnTrouble
    ) -> AsyncIterator[list[ListedPage]]:
        """The pages of each file that these sites name, or have in a usual place."""
        files = []
        for folder in start_folders:
            files += await self._first_files(folder, secrets)
        async for pages in self._pages_by_file(files, secrets, on_trouble):
            yield pages
        if not self._may_list_pages:
            # Some hosts refuse every missing file, so a refusal counts only where no other sitemap was found.
            self.troubles |= self._refused_guesses
            self._notify("No sitemap lists any page; looked in robots.txt and at /sitemap.xml.")

    def pages_of(self, url: str, secrets: Secrets, on_trouble: OnTrouble) -> AsyncGenerator[list[ListedPage], None]:
        """The pages of this file, and of each that it leads to."""
        return self._pages_by_file([_File(url, guessed=False)], secrets, on_trouble)

    def tell_of_trouble(self, unread: Unread) -> None:
        """Even at a guessed address, since there may well be a sitemap."""
        self._notify(f"The sitemap {unread.url} cannot be read: {unread.trouble}. Its pages may be missing.")

    async def _pages_by_file(
        self, files: list[_File], secrets: Secrets, on_trouble: OnTrouble
    ) -> AsyncGenerator[list[ListedPage], None]:
        waiting = deque(files)
        in_trouble: set[str] = set()
        while waiting and len(self._seen) < SITEMAP_FILES:
            file = waiting.popleft()
            url, _login = split_login(file.url)
            if url in self._seen:
                continue
            self._seen.add(url)
            answer = await self._fetcher.fetch(Request(url, Purpose.SITEMAP, secrets, _body_limit))
            if unread := self._as_unread(url, answer):
                self.troubles[url] = unread.trouble
                in_trouble.add(url)
                self._may_list_pages = True
                on_trouble(unread)
                continue
            sitemap = await _read(url, answer)
            self.has_seen_hreflang |= sitemap.has_hreflang
            self._note_problem(_File(url, file.guessed), answer, sitemap)
            # Where a guess redirects is still a guess.
            waiting.extend(_File(child, guessed=file.guessed and sitemap.moved) for child in sitemap.children)
            if sitemap.pages:
                self._may_list_pages = True
                yield sitemap.pages
        # They may be read after all, once they have answered as pages.
        self._seen -= in_trouble
        if waiting:
            self._notify(f"Stopped reading sitemaps at the limit of {SITEMAP_FILES:,} files.")

    def _note_problem(self, file: _File, answer: Response | Failure, sitemap: Sitemap) -> None:
        self.troubles.pop(file.url, None)
        if not sitemap.problem:
            return
        if sitemap.pages or sitemap.children or not file.guessed:
            self._notify(f"The sitemap {file.url} {sitemap.problem}.")
            if not _is_gone_or_forbidden(answer):
                self.troubles[file.url] = sitemap.problem
        elif isinstance(answer, Response) and answer.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            self._refused_guesses[file.url] = sitemap.problem

    def _as_unread(self, url: str, answer: Response | Failure) -> Unread | None:
        if isinstance(answer, Failure):
            # robots.txt is left unread when its site is down, or this machine has run out of something.
            is_given_up = self._fetcher.hosts.of(url).given_up is not None or self._fetcher.robots.must_read(url)
            if is_given_up or is_shortage(answer):
                return Unread(url, answer.detail, host_is_given_up=True)
        trouble = host_trouble(answer) if may_pass(answer) else None
        return Unread(url, trouble, host_is_given_up=False) if trouble else None

    async def _first_files(self, start_folder: str, secrets: Secrets) -> list[_File]:
        origin = origin_of(start_folder)
        files = []
        for address in await self._fetcher.robots.sitemaps(origin, secrets):
            if url := resolve(address, f"{origin}/"):
                files.append(_File(url, guessed=False))
        files.append(_File(f"{origin}/sitemap.xml", guessed=True))
        files.append(_File(f"{start_folder}sitemap.xml", guessed=True))
        return files


async def _read(url: str, answer: Response | Failure) -> Sitemap:
    if isinstance(answer, Failure):
        if answer.error is LoadError.ROBOTS:
            return Sitemap(problem=f"was not requested ({answer.detail})")
        return Sitemap(problem=f"cannot be read: {answer.detail}")
    if answer.is_redirect and answer.location:
        return Sitemap(children=[answer.location], moved=True)
    if answer.status != 200:
        return Sitemap(problem=f"answered with status {answer.status}")
    parser = await asyncio.to_thread(SitemapParser, answer.body, url, truncated=answer.truncated)
    # Not in the thread, which could not be cancelled.
    for _ in parser.steps():
        await asyncio.sleep(0)
    return parser.sitemap


def _is_gone_or_forbidden(answer: Response | Failure) -> bool:
    if isinstance(answer, Failure):
        return answer.error is LoadError.ROBOTS
    return answer.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


def _body_limit(status: int, headers: CIMultiDictProxy[str]) -> int:
    return SITEMAP_BYTES if status == 200 else 0
