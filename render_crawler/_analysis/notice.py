"""What a reader should know about a result."""

from typing import NamedTuple


class Notice(NamedTuple):
    """A terminal shows both parts. The HTML report goes to a client, and keeps the hints in a section of their own."""

    # In ordinary words, without options or commands.
    text: str
    # For whoever runs the crawl.
    hint: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.hint}" if self.hint else self.text
