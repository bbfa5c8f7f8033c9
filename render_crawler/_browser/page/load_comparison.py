"""Compares loads of pages, to tell whether a faster way of loading gives the same as a slower one."""

import re
from collections import Counter

from msgspec.structs import replace

from render_crawler._browser.page.reader import Loaded
from render_crawler._browser.page.script_results import Reading
from render_crawler._extract.facts import apart_from_layout
from render_crawler._model.loading import Shortcut, Snapshot
from render_crawler._model.records import Facts
from render_crawler._urls.parts import path_of, target_of

# Scripts may add a date or a counter and still be said to add nothing. The larger of these two allowances holds.
_ALLOWED_WORDS = 10
_ALLOWED_SHARE_OF_WORDS = 0.05
# In a page's copy, every value stands in double quotes, and no text holds one.
_ATTRIBUTE_FOR_LOOKS = re.compile(r' (?:class|style|src)="[^"]*"')


def show_same_page(one: Snapshot, other: Snapshot) -> bool:
    """True if two loads show the same page, numbers and dates aside."""
    return (
        one.words_hash == other.words_hash
        and one.redirect_to == other.redirect_to
        and one.final_url == other.final_url
        and _apart_from_text(one.live) == _apart_from_text(other.live)
        and one.audit.preview_changes == other.audit.preview_changes
        and _live_links(one) == _live_links(other)
    )


def keeps_the_same_content(shortcut: Shortcut, full_load: Snapshot, routed: Snapshot | None) -> bool:
    """For a crawl that saves pages, where a single price counts, and so does a word that a style sheet hides."""
    other = routed.live if routed and shortcut is Shortcut.ROUTE else full_load.served
    if other is None or full_load.live is None:
        return False
    return (other.text_hash, other.main_words) == (full_load.live.text_hash, full_load.live.main_words)


def plain_mode_agrees(fast: Loaded, plain: Loaded) -> bool:
    """Unlike a shortcut, a stand-in may be wrong in just a number. What exploring found does not count."""
    return (
        fast.snapshot.redirect_to == plain.snapshot.redirect_to
        and fast.snapshot.final_url == plain.snapshot.final_url
        and fast.snapshot.settled == plain.snapshot.settled
        and apart_from_layout(fast.snapshot.live) == apart_from_layout(plain.snapshot.live)
        and _urls_read(fast) == _urls_read(plain)
        and _looks_of_copy(fast.snapshot) == _looks_of_copy(plain.snapshot)
    )


def route_led_to_new_page(routed: Snapshot, previous: Snapshot) -> bool:
    """True if an in-app navigation led to a new page. An error or the previous view calls for a full load."""
    if not routed.settled or routed.js_errors or routed.redirect_to or routed.final_url:
        return False
    return not show_same_page(routed, previous)


def scripts_added_nothing(snapshot: Snapshot, reading: Reading | None, url: str) -> bool:
    """True if the served HTML alone would have given the same links, facts and amount of text."""
    served = snapshot.served
    live = snapshot.live
    if served is None or live is None or reading is None:
        return False
    if not snapshot.settled or snapshot.final_url:
        return False
    allowed_words = max(_ALLOWED_WORDS, _ALLOWED_SHARE_OF_WORDS * served.words)
    return (
        all(link.static and not link.nofollow_changed for link in snapshot.links)
        and _apart_from_text(served) == _apart_from_text(live)
        and live.words - served.words <= allowed_words
        and max(snapshot.audit.words_added, snapshot.audit.words_removed) <= allowed_words
        and not snapshot.audit.preview_changes
        and not _requests_data_about_itself(url, reading.data_requests)
    )


def _requests_data_about_itself(url: str, data_requests: list[str]) -> bool:
    """Another page of this kind may get links for an answer, even if this one did not."""
    _folder, _, page_name = path_of(url).rstrip("/").rpartition("/")
    if not page_name:
        return False
    return any(page_name in target_of(request) for request in data_requests)


def _urls_read(loaded: Loaded) -> set[str]:
    reading = loaded.rendered.reading
    return {link.url for link in reading.links} if reading else set()


def _looks_of_copy(snapshot: Snapshot) -> Counter[str]:
    """A prerendered page also keeps the sizes and states that scripts have given its elements."""
    copy = snapshot.app_view.copy if snapshot.app_view else None
    return Counter(_ATTRIBUTE_FOR_LOOKS.findall(copy.html if copy else ""))


def _live_links(snapshot: Snapshot) -> set[tuple[str, str]]:
    return {(link.url, link.via) for link in snapshot.links if link.rendered}


def _apart_from_text(facts: Facts | None) -> Facts | None:
    if facts is None:
        return None
    return replace(facts, words=0, main_words=0, text_hash="", main_text_hash="")
