"""Asks a site whether the sources of an old record are unchanged."""

import asyncio
from collections.abc import Iterable, Iterator
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from render_crawler._engine.tasks import Tasks
from render_crawler._extract.charset import decode_body
from render_crawler._http.cookies import CookieJar
from render_crawler._http.document import answer_of
from render_crawler._http.document_fetcher import DocumentFetcher
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.response import Response
from render_crawler._http.source_requests import send_source_request
from render_crawler._model.loading import Failure, Job
from render_crawler._model.settings import Settings
from render_crawler._model.sources import Source
from render_crawler._policy.sources import Answer, SourceRequest, header_digest_of, request_of, source_of
from render_crawler._urls.parts import origin_of

# As many as a browser sends to one host at a time.
_REQUESTS_AT_ONCE = 6
_ANSWERS_REMEMBERED = 20_000
# What a browser takes text for whose type names no encoding.
_DEFAULT_TEXT_TYPE = "text/plain; charset=windows-1252"


class _Asker(NamedTuple):
    page_url: str
    cookies_hash: int


class _Today(NamedTuple):
    """What a request's answer is today."""

    # By digest. It has several if its text can be read in several ways.
    sources: dict[str, Source]
    # Its Vary header.
    vary: str
    asker: _Asker

    def holds_for(self, job: Job) -> bool:
        if "*" in self.vary or "referer" in self.vary:
            return job.url == self.asker.page_url
        return "cookie" not in self.vary or _asker_of(job).cookies_hash == self.asker.cookies_hash


class DocumentToday(NamedTuple):
    response: Response
    # None if it has changed.
    source: Source | None


class Revalidation:
    def __init__(self, settings: Settings, fetcher: Fetcher, tasks: Tasks) -> None:
        self._settings = settings
        self._fetcher = fetcher
        self._tasks = tasks
        self._documents = DocumentFetcher(settings, fetcher)
        # By the page's origin and the request. The entry that was used longest ago comes first.
        self._answers: dict[tuple[str, SourceRequest], asyncio.Future[_Today]] = {}
        # The origins whose 304 answers have been seen to leave out headers that matter.
        self._terse_origins: set[str] = set()

    async def document(self, job: Job, old: Source, jar: CookieJar) -> DocumentToday | Failure:
        response = await self._documents.request(job, jar, self._conditions(job, old))
        if isinstance(response, Response) and response.status == HTTPStatus.NOT_MODIFIED:
            if self._confirms(job, old, answer_of(response)):
                return DocumentToday(response, old)
            response = await self._documents.request(job, jar, {})
        if isinstance(response, Failure):
            return response
        today = source_of(SourceRequest(), answer_of(response))
        return DocumentToday(response, today if today.digest == old.digest else None)

    async def requests(self, job: Job, old: list[Source], jar: CookieJar) -> list[Source] | None:
        """The same sources with today's validators, or None if one has changed."""
        if any(self._is_known_to_have_changed(job, source) for source in old):
            return None
        unchanged: list[Source] = []
        for first in range(0, len(old), _REQUESTS_AT_ONCE):
            batch = old[first : first + _REQUESTS_AT_ONCE]
            answers = [self._answer_to(job, source, jar) for source in batch]
            for source, answer in zip(batch, answers, strict=True):
                # Other pages may wait for the same answer.
                today = await asyncio.shield(answer)
                if not today.holds_for(job):
                    today = await self._ask(job, source, jar)
                if source.digest not in today.sources:
                    return None
                unchanged.append(today.sources[source.digest])
        return unchanged

    def _is_known_to_have_changed(self, job: Job, old: Source) -> bool:
        answer = self._answers.get((origin_of(job.url), request_of(old)))
        if answer is None or not answer.done():
            return False
        return answer.result().holds_for(job) and old.digest not in answer.result().sources

    def _answer_to(self, job: Job, old: Source, jar: CookieJar) -> asyncio.Future[_Today]:
        key = (origin_of(job.url), request_of(old))
        answer = self._answers.pop(key, None) or self._tasks.spawn(self._ask(job, old, jar))
        self._answers[key] = answer
        if len(self._answers) > _ANSWERS_REMEMBERED:
            del self._answers[next(iter(self._answers))]
        return answer

    async def _ask(self, job: Job, old: Source, jar: CookieJar) -> _Today:
        request = request_of(old)
        send = partial(send_source_request, self._fetcher, job, request, jar)
        answer = await send(self._conditions(job, old))
        if answer and answer.status == HTTPStatus.NOT_MODIFIED:
            if self._confirms(job, old, answer):
                return _today([old], answer, job)
            answer = await send({})
        if answer is None:
            return _Today({}, vary="", asker=_asker_of(job))
        sources = (source_of(request, answer._replace(body=body)) for body in _as_a_tab_may_report(answer))
        return _today(sources, answer, job)

    def _conditions(self, job: Job, old: Source) -> dict[str, str]:
        # A build gives its files new dates, or the same fixed date whatever they hold. Reading them costs little.
        if self._settings.folder_server:
            return {}
        if old.header_digest and origin_of(job.url) in self._terse_origins:
            return {}
        if old.etag:
            return {"if-none-match": old.etag}
        # One date serves all variants of a file, and today's sign-in or headers may choose another.
        if old.last_modified and not self._settings.signed_in:
            return {"if-modified-since": old.last_modified}
        return {}

    def _confirms(self, job: Job, old: Source, not_modified: Answer) -> bool:
        """A 304 speaks only of the body. And a file that was put back has an older date, which counts as unmodified."""
        if header_digest_of(request_of(old), not_modified.headers) != old.header_digest:
            self._terse_origins.add(origin_of(job.url))
            return False
        return not old.last_modified or not_modified.headers.get("last-modified") in (None, old.last_modified)


def _today(sources: Iterable[Source], answer: Answer, job: Job) -> _Today:
    vary = answer.headers.get("vary", "").lower()
    return _Today({source.digest: source for source in sources}, vary, _asker_of(job))


def _asker_of(job: Job) -> _Asker:
    return _Asker(job.url, hash(tuple((cookie.name, cookie.value) for cookie in job.state.cookies)))


def _as_a_tab_may_report(answer: Answer) -> Iterator[bytes]:
    """The old digest is of the text that the browser made of the body, in UTF-8."""
    yield answer.body
    if not answer.body.isascii():
        for content_type in (answer.headers.get("content-type", ""), _DEFAULT_TEXT_TYPE):
            yield decode_body(answer.body, content_type).text.encode(errors="replace")
