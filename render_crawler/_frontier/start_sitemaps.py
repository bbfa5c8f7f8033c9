"""The start URLs that turned out to be sitemaps."""

import re
from collections.abc import Mapping

from render_crawler._frontier.entry import Entry
from render_crawler._model.enums import SkipReason
from render_crawler._model.records import Page, Record
from render_crawler._urls.parts import target_of
from render_crawler._urls.scope import Scope

# The `detail` of such a URL's `page` record.
SITEMAP_DETAIL = "a sitemap"
_NAMED_LIKE_SITEMAP = re.compile(r"sitemap|\.xml(\.gz)?($|\?)", re.IGNORECASE)


class StartSitemaps:
    """Each run reads them, since the log does not say how far an earlier one got."""

    def __init__(self, entries: Mapping[str, Entry], scope: Scope) -> None:
        self._entries = entries
        self._scope = scope
        # In the order of the log. It also has the sitemaps that another lists as if they were pages.
        self.urls: list[str] = []

    def apply(self, record: Record) -> None:
        if isinstance(record, Page) and (record.detail == SITEMAP_DETAIL or self._is_kept_elsewhere(record)):
            self.urls.append(record.url)

    def _is_kept_elsewhere(self, page: Page) -> bool:
        """Sitemaps often redirect to a storage service. That is out of scope, so only the name can tell."""
        if page.redirect_to is None or page.url not in self._scope.starts:
            return False
        target = self._entries.get(page.redirect_to)
        if target is None or target.skip_reason != SkipReason.SCOPE:
            return False
        return any(_NAMED_LIKE_SITEMAP.search(target_of(url)) for url in (page.url, target.url))
