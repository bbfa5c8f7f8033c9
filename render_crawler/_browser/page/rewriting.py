"""When --mode auto may write a page's document into the window of the one before, instead of navigating.

That is the `route` shortcut for a site without a router. js/rewriting/ has the conditions that only the page can judge.
"""

from collections import Counter
from typing import NamedTuple

from render_crawler._browser.network.stub_responses import body_for_tab
from render_crawler._extract.charset import decode_body
from render_crawler._http.document import Document
from render_crawler._http.navigation_headers import referrer_for
from render_crawler._model.loading import Job
from render_crawler._urls.patterns import route_pattern

# It saves the same few milliseconds on every page. For a larger one, its checks would cost more than that.
_LARGEST_BODY_BYTES = 64 * 1024
# A kind with fewer pages would not earn back its first samples, each of which is read twice.
_FULL_LOADS_BEFORE = 20
_KINDS_COUNTED = 10_000
# A window keeps the values that its first document came with.
_LASTING_HEADERS = (
    "Content-Language",
    "Content-Security-Policy",
    "Cross-Origin-Embedder-Policy",
    "Permissions-Policy",
    "Referrer-Policy",
)


class WindowTerms(NamedTuple):
    """What must be the same for all documents of one window."""

    encoding: str
    headers: tuple[str, ...]


def window_terms(document: Document) -> WindowTerms | None:
    """None for a document that is neither written into a window nor overwritten."""
    response = document.response
    if document.media_type != "text/html" or len(response.body) > _LARGEST_BODY_BYTES or response.header("Refresh"):
        return None
    return WindowTerms(document.encoding, tuple(map(response.header, _LASTING_HEADERS)))


def page_to_write(job: Job, document: Document) -> dict[str, str]:
    """The argument of `rewriteDocument` in js/rewriting/rewrite.js."""
    html = decode_body(body_for_tab(document), f"text/html; charset={document.encoding}").text
    return {
        "url": job.url,
        "html": html,
        "referrer": referrer_for(job.url, job.referrer) or "",
        "lastModified": document.response.header("Last-Modified"),
    }


class KindSizes:
    def __init__(self) -> None:
        self._full_loads: Counter[tuple[str, str]] = Counter()

    def note_full_load(self, job: Job, document: Document) -> None:
        kind = _kind_of(job, document)
        if kind in self._full_loads or len(self._full_loads) < _KINDS_COUNTED:
            self._full_loads[kind] += 1

    def is_worth_rewriting(self, job: Job, document: Document) -> bool:
        return self._full_loads[_kind_of(job, document)] >= _FULL_LOADS_BEFORE


def _kind_of(job: Job, document: Document) -> tuple[str, str]:
    return route_pattern(job.url), document.snapshot.fingerprint
