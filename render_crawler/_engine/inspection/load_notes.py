"""What the reader of an inspection should know about the page's real load."""

from collections.abc import Iterator
from http import HTTPStatus

from render_crawler._analysis.wording import listed
from render_crawler._engine.one_page import LoadedPage
from render_crawler._output.inspection_wording import url_in_words

_MOST_LISTED = 3


def notes_on_load(page: LoadedPage) -> list[str]:
    return [*_how_it_was_loaded(page), *_what_went_wrong(page), *_what_robots_txt_forbids(page)]


def _how_it_was_loaded(page: LoadedPage) -> Iterator[str]:
    snapshot = page.snapshot
    if page.redirects:
        yield f"Redirected: {' -> '.join([*page.redirects, page.url])}"
    if snapshot.final_url:
        yield f"JavaScript changes the address to {snapshot.final_url}"
    if snapshot.status == HTTPStatus.NOT_FOUND:
        yield "It is served with status 404, though JavaScript shows a real page."
    if snapshot.plain:
        yield f"Loaded in plain mode: {snapshot.plain}."


def _what_went_wrong(page: LoadedPage) -> Iterator[str]:
    snapshot = page.snapshot
    if not snapshot.settled:
        yield f"The page may be incomplete: {snapshot.detail or 'something that it waited for did not come'}."
    elif snapshot.detail:
        yield f"While loading: {snapshot.detail}."
    failed = [f"{url_in_words(url, page.url)} ({trouble})" for url, trouble in snapshot.audit.failed_requests.items()]
    if failed:
        yield f"Failed in the real load: {listed(failed, _MOST_LISTED)}"
    if snapshot.js_errors:
        yield f"Script errors in the real load: {listed(snapshot.js_errors, _MOST_LISTED, '; ')}"


def _what_robots_txt_forbids(page: LoadedPage) -> Iterator[str]:
    """For Googlebot, such a request fails every time."""
    audit = page.record.audit
    if audit.line_against_google:
        yield f"robots.txt forbids Googlebot this page ({audit.line_against_google})."
    for_google = [f"{url_in_words(url, page.url)} ({line})" for url, line in audit.blocked_for_google.items()]
    if for_google:
        yield f"Googlebot must do without these, which robots.txt forbids it: {listed(for_google, _MOST_LISTED)}"
    elif page.snapshot.blocked:
        forbidden = [url_in_words(url, page.url) for url in page.snapshot.blocked]
        yield f"robots.txt forbids these requests of the page: {listed(forbidden, _MOST_LISTED)}"
