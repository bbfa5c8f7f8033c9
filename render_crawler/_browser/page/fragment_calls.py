"""The page script's calls for trying fragments, and the shapes of their answers."""

from msgspec import Struct

from render_crawler._browser.page.script_calls import ScriptCalls
from render_crawler._browser.page.script_results import Idle, Reading


class LooseFragment(Struct, frozen=True, rename="camel"):
    """A fragment that names no element of the page."""

    fragment: str
    # Of the page's own link to it. None if only other pages have one.
    via: str | None
    text: str
    # False if no script hears of a click on that link, and none seems to read the fragment.
    may_work_on_load: bool


class View(Struct, frozen=True):
    """What the page shows at present."""

    # Stands for its main content.
    hash: str
    # Of its links.
    urls: frozenset[str]
    # The hashes that it would have with other words in the place of its fragment. Only on request.
    echoes: frozenset[str]


class FragmentCalls:
    def __init__(self, script: ScriptCalls) -> None:
        self._script = script

    async def describe(self, fragments: list[str]) -> list[LooseFragment]:
        return await self._script.call(list[LooseFragment], "describeFragments", fragments)

    async def begin_trials(self) -> View:
        return await self._script.call(View, "beginTrials")

    async def go_to(self, fragment: str) -> Idle:
        return await self._script.call(Idle, "goToFragment", fragment)

    async def announce(self) -> Idle:
        return await self._script.call(Idle, "announceFragment")

    async def shown_view(self) -> View:
        return await self._script.call(View, "shownView")

    async def echoes(self, words: list[str]) -> frozenset[str]:
        return (await self._script.call(View, "shownView", words)).echoes

    async def read_shown_view(self) -> Reading:
        return await self._script.call(Reading, "readShownView")
