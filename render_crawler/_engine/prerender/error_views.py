"""Recognises the views by which an app says that it has failed, or that there is no such page."""

import re
from collections import Counter
from http import HTTPStatus

from render_crawler._extract.words import words_to_compare
from render_crawler._model.prerendering import AppView
from render_crawler._model.records import Facts, Page
from render_crawler._policy.error_wording import says_it_failed
from render_crawler._policy.not_found import NOT_FOUND_WORDS, SHELL_WORDS, main_words_of, says_not_found
from render_crawler._urls.parts import path_of

_BEGINS_WITH_AN_ERROR_STATUS = re.compile(r"(40[013]|50[0234])\s*($|[-|:\N{EN DASH}])")
# Under any other folder, such a name may be that of a product or an article.
_PATH_OF_AN_ERROR_VIEW = re.compile(
    r"((^|/errors?|/exception)/(40[013]|50[0234])|^/(error|forbidden|unauthori[sz]ed))/?$", re.IGNORECASE
)
# A number in a name, or a quoted message, is no message of the page's own.
_ONLY_MENTIONED = re.compile(r"(?<=\w )(?<!error )404|[\"“«].*[\"”»]", re.IGNORECASE)
_MOST_WORDS_OF_A_MESSAGE = 5


def says_it_is_missing(page: Page, view: AppView | None) -> bool:
    """For a view that differs from the app's usual one for a made-up address, such as "No such product"."""
    if view and view.declared_status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return True
    if page.live is None or main_words_of(page.live) >= SHELL_WORDS:
        return False
    if view and any(mark.means_missing and _is_most_of_main_text(mark.text, view) for mark in view.error_marks):
        return True
    return says_not_found(_ONLY_MENTIONED.sub("", page.live.h1 or page.live.title or ""))


def error_message(page: Page, live: Facts, view: AppView) -> str | None:
    """The longer a page is, the likelier it is only about errors."""
    words = main_words_of(live)
    if words < SHELL_WORDS:
        return _message_of_short_page(page, live, view)
    if words >= NOT_FOUND_WORDS and not (page.js_errors or view.console_errors):
        return None
    openings = filter(None, (live.h1, *view.main_lines[:1]))
    messages = (text for text in openings if len(text.split()) <= _MOST_WORDS_OF_A_MESSAGE)
    return next(filter(says_it_failed, messages), None)


def _message_of_short_page(page: Page, live: Facts, view: AppView) -> str | None:
    headings = [heading for heading in (live.title, live.h1) if heading]
    # Further down, such a number may be a price.
    if status := next(filter(_BEGINS_WITH_AN_ERROR_STATUS.match, headings), None):
        return status
    if message := next(filter(says_it_failed, [*headings, *view.main_lines]), None):
        return message
    # The remaining signs hold in any language.
    if mark := next((mark for mark in view.error_marks if _is_most_of_main_text(mark.text, view)), None):
        return mark.text
    return " ".join(view.main_lines) if _PATH_OF_AN_ERROR_VIEW.search(path_of(page.url)) else None


def _is_most_of_main_text(text: str, view: AppView) -> bool:
    main_words = Counter(words_to_compare(" ".join(view.main_lines)))
    shared_words = main_words & Counter(words_to_compare(text))
    return 2 * shared_words.total() > main_words.total()
