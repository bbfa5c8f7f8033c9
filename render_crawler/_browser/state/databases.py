"""Saves and restores the IndexedDB databases of the origin that a tab shows."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from render_crawler._browser.cdp.protocol import ProtocolError
from render_crawler._browser.cdp.transport import TabSession

# In characters of JSON. A larger database is a cache, which a page can fill again.
LARGEST_DATABASE = 2_000_000


async def save_databases(session: TabSession) -> dict[str, str | None]:
    """JSON by name, or None for one that cannot be saved."""
    saved: dict[str, str | None] = await _run(session, f"saveDatabases(valueCodec, {LARGEST_DATABASE})")
    return saved


async def restore_databases(session: TabSession, databases: dict[str, str]) -> None:
    await _run(session, f"restoreDatabases(valueCodec, {json.dumps(list(databases.values()))})")


async def _run(session: TabSession, call: str) -> Any:
    world = await session.send("Page.createIsolatedWorld", {"frameId": session.target_id})
    params = {
        "expression": f"(() => {{\n{_source()}\nreturn {call};\n}})()",
        "contextId": world["executionContextId"],
        "awaitPromise": True,
        "returnByValue": True,
    }
    evaluated = await session.send("Runtime.evaluate", params)
    if thrown := evaluated.get("exceptionDetails"):
        description = thrown.get("exception", {}).get("description", "no reason given")
        raise ProtocolError(f"IndexedDB cannot be carried over ({description.splitlines()[0]})")
    return evaluated["result"].get("value")


@cache
def _source() -> str:
    folder = files("render_crawler._browser.state")
    return "\n".join(folder.joinpath(name).read_text("utf-8") for name in ("value-codec.js", "databases.js"))
