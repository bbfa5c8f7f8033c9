"""Pages that may lack their text because the crawl obeyed robots.txt for their scripts and data.

Such pages look like each other and like a made-up address, whether they exist or not.
"""

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._analysis.derived.blankness import is_blank
from render_crawler._model.records import Page
from render_crawler._policy.error_wording import is_error_view
from render_crawler._policy.not_found import SHELL_WORDS, main_words_of, says_not_found
from render_crawler._urls.parts import path_of


def refused_requests(page: Page, index: CrawlIndex) -> list[str]:
    """Without style sheets, which write no text."""
    if not page.blocked or not index.options.get("strict_robots"):
        return []
    return [url for url in page.blocked if not path_of(url).endswith(".css")]


def may_lack_its_text(page: Page, index: CrawlIndex) -> bool:
    """What little it shows may be a notice that it is loading, or an error that the refusal caused."""
    if not refused_requests(page, index) or page.served is None or page.live is None:
        return False
    if says_not_found(page.served.title, page.served.h1):
        return False
    shows_little = main_words_of(page.live) < SHELL_WORDS or is_error_view(page.live)
    return shows_little and main_words_of(page.served) < SHELL_WORDS


def may_have_lost_its_text(page: Page, index: CrawlIndex) -> bool:
    """It is served as a whole page, which its app may replace by "not found" only because of the refusal."""
    if not refused_requests(page, index) or page.served is None:
        return False
    return main_words_of(page.served) >= SHELL_WORDS and not says_not_found(page.served.title, page.served.h1)


@once_per_index
def pages_left_blank(index: CrawlIndex) -> dict[int, Page]:
    return {
        node: page
        for node, page in index.ok_pages.items()
        if may_lack_its_text(page, index) and is_blank(page.served) and is_blank(page.live)
    }
