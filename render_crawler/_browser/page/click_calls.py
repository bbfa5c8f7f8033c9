"""The page script's calls for --click, and the shapes of their answers."""

from msgspec import Struct

from render_crawler._browser.page.live_link import LiveLink
from render_crawler._browser.page.script_calls import ScriptCalls
from render_crawler._browser.page.script_results import Idle


class Control(Struct, frozen=True, rename="camel"):
    """Something that --click can work, such as a button."""

    # Tells it from all others on the page.
    key: str
    # Like `key`, but without the text around the control, which may change.
    name: str
    description: str
    # True in a header, footer or menu.
    in_boilerplate: bool
    # True for a focus, a double click and the like.
    is_other_gesture: bool
    sends_form: bool
    # Of a link within the page. Otherwise empty.
    fragment: str


class ClickResult(Struct, rename="camel"):
    links: list[LiveLink]
    # The route that the app tried to move to.
    route: str | None
    # False if the DOM is as it was, and so are its controls.
    changed_dom: bool


class ClickCalls:
    def __init__(self, script: ScriptCalls) -> None:
        self._script = script

    async def find_controls(self) -> list[Control]:
        return await self._script.call(list[Control], "findControls")

    async def activate(self, control: Control, *, follow_route: bool) -> Idle:
        return await self._script.call(Idle, "activate", control.key, follow_route)

    async def click_result(self) -> ClickResult:
        return await self._script.call(ClickResult, "clickResult")

    async def return_to_own_route(self) -> Idle:
        return await self._script.call(Idle, "returnToOwnRoute")

    async def current_links(self) -> list[LiveLink]:
        result = await self._script.call(ClickResult, "currentLinks")
        return result.links
