"""What scripts do to a page's main text: whether they write it, or take it away."""

from collections import Counter

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index, shown_facts
from render_crawler._analysis.derived.blankness import MOST_WORDS_OF_A_PLACEHOLDER, is_blank, shows_only_a_placeholder
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.earlier_pages import EarlierPage
from render_crawler._analysis.runs import is_from_first_release
from render_crawler._model.enums import LoadedBy
from render_crawler._model.records import Page
from render_crawler._policy.error_wording import is_error_view, names_an_error
from render_crawler._policy.not_found import SHELL_WORDS, main_words_of
from render_crawler._urls.parts import is_hash_route

# A banner or a widget that we failed to recognise stays under these.
_FEWEST_ADDED_WORDS = 20
_SHARE_OF_MOST_TEXT = 1 / 2
# A short page needs no such margin if next to nothing of it is served.
_SHARE_OF_NEARLY_ALL_TEXT = 4 / 5
_FEWEST_WORDS_OF_A_LARGE_PART = 150
_SHARE_OF_A_LARGE_PART = 1 / 4
# Fewer may be a notice that the page is loading.
_FEWEST_REMOVED_WORDS = 30
_LONGEST_NOTICE_ABOUT_SCRIPTS = 100
# What scripts write counts as little up to this share of what they remove.
_SHARE_WRITTEN_INSTEAD = 1 / 3
# One document that turns into this many different pages is an app's shell, whatever text it has.
_LEAST_VIEWS = 3
_OPTIONS_THAT_WITHHOLD_TEXT = ("content", "block", "read_only", "strict_robots", "as_")


def needs_scripts_to_read(page: Page, index: CrawlIndex) -> bool:
    # What scripts leave of such a page is an error message, and not its text.
    if loses_its_text(page, index) or is_redirect_for_all(page, index):
        return False
    added, total = added_words(page)
    if added >= _FEWEST_ADDED_WORDS and added >= _SHARE_OF_MOST_TEXT * total:
        return True
    if page.served is None or not counts_main_text(page) or added == 0:
        return False
    # Served text that is merely out of sight when the page is read, as before it fades in, still counts.
    kept = max(total - added, main_words_of(page.served) - page.audit.words_removed)
    return added >= _SHARE_OF_NEARLY_ALL_TEXT * (added + kept)


def is_redirect_for_all(page: Page, index: CrawlIndex) -> bool:
    """It sends everybody to another page, with scripts or without. The text that it shows is that page's."""
    links = index.links.get(index.graph.nodes[page.url]) if page.final_url else None
    return links is not None and links.is_redirect_for_all


def loses_its_text(page: Page, index: CrawlIndex) -> bool:
    """True if scripts take away most of the served main text, and put little or only an error in its place."""
    audit = page.audit
    removed = audit.words_removed
    if page.served is None or removed < _FEWEST_REMOVED_WORDS:
        return False
    if removed <= _SHARE_OF_MOST_TEXT * (page.served.main_words or 0):
        return False
    if removed <= _LONGEST_NOTICE_ABOUT_SCRIPTS and any("javascript" in text.lower() for text in audit.text_removed):
        return False
    if is_hash_route(page.url) or has_many_views(page, index):
        # The served text only stood in for the page's own.
        return False
    return audit.words_added < _SHARE_WRITTEN_INSTEAD * removed or _turns_into_an_error(page)


def _turns_into_an_error(page: Page) -> bool:
    """An error view with an apology and suggestions can be as long as the page that it replaces."""
    if page.served is None or page.live is None or main_words_of(page.served) < SHELL_WORDS:
        return False
    return is_error_view(page.live) and not names_an_error(page.served)


def has_many_views(page: Page, index: CrawlIndex) -> bool:
    return page.served is not None and _views_by_document(index)[page.served.text_hash] >= _LEAST_VIEWS


@once_per_index
def _views_by_document(index: CrawlIndex) -> Counter[str]:
    """By the hash of a served text: how many other texts scripts make of it."""
    changes = {
        (page.served.text_hash, page.live.text_hash)
        for page in real_pages(index).values()
        if page.served and page.live and page.served.text_hash != page.live.text_hash and not is_hash_route(page.url)
    }
    return Counter(served_hash for served_hash, _ in changes)


def scripts_add_a_large_part(page: Page) -> bool:
    added, total = added_words(page)
    return added >= _FEWEST_WORDS_OF_A_LARGE_PART and added >= _SHARE_OF_A_LARGE_PART * total


def has_no_text(page: Page) -> bool:
    """It has no main text after scripts, and at most a notice such as "Loading" before them."""
    if page.served is None or page.live is None:
        return False
    is_emptied = page.live.words == 0 and main_words_of(page.served) < _FEWEST_REMOVED_WORDS
    return is_emptied or (main_words_of(page.live) == 0 and is_blank(page.served)) or failed_to_draw(page)


def may_be_blank(page: Page) -> bool:
    """True if the log cannot tell a blank page from one of pictures or frames."""
    if shown_facts(page).words == 0:
        return True
    # Without scripts, nothing can fail to appear, so a page of pictures with a menu is whole.
    return has_no_text(page) and page.loaded != LoadedBy.HTTP


def has_gone_blank(page: Page, earlier: EarlierPage, index: CrawlIndex) -> bool:
    """True if it had real main text in the baseline, and a crawl that read it in the same way found none."""
    if (earlier.main_words or 0) <= MOST_WORDS_OF_A_PLACEHOLDER or earlier.text_options != text_options(index):
        return False
    if page.served is None or page.live is None or not page.settled:
        return False
    # A served "Loading" may be all that scripts took away.
    is_emptied = main_words_of(page.live) == 0 and main_words_of(page.served) <= MOST_WORDS_OF_A_PLACEHOLDER
    return is_emptied or failed_to_draw(page)


@once_per_index
def text_options(index: CrawlIndex) -> tuple[object, ...]:
    """The crawl's values of the options that can keep text from a page."""
    return tuple(index.options.get(name) or None for name in _OPTIONS_THAT_WITHHOLD_TEXT)


def is_text_served(page: Page, index: CrawlIndex) -> bool:
    """For a page that was rendered."""
    return not needs_scripts_to_read(page, index) and not failed_to_draw(page)


def failed_to_draw(page: Page) -> bool:
    """True for a shell that stays at "Loading", or empty, because its scripts met trouble."""
    met_trouble = bool(page.js_errors or page.audit.failed_requests) or not page.settled
    sides = [facts for facts in (page.served, page.live) if facts]
    return met_trouble and all(map(shows_only_a_placeholder, sides))


def is_served_empty(page: Page) -> bool:
    """For a page whose scripts were not run. It has some, or it would count as rendered."""
    return page.live is None and page.served is not None and shows_only_a_placeholder(page.served)


def counts_main_text(page: Page) -> bool:
    """False where release 0.1.0 read the page. It counted all words, and did not compare them."""
    return page.live is not None and not is_from_first_release(page.live)


def added_words(page: Page) -> tuple[int, int]:
    """The words that only scripts write, and all words after scripts. Both are 0 if its scripts were not run."""
    if page.served is None or page.live is None:
        return 0, 0
    if page.live.main_words is None:
        return page.live.words - page.served.words, page.live.words
    return min(page.audit.words_added, page.live.main_words), page.live.main_words
