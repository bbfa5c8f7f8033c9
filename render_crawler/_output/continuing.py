"""How to continue a crawl that has stopped, in words that fit whoever started it. Nothing else words that advice."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from render_crawler._model.enums import EndReason


@dataclass(frozen=True)
class Command:
    has_fresh: bool
    # False for a build folder, and for a crawl that keeps no log.
    can_continue: bool

    @classmethod
    def from_log(cls, options: Mapping[str, object], from_folder: bool) -> Self:
        return cls(has_fresh=bool(options.get("fresh")), can_continue=not from_folder)

    def how_to_continue(self, end_reason: str | None) -> str:
        return self.advice(needs_higher_limit=end_reason == EndReason.MAX_PAGES)

    def advice(self, *, needs_higher_limit: bool) -> str:
        if not self.can_continue:
            return "Another run starts over."
        changes = []
        if needs_higher_limit:
            changes.append(" with a higher limit")
        if self.has_fresh:
            changes.append(" without --fresh")
        return f"To continue, run the same command{' and'.join(changes)}."


@dataclass(frozen=True)
class ToolCall:
    """One of the MCP server's `crawl_site`."""

    log_name: str

    def how_to_continue(self, end_reason: str | None) -> str:
        higher_limit = " and a higher max_pages" if end_reason == EndReason.MAX_PAGES else ""
        return f'To continue, repeat the call with log="{self.log_name}"{higher_limit}.'
