"""Tells the pages that must not be written as if they were good."""

import re
from http import HTTPStatus

from render_crawler._analysis.derived.blankness import MOST_WORDS_OF_A_PLACEHOLDER
from render_crawler._analysis.derived.error_messages import MISSING_SCRIPT
from render_crawler._analysis.wording import clipped
from render_crawler._engine.prerender.error_views import error_message
from render_crawler._model.enums import Outcome
from render_crawler._model.prerendering import AppView
from render_crawler._model.records import Page, moved_to
from render_crawler._policy.not_found import main_words_of
from render_crawler._urls.parts import origin_of

_SAYS_IT_WAITS = re.compile(r"\W*(loading|connecting|reconnecting|please wait)\b[\w ]{0,30}\W*", re.IGNORECASE)
_QUOTED_LENGTH = 100
_SHOWN_WITHOUT_WORDS = frozenset("img svg canvas video audio iframe object embed input textarea button a".split())


def why_unfit(page: Page, view: AppView | None, crash: str | None) -> str | None:
    """As the rest of a sentence about the page. `crash` is its error in `crashed_views`."""
    if page.outcome == Outcome.FAILED:
        return f"it did not load: {page.detail or page.error}"
    if page.audit.failed_requests:
        url, trouble = min(page.audit.failed_requests.items())
        return f"its request for {url} failed: {trouble} (if the page can do without, --block it)"
    if not page.settled:
        return f"it was not finished: {page.detail or 'it was still waiting when --timeout ended'}"
    if error := lacked_own_script(page):
        return f"a script is missing: {error}"
    if page.live is None or page.redirect_to or view is None:
        return None
    if view.declared_status and view.declared_status >= HTTPStatus.BAD_REQUEST:
        return f"it declares the status {view.declared_status}"
    if message := error_message(page, page.live, view):
        return f'it shows an error: "{clipped(message, _QUOTED_LENGTH)}"'
    if view.main_lines and all(map(_SAYS_IT_WAITS.fullmatch, view.main_lines)):
        return f'it shows only "{view.main_lines[0]}"'
    if page.js_errors and main_words_of(page.live) <= MOST_WORDS_OF_A_PLACEHOLDER and not moved_to(page):
        return f"it shows next to nothing after a script error: {page.js_errors[-1]}"
    if crash and not moved_to(page):
        return f"it shows little more than the layout after a script error: {crash}"
    if page.live.words == 0 and _SHOWN_WITHOUT_WORDS.isdisjoint(view.element_counts) and not moved_to(page):
        return "the app draws nothing there: it has no text and no picture, even with JavaScript"
    return None


def lacked_own_script(page: Page) -> str | None:
    """The message about it."""
    for error in page.js_errors:
        script = MISSING_SCRIPT.match(error)
        if script and origin_of(script["url"]) == origin_of(page.url):
            return error
    return None
