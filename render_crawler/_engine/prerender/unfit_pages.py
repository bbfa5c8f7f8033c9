"""Tells the pages that must not be written as if they were good."""

import re
from http import HTTPStatus

from render_crawler._analysis.derived.error_messages import MISSING_SCRIPT
from render_crawler._analysis.wording import clipped
from render_crawler._model.enums import Outcome
from render_crawler._model.prerendering import AppView
from render_crawler._model.records import Facts, Page, moved_to
from render_crawler._policy.not_found import NOT_FOUND_WORDS, SHELL_WORDS, main_words_of, says_not_found
from render_crawler._urls.parts import origin_of

_SAYS_IT_FAILED = re.compile(
    r"""
      (something|server)\ (has\ )?(went|gone)\ wrong | (application|server|unexpected|internal|network)\ error
    | error\ (has\ )?occurred | error\ (loading|fetching) | ^(oops\W*)?error\W*(\d{3}\W*)?$ | ^\w*error:
    | (failed|unable)\ to\ (load|fetch) | (could|can).?(not|n.t|.t)\ (be\ )?load | (access|permission)\b.{0,50}\ denied
    | ^(wh)?oops\b | ^(forbidden|unauthori[sz]ed|bad\ gateway|service\ unavailable)\W*$
    | fehler\ (ist\ )?aufgetreten | schief\ ?gelaufen | erreur\ (est\ survenue|s.est\ produite)
    | algo\ (salió|ha\ ido)\ mal | (ocurrió|ocorreu|producido)\ u[nm]\ err | verificato\ un\ errore
    | iets\ mis\ ?gegaan | что-то\ пошло\ не\ так | произошла\ ошибка | エラーが発生 | 出错了 | 发生错误
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BEGINS_WITH_AN_ERROR_STATUS = re.compile(r"(40[013]|50[0234])\s*($|[-|:\N{EN DASH}])")
_SAYS_IT_WAITS = re.compile(r"\W*(loading|connecting|reconnecting|please wait)\b[\w ]{0,30}\W*", re.IGNORECASE)
# A number in a name, or a quoted message, is no message of the page's own.
_ONLY_MENTIONED = re.compile(r"(?<=\w )(?<!error )404|[\"“«].*[\"”»]", re.IGNORECASE)
# After an error, a page with so few words has not been drawn.
_MOST_WORDS_OF_A_PLACEHOLDER = 3
_MOST_WORDS_OF_A_MESSAGE = 5
_QUOTED_LENGTH = 100
_SHOWN_WITHOUT_WORDS = frozenset("img svg canvas video audio iframe object embed input textarea button a".split())


def why_unfit(page: Page, view: AppView | None) -> str | None:
    """As the rest of a sentence about the page."""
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
    if message := _error_message(page.live, view, has_thrown=bool(page.js_errors or view.console_errors)):
        return f'it shows an error: "{clipped(message, _QUOTED_LENGTH)}"'
    if view.main_lines and all(map(_SAYS_IT_WAITS.fullmatch, view.main_lines)):
        return f'it shows only "{view.main_lines[0]}"'
    if page.js_errors and main_words_of(page.live) <= _MOST_WORDS_OF_A_PLACEHOLDER and not moved_to(page):
        return f"it shows next to nothing after a script error: {page.js_errors[-1]}"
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


def says_it_is_missing(page: Page, view: AppView | None) -> bool:
    """For a view that differs from the app's usual one for a made-up address, such as "No such product"."""
    if view and view.declared_status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return True
    if page.live is None or main_words_of(page.live) >= SHELL_WORDS:
        return False
    return says_not_found(_ONLY_MENTIONED.sub("", page.live.h1 or page.live.title or ""))


def _error_message(live: Facts, view: AppView, *, has_thrown: bool) -> str | None:
    """The longer a page is, the likelier it is only about errors."""
    words = main_words_of(live)
    texts: list[str | None] = []
    if words < SHELL_WORDS:
        # Further down, such a number may be a price.
        for heading in (live.title, live.h1):
            if heading and _BEGINS_WITH_AN_ERROR_STATUS.match(heading):
                return heading
        texts = [live.title, live.h1, *view.main_lines]
    elif has_thrown or words < NOT_FOUND_WORDS:
        openings = filter(None, (live.h1, *view.main_lines[:1]))
        texts = [text for text in openings if len(text.split()) <= _MOST_WORDS_OF_A_MESSAGE]
    return next((text for text in texts if text and _SAYS_IT_FAILED.search(text)), None)
