"""The sources that a browser's tabs have read, so that the body of a shared file is taken from a tab only once."""

import asyncio
from collections.abc import Mapping
from typing import NamedTuple

from render_crawler._http.cookies import CookieJar
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.source_requests import send_source_request
from render_crawler._model.loading import Job
from render_crawler._model.sources import Source
from render_crawler._policy.sources import SourceRequest, source_of
from render_crawler._urls.parts import origin_of

_REMEMBERED = 2_000
_VERSION_HEADERS = ("etag", "last-modified", "content-length")
_SIGNS_OF_A_SOCKET = (b"WebSocket", b"WebTransport")


class _Known(NamedTuple):
    version: tuple[str, ...]
    source: Source


class KnownSources:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        # Both by the page's origin and the request. The entry that was used longest ago comes first.
        self._read_in_tabs: dict[tuple[str, SourceRequest], _Known] = {}
        self._worker_scripts: dict[tuple[str, SourceRequest], asyncio.Task[Source | None]] = {}

    def get(self, origin: str, request: SourceRequest, headers: Mapping[str, str] | None) -> Source | None:
        """None unless the response headers are those of the known answer. Without any, the newest answer counts."""
        known = self._read_in_tabs.pop((origin, request), None)
        if known is None:
            return None
        self._read_in_tabs[origin, request] = known
        return known.source if headers is None or known.version == _version(headers) else None

    def add(self, origin: str, request: SourceRequest, headers: Mapping[str, str], source: Source) -> None:
        self._read_in_tabs[origin, request] = _Known(_version(headers), source)
        if len(self._read_in_tabs) > _REMEMBERED:
            del self._read_in_tabs[next(iter(self._read_in_tabs))]

    async def of_worker_script(self, job: Job, request: SourceRequest) -> Source | None:
        """A tab is not told what its workers load, so we request their code once ourselves."""
        key = (origin_of(job.url), request)
        if key not in self._worker_scripts:
            if len(self._worker_scripts) >= _REMEMBERED:
                return None
            self._worker_scripts[key] = asyncio.create_task(self._request_worker_script(job, request))
        return await asyncio.shield(self._worker_scripts[key])

    def close(self) -> None:
        for task in self._worker_scripts.values():
            task.cancel()

    async def _request_worker_script(self, job: Job, request: SourceRequest) -> Source | None:
        answer = await send_source_request(self._fetcher, job, request, CookieJar(job.state.cookies), {})
        # Nor is a tab told of its workers' sockets.
        if answer is None or any(sign in answer.body for sign in _SIGNS_OF_A_SOCKET):
            return None
        return source_of(request, answer)


def _version(headers: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(headers.get(name, "") for name in _VERSION_HEADERS)
