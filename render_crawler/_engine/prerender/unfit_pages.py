"""Tells the pages that must not be written as if they were good."""

import re

from render_crawler._analysis.checks.js_error import MISSING_SCRIPT
from render_crawler._model.enums import Outcome
from render_crawler._model.records import Page, moved_to
from render_crawler._policy.not_found import SHELL_WORDS, main_words_of, says_not_found
from render_crawler._urls.parts import origin_of

_SAYS_IT_FAILED = re.compile(
    r"""
      (something|server)\ (has\ )?(went|gone)\ wrong | (application|server|unexpected|internal|network)\ error
    | error\ (has\ )?occurred | error\ (loading|fetching) | ^(oops\W*)?error\W*(\d{3}\W*)?$ | ^\w*error:
    | (failed|unable)\ to\ (load|fetch) | (could|can).?(not|n.t|.t)\ (be\ )?load
    | fehler\ (ist\ )?aufgetreten | schief\ ?gelaufen | erreur\ (est\ survenue|s.est\ produite)
    | algo\ (salió|ha\ ido)\ mal | (ocurrió|ocorreu|producido)\ u[nm]\ err | verificato\ un\ errore
    | iets\ mis\ ?gegaan | что-то\ пошло\ не\ так | произошла\ ошибка | エラーが発生 | 出错了 | 发生错误
    """,
    re.IGNORECASE | re.VERBOSE,
)
# After an error, a page with so few words has not been drawn.
_MOST_WORDS_OF_A_PLACEHOLDER = 3


def why_unfit(page: Page, main_lines: list[str]) -> str | None:
    """As the rest of a sentence about the page."""
    if page.outcome == Outcome.FAILED:
        return f"it did not load: {page.detail or page.error}"
    for url, trouble in sorted(page.audit.failed_requests.items()):
        return f"its request for {url} failed: {trouble} (if the page can do without, --block it)"
    if not page.settled:
        return f"it was not finished: {page.detail or 'it was still waiting when --timeout ended'}"
    for error in page.js_errors:
        script = MISSING_SCRIPT.match(error)
        if script and origin_of(script["url"]) == origin_of(page.url):
            return f"a script is missing: {error}"
    if page.live is None or page.redirect_to or main_words_of(page.live) >= SHELL_WORDS:
        return None
    for text in filter(None, (page.live.title, page.live.h1, *main_lines)):
        if _SAYS_IT_FAILED.search(text):
            return f'it shows an error: "{text}"'
    if page.js_errors and main_words_of(page.live) <= _MOST_WORDS_OF_A_PLACEHOLDER and not moved_to(page):
        return f"it shows next to nothing after a script error: {page.js_errors[-1]}"
    return None


def says_it_is_missing(page: Page) -> bool:
    """For a view that differs from the app's usual one for a made-up address, such as "No such product"."""
    if page.live is None or main_words_of(page.live) >= SHELL_WORDS:
        return False
    return says_not_found(page.live.h1) or (page.live.h1 is None and says_not_found(page.live.title))
