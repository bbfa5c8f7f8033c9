"""Tests a saved state as a crawl would use it: in a new browser context, beside a visitor who has no state.

What the page shows right after the password proves nothing. An error page sets cookies and lacks a form too.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from typing import Any

from playwright.async_api import BrowserContext

from render_crawler._browser.login.contexts import open_address, state_of
from render_crawler._browser.login.screen import Screen
from render_crawler._browser.login.tab import QUIET_SECONDS, LoginTab
from render_crawler._model.errors import CrawlError
from render_crawler._policy.sign_in import is_sign_in_page

# Takes a saved state, or None.
NewContext = Callable[[Any], Awaitable[BrowserContext]]


@dataclass(frozen=True)
class Proof:
    # None if the state is not seen to be signed in. Else as it is after the test, which may have renewed a token.
    state: Any = None
    # The page that did not let the state in, if one did not.
    refusal: Screen | None = None


class StateTest:
    def __init__(self, new_context: NewContext, username: str, pause: float) -> None:
        """`pause` is how long the site was seen to do nothing before it showed its form."""
        self._new_context = new_context
        self._username = re.compile(rf"(?<!\w){re.escape(username)}(?!\w)", re.IGNORECASE)
        self._patience = pause + QUIET_SECONDS

    async def run(self, state: Any, urls: list[str]) -> Proof:
        async with AsyncExitStack() as stack:
            member = await stack.enter_async_context(await self._new_context(state))
            stranger = await stack.enter_async_context(await self._new_context(None))
            is_proven = False
            for url in urls:
                inside, outside = await asyncio.gather(self._visit(member, url), self._visit(stranger, url))
                if inside is None or outside is None:
                    continue
                if _refuses(url, inside):
                    return Proof(refusal=inside)
                if inside.is_error_page or (inside.turns_away and not inside.offers_sign_out):
                    continue
                if inside.offers_sign_out and not outside.offers_sign_out:
                    is_proven = True
                    break
                is_proven = is_proven or await self._differs(url, inside, outside, stranger)
            return Proof(state=await state_of(member)) if is_proven else Proof()

    async def run_strictly(self, state: Any, url: str) -> Proof:
        """For a sign-in that may be only half done. The page must open for the state, and send others to the form."""
        async with await self._new_context(state) as member, await self._new_context(None) as stranger:
            inside, outside = await asyncio.gather(self._visit(member, url), self._visit(stranger, url))
            is_protected = outside is not None and outside.url != url and outside.turns_away
            if is_protected and inside is not None and inside.url == url and _shows_content(inside):
                return Proof(state=await state_of(member))
            return Proof()

    async def _differs(self, url: str, inside: Screen, outside: Screen, stranger: BrowserContext) -> bool:
        """True if the page treats the state as it treats only somebody who is signed in."""
        if inside.is_busy:
            return False
        if outside.turns_away or (outside.offers_sign_in and not inside.offers_sign_in):
            return not inside.offers_sign_in
        is_named = self._is_named_in(inside) and not self._is_named_in(outside)
        if inside.offers_sign_in or not (is_named or inside.links - outside.links):
            return False
        # A page may differ on every visit, or for everybody who comes back.
        again = await self._visit(stranger, url)
        return again is not None and again.links == outside.links

    def _is_named_in(self, screen: Screen) -> bool:
        return any(map(self._username.search, screen.lines))

    async def _visit(self, context: BrowserContext, url: str) -> Screen | None:
        """None if it cannot be opened."""
        async with await context.new_page() as page:
            tab = LoginTab(page)
            with suppress(CrawlError):
                await open_address(page, url)
                return await tab.settle(lambda screen: QUIET_SECONDS if screen.turns_away else self._patience)
        return None


def _shows_content(screen: Screen) -> bool:
    asks_for_more = screen.turns_away or screen.offers_sign_in or screen.further_step is not None
    return not (asks_for_more or screen.is_error_page or screen.is_busy)


def _refuses(url: str, inside: Screen) -> bool:
    """Many a sign-in page shows its form to everybody, so only being sent to one counts."""
    was_moved = inside.url != url
    if inside.asks_to_sign_in:
        return was_moved and not is_sign_in_page(url) and not inside.offers_sign_out
    return was_moved and inside.further_step is not None
