"""Tells whether a page shows anything that the crawl has not seen on its origin."""

import zlib
from array import array
from itertools import islice

from render_crawler._extract.hashing import digest
from render_crawler._frontier.figure_changes import FigureChanges
from render_crawler._frontier.token_lines import TokenLines
from render_crawler._model.gist import Gist
from render_crawler._model.recent_set import RecentSet
from render_crawler._model.records import Page, Record
from render_crawler._urls.parts import origin_of

# Between one and two times this many parts are remembered. Forgetting can only make a page seem new.
_PARTS_REMEMBERED = 50_000
# A page with thousands of new parts would push out all others. Those that come again are learnt the next time.
_PARTS_LEARNT_FROM_A_PAGE = 5_000
# One new part may be a token that looks like a word.
_NEW_PARTS_OF_A_SAMPLE = 2
# After a sample that shows nothing new, pages are judged whole until so many in a row have been new.
_PAGES_JUDGED_WHOLE = 30


def gist_hash_of(gist: Gist) -> str:
    return digest(array("Q", sorted(gist.parts)).tobytes().hex())


class Novelty:
    """The log holds one hash for each page, and not its parts. So after a resume a page that repeats another is known
    at once, and one that only mixes the parts of others is known when those have been seen again.
    """

    def __init__(self) -> None:
        self._pages: set[int] = set()
        self._parts = RecentSet(_PARTS_REMEMBERED)
        self._token_lines = TokenLines()
        self._figure_changes = FigureChanges()
        # By origin, for those whose pages are judged whole just now.
        self._pages_to_judge_whole: dict[str, int] = {}

    def apply(self, record: Record) -> None:
        if isinstance(record, Page) and record.gist_hash:
            self._pages.add(hash((origin_of(record.url), record.gist_hash)))

    def accepts_samples(self, url: str) -> bool:
        return origin_of(url) not in self._pages_to_judge_whole

    def learn(self, page: Page, gist: Gist) -> bool:
        """Remembers the parts of a page that is about to be recorded. False only if it is certain that none is new."""
        origin = origin_of(page.url)
        if gist.is_sample:
            self._learn_sample(origin, page, gist)
            return True
        is_new = self._learn_whole(origin, page, gist)
        if origin in self._pages_to_judge_whole:
            pages_left = self._pages_to_judge_whole.pop(origin) - 1 if is_new else _PAGES_JUDGED_WHOLE
            if pages_left:
                self._pages_to_judge_whole[origin] = pages_left
        return is_new

    def _learn_sample(self, origin: str, page: Page, gist: Gist) -> None:
        new_part_count = self._learn_parts(origin, gist.parts)
        if new_part_count < _NEW_PARTS_OF_A_SAMPLE or hash((origin, page.gist_hash)) in self._pages:
            self._pages_to_judge_whole[origin] = _PAGES_JUDGED_WHOLE

    def _learn_whole(self, origin: str, page: Page, gist: Gist) -> bool:
        new_part_count = self._learn_parts(origin, gist.parts)
        is_changed_token = new_part_count == 1 and self._token_lines.count_missing(origin, gist.token_lines) == 1
        self._token_lines.note_page(origin, gist.token_lines)
        if self._learn_figures(origin, page, gist):
            return True
        if is_changed_token or hash((origin, page.gist_hash)) in self._pages:
            return False
        # Of the pages that show nothing at all, the first counts as new.
        return new_part_count > 0 or not gist.parts

    def _learn_figures(self, origin: str, page: Page, gist: Gist) -> bool:
        """True if several have changed, and no page has shown just these."""
        if not gist.figure_lines:
            return False
        have_changed = self._figure_changes.note_page(hash((origin, page.gist_hash)), gist.figure_lines)
        are_unseen = self._learn_parts(origin, frozenset({hash(gist.figure_lines)})) > 0
        return have_changed and are_unseen

    def _learn_parts(self, origin: str, parts: frozenset[int]) -> int:
        """Returns how many of them are new."""
        origin_checksum = zlib.crc32(origin.encode())
        not_recent = self._parts.not_recent({part ^ origin_checksum for part in parts})
        new_count = len(self._parts.missing(not_recent))
        self._parts.update(islice(not_recent, _PARTS_LEARNT_FROM_A_PAGE))
        return new_count
