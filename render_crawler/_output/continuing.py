"""How to continue a crawl that has stopped, in words that fit whoever started it. Nothing else words that advice."""

from dataclasses import dataclass

from render_crawler._model.enums import EndReason


@dataclass(frozen=True)
class Command:
    has_fresh: bool
    # False for a build folder, and for a crawl that keeps no log.
    can_continue: bool

    def how_to_continue(self, end_reason: str | None) -> str:
        if not self.can_continue:
            return "Another run starts over."
        changes = []
        if end_reason == EndReason.MAX_PAGES:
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
