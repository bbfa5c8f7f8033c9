"""Whether a page's main text can be read without JavaScript."""

from render_crawler._model.records import Page

# A banner or a widget that we failed to recognise stays under these.
_FEWEST_ADDED_WORDS = 20
_SHARE_OF_MOST_TEXT = 1 / 2
# A short page needs no such margin if next to nothing of it is served.
_SHARE_OF_NEARLY_ALL_TEXT = 4 / 5
_FEWEST_WORDS_OF_A_LARGE_PART = 150
_SHARE_OF_A_LARGE_PART = 1 / 4


def needs_scripts_to_read(page: Page) -> bool:
    added, total = added_words(page)
    if added >= _FEWEST_ADDED_WORDS and added >= _SHARE_OF_MOST_TEXT * total:
        return True
    return counts_main_text(page) and added > 0 and added >= _SHARE_OF_NEARLY_ALL_TEXT * total


def scripts_add_a_large_part(page: Page) -> bool:
    added, total = added_words(page)
    return added >= _FEWEST_WORDS_OF_A_LARGE_PART and added >= _SHARE_OF_A_LARGE_PART * total


def has_no_text(page: Page) -> bool:
    """Neither before nor after scripts."""
    return page.live is not None and page.served is not None and page.live.main_words == page.served.main_words == 0


def counts_main_text(page: Page) -> bool:
    """False where release 0.1.0 read the page. It counted all words, and did not compare them."""
    return page.live is not None and page.live.main_words is not None


def added_words(page: Page) -> tuple[int, int]:
    """The words that only scripts write, and all words after scripts. Both are 0 if its scripts were not run."""
    if page.served is None or page.live is None:
        return 0, 0
    if page.live.main_words is None:
        return page.live.words - page.served.words, page.live.words
    return min(page.audit.words_added, page.live.main_words), page.live.main_words
