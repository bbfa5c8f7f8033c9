"""What a crawl tells whoever started it."""

from collections.abc import Callable, Sequence
from typing import Protocol

from render_crawler._model.records import Record

# Shows the user one sentence about the crawl as a whole.
Notify = Callable[[str], None]


class CrawlListener(Protocol):
    """The terminal, or a Python caller."""

    @property
    def wants_more(self) -> bool:
        """False holds back new pages. It is asked again whenever a visit ends."""

    def recorded(self, records: Sequence[Record]) -> None: ...

    def notice(self, text: str) -> None: ...
