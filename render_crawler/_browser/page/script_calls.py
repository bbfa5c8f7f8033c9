"""Calls into the script that runs in a tab's page."""

import json
from contextlib import suppress
from typing import TypeVar

import msgspec

from render_crawler._browser.cdp.protocol import Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.page import script
from render_crawler._browser.page.real_input import RealInput
from render_crawler._browser.page.script_results import Idle, Reading, Returned

T = TypeVar("T")

# The one key of an answer that asks for `RealInput`.
_WANTS_INPUT = "wantsInput"


class ScriptCalls:
    """A method for each call. One that returns `Idle` goes to `Tab.until_ready`, which waits for the rest.

    The tab stays hidden, which spares it layout and painting, until a call needs the browser to draw a frame.
    """

    def __init__(self, session: TabSession) -> None:
        self._session = session
        self._shown = False
        self._watches_leftovers = False
        self._random_seed: int | None = None
        self._stops_clock = False

    async def begin(self, endless_keys: list[str], *, may_reload: bool) -> Idle:
        return await self.call(Idle, "begin", {"endlessKeys": endless_keys, "mayReload": may_reload})

    async def go_to_route(self, url: str) -> Idle:
        return await self.call(Idle, "goToRoute", url)

    def watch_leftovers(self) -> None:
        """In the tab's later documents. Only those can be rewritten, and the others are spared the cost."""
        if not self._watches_leftovers:
            self._watches_leftovers = True
            self._call_in_new_documents("watchLeftovers")

    def seed_random(self, seed: int) -> None:
        """In the tab's later documents. They make the calls for earlier seeds too, but this one last."""
        if seed != self._random_seed:
            self._random_seed = seed
            self._call_in_new_documents("seedRandom", seed)

    def set_clock_stopped(self, is_stopped: bool) -> None:
        """Like `seed_random`."""
        if is_stopped != self._stops_clock:
            self._stops_clock = is_stopped
            self._call_in_new_documents("setClockStopped", is_stopped)

    async def rewrite_document(self, page: dict[str, str]) -> Idle:
        return await self.call(Idle, "rewriteDocument", page)

    async def settle(self) -> Idle:
        return await self.call(Idle, "settle")

    async def fast_forward(self) -> Idle:
        return await self.call(Idle, "fastForward")

    async def has_element(self, selector: str) -> bool:
        return await self.call(bool, "hasElement", selector)

    async def scroll_or_read(self) -> Reading | None:
        """Reads the page if there is nowhere left to scroll to."""
        return await self.call(Reading | None, "scrollOrRead")  # type: ignore[arg-type]

    async def read(self) -> Reading:
        return await self.call(Reading, "read")

    async def prepare_capture(self) -> Idle:
        return await self.call(Idle, "prepareCapture")

    async def run_user_script(self, function: str) -> Returned:
        # The function's last line may be a comment.
        return await self._call(Returned, _evaluation("runUserScript", f"({function}\n)"))

    async def stop_running_script(self) -> None:
        """Breaks an endless loop."""
        self._session.post("Runtime.terminateExecution", {})
        # If no script is running, the next one is stopped instead.
        with suppress(ProtocolError):
            await self._session.send("Runtime.evaluate", {"expression": "0"})

    def finish(self) -> None:
        """Does not wait, since the page may no longer answer."""
        self._session.post("Runtime.evaluate", _evaluation("finish"))

    def hide_tab(self) -> None:
        self._set_shown(False)

    async def call(self, answer_type: type[T], name: str, *arguments: object) -> T:
        """Any of the calls that main.js lists."""
        return await self._call(answer_type, _evaluation(name, *map(json.dumps, arguments)))

    async def call_meanwhile(self, name: str) -> None:
        """For a call that needs no frame and has no answer. Another may be under way."""
        await self._evaluate({"expression": f"{script.NAME}.callMeanwhile({json.dumps(name)})", "awaitPromise": True})

    def _call_in_new_documents(self, name: str, *arguments: object) -> None:
        argument_list = ", ".join(map(json.dumps, (name, *arguments)))
        # Frames have no such global.
        source = f"globalThis.{script.NAME}?.call({argument_list})"
        self._session.post("Page.addScriptToEvaluateOnNewDocument", {"source": source})

    async def _call(self, answer_type: type[T], evaluation: Json) -> T:
        answer = await self._evaluate(evaluation)
        while await self._serve_interruption(answer):
            answer = await self._evaluate(_evaluation("resume"))
        return _convert(answer, answer_type)

    async def _serve_interruption(self, answer: object) -> bool:
        """False if the answer is the call's own."""
        if answer == script.WANTS_FRAME:
            self._set_shown(True)
            return True
        if isinstance(answer, dict) and _WANTS_INPUT in answer:
            # The browser delivers input with a frame.
            self._set_shown(True)
            await _convert(answer[_WANTS_INPUT], RealInput).send_to(self._session)
            return True
        return False

    async def _evaluate(self, evaluation: Json) -> object:
        evaluated = await self._session.send("Runtime.evaluate", evaluation)
        if thrown := evaluated.get("exceptionDetails"):
            description = thrown.get("exception", {}).get("description", "the page threw")
            raise ProtocolError(description.splitlines()[0])
        return evaluated["result"].get("value")

    def _set_shown(self, shown: bool) -> None:
        if shown != self._shown:
            self._shown = shown
            self._session.post("Emulation.setFocusEmulationEnabled", {"enabled": shown})


def _convert(answer: object, answer_type: type[T]) -> T:
    try:
        return msgspec.convert(answer, answer_type)
    except msgspec.ValidationError:
        raise ProtocolError("the page has broken the script that reads it") from None


def _evaluation(name: str, *arguments: str) -> Json:
    """Each argument is JavaScript."""
    argument_list = ", ".join((json.dumps(name), *arguments))
    return {"expression": f"{script.NAME}.call({argument_list})", "awaitPromise": True, "returnByValue": True}
