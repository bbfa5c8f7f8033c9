"""When --mode auto may write a page's document into the window of the one before, instead of navigating.

That is the `route` shortcut for a site without a router. js/rewriting/ has the conditions that only the page can judge.
"""

from typing import NamedTuple

from render_crawler._browser.network.stub_responses import body_for_tab
from render_crawler._extract.charset import decode_body
from render_crawler._http.document import Document
from render_crawler._http.navigation_headers import referrer_for
from render_crawler._model.loading import Job

# It saves the same few milliseconds on every page. For a larger one, its checks would cost more than that.
_LARGEST_BODY_BYTES = 64 * 1024
# A window keeps the values that its first document came with.
_LASTING_HEADERS = (
    "Content-Language",
    "Content-Security-Policy",
    "Cross-Origin-Embedder-Policy",
    "Permissions-Policy",
    "Referrer-Policy",
)


class WindowSettings(NamedTuple):
    """What must be the same for all documents of one window."""

    encoding: str
    headers: tuple[str, ...]


def window_settings(document: Document) -> WindowSettings | None:
    """None for a document that is neither written into a window nor overwritten."""
    response = document.response
    if document.media_type != "text/html" or len(response.body) > _LARGEST_BODY_BYTES or response.header("Refresh"):
        return None
    return WindowSettings(document.encoding, tuple(map(response.header, _LASTING_HEADERS)))


def page_to_write(job: Job, document: Document) -> dict[str, str]:
    """The argument of `rewriteDocument` in js/rewriting/rewrite.js."""
    html = decode_body(body_for_tab(document), f"text/html; charset={document.encoding}").text
    return {
        "url": job.url,
        "html": html,
        "referrer": referrer_for(job.url, job.referrer) or "",
        "lastModified": document.response.header("Last-Modified"),
    }
