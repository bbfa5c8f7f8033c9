"""Whether a page's request may be written to the log, and tells the truth when it is sent again from there."""

import re
import time
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote

from render_crawler._model.limits import URL_LENGTH
from render_crawler._model.loading import Job
from render_crawler._model.redaction import may_name_a_secret
from render_crawler._model.sources import SourceKind
from render_crawler._model.visitor_state import VisitorState
from render_crawler._policy.sources import SourceRequest

# Shorter values, such as a language, are no secrets, and turn up in cookies by chance.
_SHORTEST_SECRET = 6
_CODE_IN_A_PATH = re.compile(r"[\w.~+-]{12,}")
_CREDENTIALS = re.compile(r"^https?://[^/]*@|;\w*sess", re.IGNORECASE)
_RANDOM_FRACTION = re.compile(r"0\.\d{8,}")
_TIMESTAMP = re.compile(r"(?P<seconds>\d{10})(?:\d{3})?")
_SECONDS_PER_DAY = 86_400


def is_repeatable(request: SourceRequest, job: Job, state_after: VisitorState) -> bool:
    """False if it may hold a secret, or was made unique to get past a cache, which would answer its repetition."""
    path, _, query = request.target.partition("?")
    if len(request.target) > URL_LENGTH or _CREDENTIALS.search(path):
        return False
    parameters = [(name, value) if value else ("", name) for name, value in parse_qsl(query, keep_blank_values=True)]
    named_values = [*parameters, *request.headers]
    if any(may_name_a_secret(name) for name, _ in named_values):
        return False
    values = [word for _, value in named_values for word in value.split()]
    if request.kind == SourceKind.DATA:
        if any(map(_is_cache_buster, values)):
            return False
        values += [code for code in _CODE_IN_A_PATH.findall(unquote(path)) if any(map(str.isdigit, code))]
    long_values = [value for value in values if len(value) >= _SHORTEST_SECRET]
    if not long_values:
        return True
    return not any(value in text for text in _private_texts(job, state_after) for value in long_values)


def _is_cache_buster(value: str) -> bool:
    if timestamp := _TIMESTAMP.fullmatch(value):
        return abs(int(timestamp["seconds"]) - time.time()) < _SECONDS_PER_DAY
    return _RANDOM_FRACTION.fullmatch(value) is not None


def _private_texts(job: Job, state_after: VisitorState) -> Iterator[str]:
    for headers in job.secrets.values():
        yield from headers.values()
    for state in (job.state, state_after):
        yield from (unquote(cookie.value) for cookie in state.cookies)
        yield from state.storage.local.values()
        yield from state.storage.session.values()
        yield from state.storage.databases.values()
