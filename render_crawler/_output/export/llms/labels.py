"""The site's name, and each page's title and description without what all pages repeat."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._model.records import Page
from render_crawler._urls.parts import host_of, origin_of

_SEPARATOR = re.compile(r" (?:[-–—|·•»]|::) ")
# The text of the link to itself that a heading has in generated docs.
_PERMALINK = re.compile(r"(?:¶| #|\u200b)$")


class Labels:
    def __init__(self, pages: Sequence[Page], index: CrawlIndex) -> None:
        """`pages` begins with those nearest to the start."""
        self._index = index
        self._page_count = len(pages)
        self._titles = Counter(page.title for page in pages)
        self._headings = Counter(map(_heading_of, pages))
        self._descriptions = Counter(shown_facts(page).description for page in pages)
        self._name_in_titles = self._name_that_titles_share(pages)
        home = next(index.nearest_ok_pages(), None)
        # The start page of an app may be a sign-in form or a soft 404, which says nothing about the site.
        is_home_listed = bool(pages) and home is not None and _is_listed_as(home, pages[0])
        home_facts = shown_facts(pages[0]) if is_home_listed and not index.entry_points.listed_pages else None
        self.site_name = self._name_in_titles or (home_facts and home_facts.title) or host_of(index.origin)
        self.summary = home_facts.description if home_facts else None

    def title_of(self, page: Page) -> str:
        """Where pages share a title, as all those of an app may, the heading or the address tells them apart."""
        title_count = self._titles[page.title]
        heading = _heading_of(page)
        if heading and self._headings[heading] < title_count:
            return heading
        if page.title and not self._is_most(title_count):
            return self._without_site_name(page.title)
        return heading if heading and not page.title else unquote(self._index.short_url(page.url))

    def description_of(self, page: Page) -> str | None:
        description = shown_facts(page).description
        is_the_sites = description == self.summary or self._is_most(self._descriptions[description])
        return None if is_the_sites else description

    def _name_that_titles_share(self, pages: Sequence[Page]) -> str | None:
        """As in "Boots | Fernway" or "Fernway | Boots"."""
        titles = {page.title for page in pages if page.title and origin_of(page.url) == self._index.origin}
        split_titles = [_SEPARATOR.split(title) for title in titles]
        for end in (-1, 0):
            for name, count in Counter(parts[end] for parts in split_titles).most_common(1):
                if count > max(1, len(titles) / 2):
                    return name
        return None

    def _without_site_name(self, title: str) -> str:
        separators = list(_SEPARATOR.finditer(title))
        if separators and title[separators[-1].end() :] == self._name_in_titles:
            return title[: separators[-1].start()]
        if separators and title[: separators[0].start()] == self._name_in_titles:
            return title[separators[0].end() :]
        return title

    def _is_most(self, count: int) -> bool:
        return count > max(1, self._page_count / 2)


def _heading_of(page: Page) -> str:
    return _PERMALINK.sub("", shown_facts(page).h1 or "").strip()


def _is_listed_as(page: Page, listed: Page) -> bool:
    """Itself, or the same page at its canonical address."""
    return page is listed or shown_facts(page).text_hash == shown_facts(listed).text_hash
