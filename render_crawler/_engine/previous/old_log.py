"""An index of the log of --previous. Records stay in the file until a page needs its own."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

from render_crawler._engine.previous.open_questions import OpenQuestions
from render_crawler._engine.ways_of_reading import reason_against_reuse
from render_crawler._log.reader import decode_line, scan
from render_crawler._model.enums import Mode, Outcome
from render_crawler._model.loading import Snapshot
from render_crawler._model.records import Page, Queued, Record, Skipped, Start
from render_crawler._model.settings import Settings
from render_crawler._model.sources import Source, spelled_out
from render_crawler._urls.parts import is_bare_route, origin_of
from render_crawler._urls.patterns import PageKind, url_pattern

_SOURCES_CACHED = 2_000


class OldPage(NamedTuple):
    record: Page
    document: Source
    requests: list[Source]
    scripts: str
    state_before: str

    @property
    def kind(self) -> PageKind:
        return PageKind(url_pattern(self.record.url), self.scripts)


class OldLog:
    """Its URLs are today's: those of a build folder are moved to the origin at which it is served now."""

    def __init__(self, settings: Settings) -> None:
        """It has no pages until `read` is called."""
        self.path = Path()
        self._file: BinaryIO = io.BytesIO()
        self._settings = settings
        # The URLs of the good pages, each with the offset of its record. None if that cannot be reused.
        self._offsets: dict[str, int | None] = {}
        # By a hash of the page's origin and the digest: the offset of a record that spells the source out.
        self._source_offsets: dict[int, int] = {}
        # Hashes of the URLs with a fragment that pages linked to, and of those that proved to be routes.
        self._linked_fragments: set[int] = set()
        self._routes: set[int] = set()
        # By the hash of each URL that gave an answer but no page: the hash of that answer.
        self._other_answers: dict[int, int] = {}
        self._open_questions = OpenQuestions()
        self._old_folder_origin: re.Pattern[bytes] | None = None
        self._reason_against_run: str | None = None
        # How many good pages each reason keeps from being reused.
        self.reasons_against_reuse: Counter[str] = Counter()
        self._source_at = lru_cache(_SOURCES_CACHED)(self._read_source)

    def read(self, path: Path, file: BinaryIO) -> None:
        """Raises InputError if the log is damaged. The caller keeps the file open, in case its name is given away."""
        self.path = path
        self._file = file
        try:
            for offset, record in scan(file, path):
                self._apply(record, offset)
        except BaseException:
            self._offsets.clear()
            self._open_questions = OpenQuestions()
            raise

    @property
    def page_urls(self) -> Iterator[str]:
        return iter(self._offsets)

    @property
    def possible_page_urls(self) -> Iterator[str]:
        """Those of the good pages, and of the addresses that may be good pages though the crawl did not read them."""
        open_urls = map(self._today, self._open_questions.urls())
        return iter(dict.fromkeys([*self._offsets, *open_urls]))

    def page(self, url: str) -> OldPage | None:
        """None if there is no record that could be reused."""
        offset = self._offsets.get(url)
        if offset is None:
            return None
        record = self._page_at(offset)
        assert record.sources is not None
        requests = []
        for named in record.sources.requests:
            source = named if isinstance(named, Source) else self._source_at(origin_of(url), named)
            if source is None:
                return None
            requests.append(source)
        return OldPage(record, record.sources.document, requests, record.sources.scripts, record.sources.state_before)

    def was_no_page(self, url: str) -> bool:
        return hash(url) in self._other_answers

    def had_answer(self, url: str, snapshot: Snapshot) -> bool:
        """True if it was no page, and has the same status, type and target today."""
        answer = (snapshot.status, snapshot.content_type, snapshot.redirect_to)
        return self._other_answers.get(hash(url)) == hash(answer)

    def routes_among(self, url: str, fragments: tuple[str, ...]) -> tuple[str, ...] | None:
        """None if one of them is new, since only the page itself can tell whether that is a route."""
        routes = tuple(fragment for fragment in fragments if hash(f"{url}#{fragment}") in self._routes)
        others = (fragment for fragment in fragments if fragment not in routes)
        return routes if all(hash(f"{url}#{fragment}") in self._linked_fragments for fragment in others) else None

    def at_todays_origin(self, content: bytes) -> bytes:
        """Our folder server has another port in each crawl."""
        server = self._settings.folder_server
        if self._old_folder_origin is None or server is None:
            return content
        return self._old_folder_origin.sub(server.public_origin.encode(), content)

    def _apply(self, record: Record, offset: int) -> None:
        self._open_questions.apply(record)
        if isinstance(record, Start):
            self._apply_start(record)
        elif isinstance(record, Page):
            self._apply_page(record, offset)
        elif isinstance(record, Queued | Skipped):
            url = self._today(record.url)
            self._offsets.pop(url, None)
            if is_bare_route(url):
                self._routes.add(hash(url))

    def _apply_start(self, start: Start) -> None:
        self._reason_against_run = reason_against_reuse(start, self._settings)
        if start.from_folder and start.seeds and not start.options.get("base_url"):
            self._old_folder_origin = re.compile(re.escape(origin_of(start.seeds[0]).encode()) + rb"(?!\d)")

    def _apply_page(self, page: Page, offset: int) -> None:
        url = self._today(page.url)
        self._offsets.pop(url, None)
        self._other_answers.pop(hash(url), None)
        if page.outcome != Outcome.OK:
            target = page.redirect_to and self._today(page.redirect_to)
            if page.outcome != Outcome.FAILED:
                self._other_answers[hash(url)] = hash((page.status, page.content_type, target))
            return
        self._offsets[url] = offset if self._can_be_reused(page) else None
        if self._reason_against_run:
            self.reasons_against_reuse[self._reason_against_run] += 1
            return
        for source in spelled_out(page.sources) if page.sources else ():
            self._source_offsets[hash((origin_of(url), source.digest))] = offset
        for link in page.links:
            for fragment in link.fragments:
                self._linked_fragments.add(hash(f"{self._today(link.url)}#{fragment}"))

    def _can_be_reused(self, page: Page) -> bool:
        if self._reason_against_run or page.sources is None:
            return False
        return self._settings.options.mode is Mode.AUTO or not page.sources.by_route

    def _today(self, url: str) -> str:
        return self.at_todays_origin(url.encode()).decode() if self._old_folder_origin else url

    def _page_at(self, offset: int) -> Page:
        self._file.seek(offset)
        record = decode_line(self.at_todays_origin(self._file.readline()))
        assert isinstance(record, Page)
        return record

    def _read_source(self, origin: str, digest: str) -> Source | None:
        offset = self._source_offsets.get(hash((origin, digest)))
        sources = None if offset is None else self._page_at(offset).sources
        spelled = spelled_out(sources) if sources else []
        return next((source for source in spelled if source.digest == digest), None)
