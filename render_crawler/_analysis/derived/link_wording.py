"""Names a link so that somebody can find it in the page's source."""

from render_crawler._analysis.crawl_index import shown_facts
from render_crawler._analysis.runs import is_from_first_release
from render_crawler._analysis.wording import clipped
from render_crawler._extract.written_hrefs import written_href
from render_crawler._model.records import Link, Page

_LONGEST_LINK_TEXT = 40


def href_of(link: Link, page: Page) -> str:
    """As it is written. Empty if that is not known, as where release 0.1.0 read the page."""
    return "" if is_from_first_release(shown_facts(page)) else written_href(link, page.url)


def describe_link(href: str, text: str) -> str:
    """Such as `href="/old" (Our story)`. Either part may be empty."""
    parts = [f'href="{href}"'] if href else []
    if text:
        parts.append(f"({clipped(text, _LONGEST_LINK_TEXT)})")
    return " ".join(parts)


def name_link(link: Link, page: Page, short_url: str) -> str:
    href = href_of(link, page)
    return describe_link(href, link.text) if href else f"{short_url} {describe_link('', link.text)}".rstrip()
