"""Tells whether a page's text has changed between two crawls, by the best evidence that both logs hold.

That is the saved Markdown, else the main text, else all of the text.
"""

from collections import Counter
from collections.abc import Iterator

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.markdown_hashes import MarkdownHashes, markdown_hashes
from render_crawler._analysis.runs import Reading
from render_crawler._analysis.wording import counted
from render_crawler._model.enums import SaveKind
from render_crawler._model.records import Facts, Page
from render_crawler._urls.parts import origin_of


class TextComparison:
    def __init__(self, old: CrawlIndex, new: CrawlIndex) -> None:
        self._old = old
        self._new = new
        # How many pages count as changed by all of their text, for each reason.
        self._judged_by_all_text: Counter[str] = Counter()
        self._without_markdown_count = 0

    def has_changed(self, old_page: Page, new_page: Page, before: Facts, after: Facts) -> bool:
        """`before` and `after` are the facts of the same side of the two pages."""
        mismatch = _why_read_differently(self._old.reading_of(old_page), self._new.reading_of(new_page))
        by_markdown = self._has_markdown_changed(old_page, new_page, read_alike=mismatch is None)
        if by_markdown is not None:
            return by_markdown
        # What a page hides depends on the moment, so its main text can differ though no word has changed.
        if before.text_hash == after.text_hash:
            return False
        if before.main_text_hash and before.main_text_hash == after.main_text_hash:
            return False
        if mismatch or not (before.main_text_hash and after.main_text_hash):
            self._judged_by_all_text[mismatch or "the logs hold no digest of the main text"] += 1
        return True

    def notices(self) -> Iterator[str]:
        for reason, count in self._judged_by_all_text.items():
            yield (
                f"The content of {counted(count, 'page')} listed as changed may be the same: {reason}, "
                "so all text was compared, menus and footers too."
            )
        if self._without_markdown_count:
            yield (
                f"The Markdown of {counted(self._without_markdown_count, 'page')} could not be compared, "
                "so a change in only a link, a picture or the layout of code is not listed there."
            )

    def _has_markdown_changed(self, old_page: Page, new_page: Page, *, read_alike: bool) -> bool | None:
        """None if the Markdown cannot tell."""
        old = _hashes_of(old_page, self._old)
        new = _hashes_of(new_page, self._new)
        if old and new and old.without_own_origin == new.without_own_origin:
            return False
        is_same_side = (old_page.live is None) == (new_page.live is None)
        if not (old and new and read_alike and is_same_side):
            if _has_markdown(old_page) or _has_markdown(new_page):
                self._without_markdown_count += 1
            return None
        if old.without_any_origin != new.without_any_origin or self._is_same_site(old_page, new_page):
            return True
        # Only hosts differ, as they do between staging and production. The text shows whether a reader would notice.
        return None

    def _is_same_site(self, old_page: Page, new_page: Page) -> bool:
        is_same_origin = origin_of(old_page.url) == origin_of(new_page.url)
        return is_same_origin or (self._old.has_temporary_urls and self._new.has_temporary_urls)


def _why_read_differently(old: Reading, new: Reading) -> str | None:
    """Either gives the same page another content."""
    if not old.is_same_release(new):
        return "different releases made the two crawls"
    if old.selector != new.selector:
        return "the two crawls had a different --content"
    return None


def _has_markdown(page: Page) -> bool:
    return page.audit.markdown_hashes is not None or SaveKind.MARKDOWN in page.files


def _hashes_of(page: Page, index: CrawlIndex) -> MarkdownHashes | None:
    if page.audit.markdown_hashes:
        return MarkdownHashes(*page.audit.markdown_hashes)
    # Release 0.1.0 recorded no digests. No later crawl has overwritten its file, whose name depends on the content.
    name = page.files.get(SaveKind.MARKDOWN)
    if name is None:
        return None
    file = index.log.parent / name
    try:
        return markdown_hashes(file.read_bytes().decode(), page.url) if file.is_file() else None
    except (OSError, ValueError):
        return None
