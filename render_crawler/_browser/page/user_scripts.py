"""Runs the functions of --eval in a ready page. Whatever goes wrong in one is a result, and no fault of the page."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from render_crawler._browser.cdp.protocol import ProtocolError
from render_crawler._browser.page.script_results import Returned
from render_crawler._browser.page.tab import Tab
from render_crawler._extract.loggable_json import parse_loggable_json
from render_crawler._model.limits import DATA_DEPTH, TEXT_FIELD_LENGTH

# Of the page's time that is left. The rest is for the other functions, and for finishing the page.
_SHARE_OF_TIME = 0.5


@dataclass
class Evaluated:
    """Both are by the name of the function's file."""

    data: dict[str, Any] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)


async def run_user_scripts(tab: Tab, deadline: float) -> Evaluated:
    """`deadline` is on the event loop's clock."""
    evaluated = Evaluated()
    for name, function in tab.user_scripts.items():
        seconds = (deadline - asyncio.get_running_loop().time()) * _SHARE_OF_TIME
        returned = await _run(tab, function, seconds)
        if returned.json is None:
            evaluated.errors[name] = (returned.error or "")[:TEXT_FIELD_LENGTH]
            continue
        try:
            evaluated.data[name] = parse_loggable_json(returned.json, DATA_DEPTH)
        except RecursionError:
            evaluated.errors[name] = f"its result is nested more than {DATA_DEPTH} levels deep"
    # What they have stored must not reach the tab's next page.
    tab.state.distrust()
    return evaluated


async def _run(tab: Tab, function: str, seconds: float) -> Returned:
    try:
        async with asyncio.timeout(seconds):
            return await tab.script.run_user_script(function)
    except ProtocolError as error:
        # The file's syntax is wrong, or it holds an expression that throws.
        return Returned(error=f"{error} (the file must hold one function and nothing else)")
    except TimeoutError:
        tab.retire()
        await tab.script.stop_running_script()
        return Returned(error=f"it did not finish within {seconds:.1f} s, which was half of what --timeout left")
