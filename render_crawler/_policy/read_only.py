"""How a page's record says that --read-only kept it from sending something, which it may have needed."""

from render_crawler._model.records import Page

_HELD_BACK = "--read-only held back"


def held_back_detail(requests: int, socket_messages: int) -> str:
    counts = {"request": requests, "WebSocket message": socket_messages}
    parts = [f"{count:,} {noun}{'s' if count > 1 else ''}" for noun, count in counts.items() if count]
    return f"{_HELD_BACK} {' and '.join(parts)}, so links and text may be missing"


def had_writes_held_back(page: Page) -> bool:
    return _HELD_BACK in (page.detail or "")
