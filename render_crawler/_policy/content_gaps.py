"""How a page's `detail` says that its Markdown or its data may not be what the user asked for."""

from render_crawler._model.records import Page

_PREFIX = "content: "


def with_content_gap(detail: str | None, gap: str) -> str:
    return f"{detail}; {_PREFIX}{gap}" if detail else f"{_PREFIX}{gap}"


def content_gap_of(page: Page) -> str | None:
    """The words of its first gap, and all that follows them."""
    _before, _, gap = f"; {page.detail or ''}".partition(f"; {_PREFIX}")
    return gap or None
