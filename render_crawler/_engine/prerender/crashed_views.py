"""Finds the pages whose view has crashed, and left only the layout around it standing."""

import statistics
from collections import Counter
from collections.abc import Callable, Collection

from render_crawler._analysis.derived.error_messages import MISSING_SCRIPT
from render_crawler._extract.words import word_count
from render_crawler._model.prerendering import AppView
from render_crawler._model.records import Page
from render_crawler._policy.not_found import SHELL_WORDS

# A crashed view has less than this share of the words that the other pages usually have.
_SHARE_LEFT_BY_A_CRASH = 1 / 3
# So many pages are enough to learn the layout from.
_PAGES_SAMPLED = 30


def crashed_views(pages: Collection[Page], view_of: Callable[[str], AppView | None]) -> dict[str, str]:
    """By URL, with the error. Many errors do no harm, so the page must also be much shorter than is usual."""
    errors_by_url = {page.url: errors for page in pages if (errors := _thrown_errors(page))}
    if not errors_by_url:
        return {}
    urls = sorted(page.url for page in pages)
    layout = _layout_lines([view for url in urls[:_PAGES_SAMPLED] if (view := view_of(url))])
    own_words = {url: _words_outside(layout, view) for url in urls if (view := view_of(url))}
    most_words = min(SHELL_WORDS, _SHARE_LEFT_BY_A_CRASH * _usual_words(own_words.values()))
    short_urls = {url for url, words in own_words.items() if words < most_words}
    harmless = {error for url, errors in errors_by_url.items() if url not in short_urls for error in errors}
    crashes = {}
    for url in short_urls.intersection(errors_by_url):
        if error := next((error for error in errors_by_url[url] if error not in harmless), None):
            crashes[url] = error
    return crashes


def _thrown_errors(page: Page) -> list[str]:
    return [error for error in page.js_errors if not MISSING_SCRIPT.match(error)]


def _layout_lines(views: Collection[AppView]) -> set[str]:
    """Those that stand on several pages. An app may have more than one layout."""
    page_counts = Counter(line for view in views for line in set(view.all_lines))
    return {line for line, count in page_counts.items() if count > 1}


def _words_outside(layout: set[str], view: AppView) -> int:
    return sum(word_count(line) for line in view.main_lines if line not in layout)


def _usual_words(word_counts: Collection[int]) -> float:
    """Most of the pages may have crashed."""
    return statistics.median([count for count in word_counts if count > 0] or [0])
