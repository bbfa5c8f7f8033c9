"""Finds the pages whose view has crashed, and left only the layout around it standing."""

from collections import Counter
from collections.abc import Callable, Collection

from render_crawler._analysis.derived.blankness import MOST_WORDS_OF_A_PLACEHOLDER
from render_crawler._analysis.derived.error_messages import CAUGHT, MISSING_SCRIPT
from render_crawler._extract.words import word_count
from render_crawler._model.prerendering import AppView
from render_crawler._model.records import Page
from render_crawler._policy.not_found import SHELL_WORDS
from render_crawler._urls.parts import path_of

# A crashed view has less than this share of the words of the longest.
_SHARE_LEFT_BY_A_CRASH = 1 / 3
# So many pages are enough to learn the layout from.
_PAGES_SAMPLED = 30


def crashed_views(pages: Collection[Page], view_of: Callable[[str], AppView | None]) -> dict[str, str]:
    """By URL, with the error. Many errors do no harm, so one counts only if each page that has it is short."""
    errors_by_url = {page.url: errors for page in pages if (errors := _thrown_errors(page))}
    if not errors_by_url:
        return {}
    urls = sorted(page.url for page in pages)
    one_url_per_path = list({path_of(url): url for url in reversed(urls)}.values())
    layout = _layout_lines([view for url in one_url_per_path[:_PAGES_SAMPLED] if (view := view_of(url))])
    own_words = {url: _words_outside(layout, view) for url in urls if (view := view_of(url))}
    # A framework catches the error of a view that it cannot draw, and may show a message in its place.
    limit_if_caught = min(SHELL_WORDS, _SHARE_LEFT_BY_A_CRASH * max(own_words.values(), default=0))
    limit_if_uncaught = min(MOST_WORDS_OF_A_PLACEHOLDER + 1, limit_if_caught)
    harmless: set[str] = set()
    for url, errors in errors_by_url.items():
        for error in errors:
            limit = limit_if_caught if error.startswith(CAUGHT) else limit_if_uncaught
            if own_words.get(url, limit) >= limit:
                harmless.add(error)
    return {url: error for url, errors in errors_by_url.items() for error in errors if error not in harmless}


def _thrown_errors(page: Page) -> list[str]:
    return [error for error in page.js_errors if not MISSING_SCRIPT.match(error)]


def _layout_lines(views: Collection[AppView]) -> set[str]:
    """Those that stand on several pages. An app may have more than one layout."""
    distinct_texts = {frozenset(view.all_lines) for view in views}
    page_counts = Counter(line for text in distinct_texts for line in text)
    return {line for line, count in page_counts.items() if count > 1}


def _words_outside(layout: set[str], view: AppView) -> int:
    return sum(word_count(line) for line in view.main_lines if line not in layout)
