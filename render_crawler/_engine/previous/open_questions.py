"""The addresses that the old crawl neither read as pages nor found to be gone.

They may have been good pages before it. Unless they are asked for again, their deletion is never seen.
"""

from collections.abc import Iterator

from render_crawler._model.records import Checked, Page, Record
from render_crawler._policy.unread_pages import is_gone, is_unread, may_hide_links


class OpenQuestions:
    def __init__(self) -> None:
        # Both are ordered sets of URLs.
        self._unread: dict[str, None] = {}
        self._unlinked: dict[str, None] = {}
        self._links_may_be_missing = False

    def apply(self, record: Record) -> None:
        self._links_may_be_missing |= may_hide_links(record)
        if isinstance(record, Page):
            self._note_answer(record.url, record)
        elif isinstance(record, Checked) and record.no_longer_linked:
            self._note_answer(record.target, record)

    def urls(self) -> Iterator[str]:
        yield from self._unread
        # Otherwise they have really lost their links, and asking for all such pages for ever would add up.
        if self._links_may_be_missing:
            yield from self._unlinked

    def _note_answer(self, url: str, answer: Page | Checked) -> None:
        self._unread.pop(url, None)
        self._unlinked.pop(url, None)
        if is_unread(answer):
            self._unread[url] = None
        elif isinstance(answer, Checked) and not is_gone(answer):
            self._unlinked[url] = None
