"""The numbers in a verdict. Soft 404s are no pages, and count only as themselves."""

from collections import Counter
from collections.abc import Sequence

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.page_text import has_no_text, needs_scripts_to_read
from render_crawler._analysis.derived.refused_requests import pages_left_blank
from render_crawler._analysis.derived.soft_404s import real_pages, soft_404s
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import counted


class PageCounts:
    def __init__(self, index: CrawlIndex) -> None:
        pages = real_pages(index)
        self.total = len(pages)
        self.soft_404s = len(index.ok_pages) - len(pages)
        classes = Counter(map(index.reach.class_of, pages))
        # Every class is there, even an empty one.
        self.by_reach = {reach_class: classes[reach_class] for reach_class in ReachClass}
        # Those that can be found only with JavaScript, and those that can be read only with it.
        self.hidden = sum(map(index.reach.is_hidden, pages))
        self.unreadable = sum(needs_scripts_to_read(page, index) for page in pages.values())
        blank = pages_left_blank(index)
        # Those that robots.txt refused their scripts or data, and those that have no text for another reason.
        self.left_blank = len(blank)
        self.without_text = [
            index.short_url(page.url) for node, page in pages.items() if has_no_text(page) and node not in blank
        ]
        self.behind_forms = sum(map(index.reach.needs_form, pages))


def soft_404_remark(findings: Sequence[Finding], index: CrawlIndex) -> str:
    """To follow the number of findings of one kind. Empty unless soft 404s set it apart from the verdict's number."""
    count = sum(finding.kind == "js_only_page" and finding.url in soft_404s(index) for finding in findings)
    return f" ({counted(len(findings) - count, 'page')} and {counted(count, 'soft 404')})" if count else ""
