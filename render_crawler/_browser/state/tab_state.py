"""Gives a tab the cookies and storage that its next page should have, and reads back what the page made of them."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from render_crawler._browser.cdp.context import Context
from render_crawler._browser.cdp.protocol import ProtocolError
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.observers.response_cookies import ResponseCookies
from render_crawler._browser.page import script
from render_crawler._browser.page.script_calls import ScriptCalls
from render_crawler._browser.state.databases import restore_databases, save_databases
from render_crawler._browser.state.tab_cookies import TabCookies
from render_crawler._model.visitor_state import Storage, VisitorState

# A page can keep its databases locked for good.
_SAVE_DATABASES_SECONDS = 2
_STORES_CLEARED_FROM_OUTSIDE = "indexeddb,cache_storage,file_systems"


class _WebStorage(Struct):
    local: list[tuple[str, str]]
    session: list[tuple[str, str]]


class _Writes(Struct, rename="camel"):
    """The answer of `takeWrites` in storage.js."""

    web_storage: _WebStorage | None
    cookies: bool
    databases: bool
    other_stores: bool


class TabState:
    """A tab has a context to itself. Most pages write nothing, and then none of this sends the browser anything."""

    def __init__(self, context: Context, session: TabSession, calls: ScriptCalls, responses: ResponseCookies) -> None:
        self._session = session
        self._calls = calls
        self._responses = responses
        self._cookies = TabCookies(context)
        # What the tab's page has, as far as it was last given or read.
        self.current = VisitorState()
        self._origin = ""
        # By origin: the databases that the context holds. None if that is not known, or other stores are in use.
        self._databases: dict[str, dict[str, str] | None] = {}
        # The script that gives each new document its web storage, and the browser's id for it.
        self._storage_script = ""
        self._storage_script_id: str | None = None

    async def prepare(self, origin: str, state: VisitorState, show_blank_page: Callable[[], Awaitable[None]]) -> None:
        """For the tab's next document. `show_blank_page` takes the tab to an empty page of that origin."""
        databases = state.storage.databases
        if self._databases.get(origin, {}) != databases:
            self._databases[origin] = None
            # The previous page must be gone, or it could open its databases again.
            await show_blank_page()
            clearing = {"origin": origin, "storageTypes": _STORES_CLEARED_FROM_OUTSIDE}
            await self._session.send("Storage.clearDataForOrigin", clearing)
            if databases:
                await restore_databases(self._session, databases)
            self._databases[origin] = databases
        await self._give_cookies(state)
        await self._set_storage_script(state.storage)
        self._origin = origin
        self.current = state

    async def keep_for_next_document(self) -> None:
        """For a page that reloads itself. Cookies and databases stay in the context anyway."""
        await self._set_storage_script(self.current.storage)

    async def give_to_running_page(self, state: VisitorState) -> None:
        """For an in-app navigation. The app keeps its databases, which it holds open."""
        await self._give_cookies(state)
        storage = replace(state.storage, databases=self.current.storage.databases)
        if storage != self.current.storage:
            await self._calls.call(type(None), "replaceStorage", _web_storage(storage))
        self.current = VisitorState(state.cookies, storage)

    async def read(self, *, scripts_may_have_written: bool) -> None:
        """Brings `current` up to date."""
        cookies = self.current.cookies
        storage = self.current.storage
        cookies_may_differ = self._responses.result()
        if scripts_may_have_written:
            writes = await self._calls.call(_Writes, "takeWrites")
            cookies_may_differ |= writes.cookies
            storage = await self._storage_after(writes, storage)
        if cookies_may_differ:
            self._responses.reset()
            cookies = await self._cookies.read(cookies)
        if (cookies, storage) != (self.current.cookies, self.current.storage):
            self.current = VisitorState(cookies, storage)

    def distrust(self) -> None:
        """For when the page may have written more since it was read. None of that is passed on."""
        self._cookies.held = None
        self._databases[self._origin] = None

    async def _give_cookies(self, state: VisitorState) -> None:
        if self._responses.result():
            # It came after the previous page was read.
            self._responses.reset()
            self._cookies.held = None
        await self._cookies.replace(state.cookies)

    async def _set_storage_script(self, storage: Storage) -> None:
        # Frames have no such global, and share the storage of the top window.
        source = f'globalThis.{script.NAME}?.call("replaceStorage", {json.dumps(_web_storage(storage))})'
        if source == self._storage_script:
            return
        if self._storage_script_id:
            self._session.post("Page.removeScriptToEvaluateOnNewDocument", {"identifier": self._storage_script_id})
        added = await self._session.send("Page.addScriptToEvaluateOnNewDocument", {"source": source})
        self._storage_script = source
        self._storage_script_id = added["identifier"]

    async def _storage_after(self, writes: _Writes, storage: Storage) -> Storage:
        if items := writes.web_storage:
            storage = replace(storage, local=dict(items.local), session=dict(items.session))
        if writes.databases:
            storage = replace(storage, databases=await self._read_databases(storage.databases))
        if writes.other_stores:
            self._databases[self._origin] = None
        return storage

    async def _read_databases(self, given: dict[str, str]) -> dict[str, str]:
        """One that cannot be saved is passed on as it was given."""
        self._databases[self._origin] = None
        with suppress(TimeoutError, ProtocolError):
            async with asyncio.timeout(_SAVE_DATABASES_SECONDS):
                saved = await save_databases(self._session)
            databases = {name: text or given[name] for name, text in saved.items() if text or name in given}
            if all(saved.values()):
                self._databases[self._origin] = databases
            return databases
        return given


def _web_storage(storage: Storage) -> dict[str, list[tuple[str, str]]]:
    return {"local": list(storage.local.items()), "session": list(storage.session.items())}
