"""Tells whether a page with a good status is a soft 404, by comparing it with made-up addresses.

A crawl judges that by all of a site's pages. Here there is only one, so a page is called missing only on strong
evidence, and anything less gives a warning.
"""

import asyncio
import re
import time
from dataclasses import dataclass
from enum import Enum, auto
from http import HTTPStatus

from msgspec.structs import replace

from render_crawler._analysis.derived.search_signals import robots_rules
from render_crawler._engine.one_page import LoadedPage, OnePage
from render_crawler._extract.hashing import digest
from render_crawler._model.loading import Loader, Snapshot
from render_crawler._model.records import Facts
from render_crawler._policy.not_found import NOT_FOUND_WORDS, PROBE_NAME, made_up_name, main_words_of, says_not_found
from render_crawler._policy.sign_in import is_sign_in_page
from render_crawler._urls.parts import origin_of, without_route
from render_crawler._urls.probe_patterns import made_up_url

# The page is there and its reader waits, so the comparing gets only this long, and twice what the page took.
_EXTRA_SECONDS = 5
# Further down, such words may be part of any text.
_OPENING_LENGTH = 100
_EMPTY_VIEW_HASH = digest("")
_QUERY = re.compile(r"\?[^#]*")
_INDEX_ENDING = re.compile(r"/(index\.\w+)?$")


class Certainty(Enum):
    SURE = auto()
    POSSIBLE = auto()


@dataclass(frozen=True)
class Missing:
    certainty: Certainty
    # Follows "it", as in "it says that it is not found".
    sign: str


async def signs_of_missing(page: LoadedPage, one_page: OnePage, loader: Loader) -> Missing | None:
    """None if nothing suggests that the page is missing."""
    snapshot = page.snapshot
    # An app's route with this status has been compared with a made-up one already.
    if snapshot.status == HTTPStatus.NOT_FOUND:
        return None
    is_a_message = _is_not_found_message(snapshot)
    if is_a_message and _is_hidden_by_script(snapshot):
        return Missing(Certainty.SURE, "says that it is not found, and its JavaScript sets noindex")
    missing = await _Comparison(page, one_page, loader).judge()
    if missing is None and is_a_message:
        return Missing(Certainty.POSSIBLE, "is short, and says that something is not found")
    return missing


class _Comparison:
    def __init__(self, page: LoadedPage, one_page: OnePage, loader: Loader) -> None:
        self._page = page
        self._fetcher = one_page.run.fetcher
        self._loader = loader
        self._deadline = time.monotonic() + _EXTRA_SECONDS + 2 * page.record.seconds
        origin = origin_of(page.url)
        # A redirect within the site may be just how it treats a missing page.
        self._asked_url = next(url for url in (*page.redirects, page.url) if origin_of(url) == origin)
        self._shown_url = page.snapshot.final_url or page.url
        self._home_url = one_page.folder_url or f"{origin}/"
        if "#/" in self._asked_url:
            self._home_url = f"{without_route(self._asked_url)}#/"

    async def judge(self) -> Missing | None:
        snapshot = self._page.snapshot
        is_a_message = _is_not_found_message(snapshot)
        if _is_same_address(self._asked_url, self._home_url):
            return None
        # Before scripts, every page of an app looks like its missing ones.
        if snapshot.live is None and not is_a_message:
            return None
        neighbour = await self._load(made_up_url(self._asked_url, (), made_up_name()))
        if neighbour is None:
            return None
        moved_to = neighbour.redirect_to or neighbour.final_url
        if moved_to and PROBE_NAME not in _without_query(moved_to):
            return self._judge_move(moved_to)
        if not _shows_the_same(snapshot, neighbour):
            return None
        if is_a_message:
            return Missing(Certainty.SURE, "says that it is not found, as a made-up address does")
        return await self._judge_same_view()

    def _judge_move(self, made_up_leads_to: str) -> Missing | None:
        if _without_query(made_up_leads_to) != _without_query(self._shown_url):
            return None
        if _is_not_found_message(self._page.snapshot):
            return Missing(Certainty.SURE, "says that it is not found, as a made-up address does")
        has_moved = not _is_same_address(self._asked_url, self._shown_url)
        # A site that asks everybody to sign in treats real and made-up addresses alike.
        if has_moved and not is_sign_in_page(self._shown_url, coming_from=self._asked_url):
            return Missing(Certainty.POSSIBLE, f"leads to {self._shown_url}, as a made-up address does")
        return None

    async def _judge_same_view(self) -> Missing | None:
        """The site may just ignore the part that was made up, such as a parameter or the words after an id."""
        snapshot = self._page.snapshot
        if is_sign_in_page(self._shown_url):
            return None
        anywhere = await self._load(self._home_url + made_up_name())
        if anywhere is None or not _shows_the_same(snapshot, anywhere):
            if "?" in self._asked_url:
                return None
            return Missing(Certainty.POSSIBLE, "shows what a made-up address beside it shows")
        home = await self._load(self._home_url)
        if home and _shows_the_same(snapshot, home):
            return Missing(Certainty.POSSIBLE, "shows the start page, as a made-up address does")
        start_page_differs = home is not None and home.status == HTTPStatus.OK and not home.redirect_to
        # A page that failed to draw itself looks like any other that did, and a map or a video has only its title.
        is_whole = snapshot.settled and not snapshot.js_errors
        has_own_title = _shown_facts(snapshot).title != _shown_facts(anywhere).title
        is_sure = start_page_differs and _is_short(snapshot) and is_whole and not has_own_title
        return Missing(Certainty.SURE if is_sure else Certainty.POSSIBLE, "shows what a made-up address shows")

    async def _load(self, url: str) -> Snapshot | None:
        """None if the URL may not be requested, or gives no answer in time."""
        if self._fetcher.hosts.of(url).free_at > self._deadline:
            return None
        job = replace(self._page.job, url=url, fragments=(), verify_only=True, is_probe=True)
        try:
            async with asyncio.timeout(self._deadline - time.monotonic()):
                if await self._fetcher.robots.check(url, job.secrets):
                    return None
                async with self._fetcher.turn(url):
                    result = await self._loader.load(job)
        except TimeoutError:
            return None
        return result if isinstance(result, Snapshot) else None


def _shows_the_same(page: Snapshot, other: Snapshot) -> bool:
    if other.redirect_to or other.served is None:
        return False
    facts = _shown_facts(page)
    other_facts = _shown_facts(other)
    # A not-found page with suggestions has other text each time, but its title and heading stay.
    if says_not_found(facts.title, facts.h1) and (facts.title, facts.h1) == (other_facts.title, other_facts.h1):
        return True
    # With --mode static there is no view hash, and a page of pictures has no main text.
    if page.view_hash in (None, _EMPTY_VIEW_HASH):
        return facts.words > 0 and (facts.title, facts.text_hash) == (other_facts.title, other_facts.text_hash)
    return page.view_hash == other.view_hash


def _is_not_found_message(snapshot: Snapshot) -> bool:
    facts = _shown_facts(snapshot)
    return _is_short(snapshot) and says_not_found(facts.title, facts.h1, snapshot.first_words[:_OPENING_LENGTH])


def _is_short(snapshot: Snapshot) -> bool:
    return main_words_of(_shown_facts(snapshot)) < NOT_FOUND_WORDS


def _is_hidden_by_script(snapshot: Snapshot) -> bool:
    """Google recommends that an app make its "not found" view `noindex`."""
    if snapshot.served is None or snapshot.live is None:
        return False
    return "noindex" in robots_rules(snapshot.live) - robots_rules(snapshot.served)


def _shown_facts(snapshot: Snapshot) -> Facts:
    return snapshot.live or snapshot.served or Facts()


def _is_same_address(one: str, other: str) -> bool:
    """Whatever their parameters, and with or without a slash or an index file at the end."""
    return _INDEX_ENDING.sub("", _without_query(one)) == _INDEX_ENDING.sub("", _without_query(other))


def _without_query(url: str) -> str:
    return _QUERY.sub("", url)
