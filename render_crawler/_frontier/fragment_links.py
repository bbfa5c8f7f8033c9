"""The fragments with which pages link to other documents. Only a document itself can tell if one is a route."""

from typing import NamedTuple

from render_crawler._frontier.entry import Entry
from render_crawler._model.enums import Mode, UrlState, Via
from render_crawler._model.records import Page, Queued, Record, Skipped
from render_crawler._model.settings import Settings
from render_crawler._urls.parts import is_bare_route, without_route

FRAGMENTS_PER_DOCUMENT = 100


class Mention(NamedTuple):
    """The first link with a fragment. A start URL has no source."""

    source: Entry | None
    via: str


class FragmentLinks:
    """Keeps them for documents that have yet to be loaded, and for those that are known to have such routes."""

    def __init__(self, settings: Settings, entries: dict[str, Entry]) -> None:
        self._enabled = settings.options.mode is not Mode.STATIC
        self._entries = entries
        # By document, and then by fragment.
        self._mentions: dict[str, dict[str, Mention]] = {}
        self._routers: set[str] = set()
        for url, fragments in settings.start_fragments.items():
            self._mentions[url] = dict.fromkeys(fragments, Mention(None, Via.SEED))

    def apply(self, record: Record) -> None:
        if not self._enabled:
            return
        if isinstance(record, Queued | Skipped) and is_bare_route(record.url):
            self._routers.add(without_route(record.url))
        elif isinstance(record, Page):
            self._apply_page(record)

    def mentions(self, document_url: str) -> dict[str, Mention]:
        return self._mentions.get(document_url, {}) if self._enabled else {}

    def has_routes(self, document_url: str) -> bool:
        return document_url in self._routers

    def _apply_page(self, page: Page) -> None:
        source = self._entries[page.url]
        if not self.has_routes(page.url) and not source.may_load_next_time:
            mentions = self._mentions.pop(page.url, {})
            if page.redirect_to:
                # Browsers carry the fragment over a redirect.
                for fragment, mention in mentions.items():
                    self._add(page.redirect_to, fragment, mention)
        for link in page.links:
            for fragment in link.fragments:
                self._add(link.url, fragment, Mention(source, link.via))

    def _add(self, url: str, fragment: str, mention: Mention) -> None:
        target = self._entries.get(url)
        if target is None or (target.state is not UrlState.QUEUED and not self.has_routes(url)):
            return
        mentions = self._mentions.setdefault(url, {})
        if len(mentions) < FRAGMENTS_PER_DOCUMENT or self.has_routes(url):
            mentions.setdefault(fragment, mention)
