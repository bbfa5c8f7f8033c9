"""Input from the browser itself, for pages that hold their scripts back until an event is `isTrusted`."""

from collections.abc import Iterator

from msgspec import Struct

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession

_MOUSE = "Input.dispatchMouseEvent"
_KEYBOARD = "Input.dispatchKeyEvent"
_MOVES = 3
# It does nothing by itself, wherever the focus is.
_HARMLESS_KEY = {"key": "Shift", "code": "ShiftLeft", "windowsVirtualKeyCode": 16}


class RealInput(Struct):
    """What js/scrolling/first-input.js asks for, besides moves of the pointer. It has covered the page meanwhile."""

    x: int
    y: int
    wheel: bool
    key: bool
    press: bool

    async def send_to(self, session: TabSession) -> None:
        # One at a time, since the browser merges moves that wait together.
        for method, event in self._events():
            await session.send(method, event)

    def _events(self) -> Iterator[tuple[str, Json]]:
        at = {"x": self.x, "y": self.y}
        for distance in reversed(range(_MOVES)):
            yield _MOUSE, {"type": "mouseMoved", "x": self.x + distance, "y": self.y}
        if self.wheel:
            yield _MOUSE, {"type": "mouseWheel", "deltaX": 0, "deltaY": -1, **at}
        if self.key:
            yield _KEYBOARD, {"type": "rawKeyDown", **_HARMLESS_KEY}
            yield _KEYBOARD, {"type": "keyUp", **_HARMLESS_KEY}
        if self.press:
            yield _MOUSE, {"type": "mousePressed", "button": "left", "clickCount": 1, **at}
            yield _MOUSE, {"type": "mouseReleased", "button": "left", "clickCount": 1, **at}
        # A pointer that stayed would hover over whatever this page and the tab's next ones put under it.
        yield _MOUSE, {"type": "mouseMoved", "x": -1, "y": self.y}
