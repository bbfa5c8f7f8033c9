"""Reads plain text, JSON or XML as it is. A crawl does not download such a body, so this takes a second request."""

import re
from typing import NamedTuple

from w3lib.encoding import http_content_type_encoding

from render_crawler._engine.single_run import SingleRun
from render_crawler._http.navigation_headers import navigation_headers
from render_crawler._http.page_kinds import stated_type
from render_crawler._http.request import Purpose, Request
from render_crawler._model.errors import CrawlError
from render_crawler._model.loading import Failure, Job

_TEXT_TYPE = re.compile(r"text/.+|application/(?:.+[-+])?(?:json|ndjson|xml|yaml|javascript)")
_MOST_MEGABYTES = 2
_MOST_BYTES = _MOST_MEGABYTES * 1024 * 1024


class TextFile(NamedTuple):
    text: str
    # Sentences on why it may not be what the reader expects.
    warnings: list[str]


def is_text(media_type: str | None) -> bool:
    return _TEXT_TYPE.fullmatch(media_type or "") is not None


async def read_text_file(job: Job, run: SingleRun) -> TextFile:
    """`job` is that of the first request, whose headers are sent again so that the server gives the same type."""
    headers = navigation_headers(job.url, job.referrer, run.settings.client_hints.headers())
    request = Request(job.url, Purpose.TEXT_FILE, job.secrets, lambda status, headers: _MOST_BYTES, headers=headers)
    response = await run.fetcher.fetch(request)
    if isinstance(response, Failure):
        raise CrawlError(f"{job.url} could not be read ({response.detail}). Try again later.")
    media_type = stated_type(response.headers)
    if not (200 <= response.status < 300 and is_text(media_type)):
        raise CrawlError(f"{job.url} gave no text when it was asked again (status {response.status}). Try again later.")

    encoding = http_content_type_encoding(response.header("Content-Type")) or "utf-8-sig"
    warnings = [f"This is no HTML page, but {media_type}, and is given as it is."]
    if response.truncated:
        warnings.append(f"Only its first {_MOST_MEGABYTES} MB were read.")
    return TextFile(response.body.decode(encoding, errors="replace"), warnings)
