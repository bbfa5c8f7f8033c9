"""The signs that a page's scripts did not do all their work."""

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.page_text import has_no_text, loses_its_text
from render_crawler._analysis.earlier_pages import ScriptTrouble
from render_crawler._model.records import Page


def script_troubles(page: Page, index: CrawlIndex) -> ScriptTrouble:
    troubles = ScriptTrouble(0)
    if page.js_errors:
        troubles |= ScriptTrouble.ERROR
    if page.audit.failed_requests:
        troubles |= ScriptTrouble.FAILED_REQUEST
    if has_no_text(page) or loses_its_text(page, index):
        troubles |= ScriptTrouble.NO_TEXT
    return troubles
