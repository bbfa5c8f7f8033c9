"""Which addresses --check asks for, from the pages in the log."""

import re
from collections.abc import Iterator, Mapping

from render_crawler._frontier.entry import Entry
from render_crawler._http.link_check import Asked
from render_crawler._model.enums import CheckKind, Outcome, SkipReason, Via
from render_crawler._model.limits import URL_LENGTH
from render_crawler._model.records import Link, Page
from render_crawler._model.settings import Settings
from render_crawler._policy.trackers import is_tracker, reports_page
from render_crawler._policy.unsafe_actions import may_write
from render_crawler._policy.unsafe_addresses import acts_on_item, may_be_action, signs_out
from render_crawler._policy.url_rules import UrlRules
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import host_of, is_http, origin_of, without_route
from render_crawler._urls.placeholders import is_placeholder


class CheckTargets:
    def __init__(self, settings: Settings, entries: Mapping[str, Entry]) -> None:
        options = settings.options
        self._kinds = options.check_kinds
        self._entries = entries
        self._identity = Identity(options.drop_param, options.keep_param)
        self._url_rules = UrlRules(settings)
        self._blocked = [re.compile(pattern) for pattern in options.block]
        self._signed_in = settings.signed_in
        self._is_folder = settings.folder_server is not None
        self._own_origins = set(map(origin_of, settings.seeds))
        self._read_only = options.read_only

    def of(self, page: Page) -> Iterator[tuple[str, Asked]]:
        if CheckKind.EXTERNAL in self._kinds:
            for link in filter(self._leads_outside, page.links):
                yield without_route(link.url), Asked.LINK
        if page.outcome != Outcome.OK:
            return
        if CheckKind.ASSETS in self._kinds:
            for asset in page.audit.assets:
                # Asking for a counting pixel would count a visit.
                if not is_tracker(asset.url) and not reports_page(asset.url, page.url):
                    yield asset.url, Asked.ASSET
        facts = page.live or page.served
        if CheckKind.CANONICALS in self._kinds and facts:
            for url in (facts.canonical, *facts.other_canonicals, *(url for _, url in facts.hreflang)):
                if url and is_http(url):
                    yield without_route(self._identity.of(url)), Asked.PAGE

    def was_loaded(self, url: str) -> bool:
        """True if the crawl has its own answer."""
        entry = self._entries.get(url)
        return entry is not None and not entry.is_undecided

    def reason_not_to_ask(self, url: str, asked: Asked) -> str | None:
        """The fetcher adds robots.txt and private addresses."""
        if pattern := self._url_rules.matching_exclude(url):
            return f"--exclude {pattern}"
        if Asked.ASSET in asked and (blocked := next((each for each in self._blocked if each.search(url)), None)):
            return f"--block {blocked.pattern}"
        # A manual points to a server that its reader has started. For a real site, that is refused as private.
        if self._is_folder and host_of(url) == "localhost" and origin_of(url) not in self._own_origins:
            return "it is on the visitor's own machine"
        if len(url) > URL_LENGTH:
            return f"over the limit of {URL_LENGTH:,} characters"
        return "it looks as if it changes something" if self._may_do_harm(url) else None

    def _leads_outside(self, link: Link) -> bool:
        entry = self._entries.get(link.url)
        if entry is None or entry.skip_reason != SkipReason.SCOPE or link.via == Via.FORM or link.unsafe:
            return False
        if link.via == Via.CLICK and may_write("GET", link.url, None):
            return False
        is_tracking_frame = link.via == Via.FRAME and is_tracker(link.url)
        return not (is_tracking_frame or link.served_only or (not link.rendered and is_placeholder(link.url)))

    def _may_do_harm(self, url: str) -> bool:
        entry = self._entries.get(url)
        if entry is not None and (entry.labelled_sign_out or entry.labelled_unsafe):
            return True
        if self._signed_in and (signs_out(url) or may_be_action(url)):
            return True
        return self._read_only and acts_on_item(url)
